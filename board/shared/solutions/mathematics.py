"""The board's own LaTeX as plain HTML, for a page that has neither scripts nor fonts.

Unlike MathML, it wraps at the end of a line. A command that it does not know is shown as written.
"""

import re
from collections.abc import Iterator

from board.view.markup import escape

_TOKEN = re.compile(r"\\[A-Za-z]+ ?|\\.|.", re.DOTALL)
_IN_TEXT = {
    r"\textdollar": "$",
    r"\textbackslash": "\\",
    r"\textasciicircum": "^",
    r"\textasciitilde": "~",
    r"\textless": "<",
    r"\textgreater": ">",
    r"\textbar": "|",
    r"\texttt": "",
    "{": "",
    "}": "",
} | {"\\" + sign: sign for sign in "#%&_{}"}
_SIGNS = {
    r"\sum": '<span class="sum">Σ</span>',
    r"\mid": "&nbsp;|&#8288;&nbsp;",
    r"\propto": "&nbsp;∝ ",
    r"\dots": "…",
    r"\cdots": "⋯",
    r"\allowbreak": "<wbr>",
    r"\,": "&#8239;",
    "=": "&nbsp;= ",
    ",": ",&#8239;",
    "'": "′",
} | dict.fromkeys([r"\big", r"\nobreak", r"\displaystyle", r"\textstyle", ""], "")
_WITH_ARGUMENTS = {
    "_": (1, "<sub>{0}</sub>"),
    r"\mathbf": (1, '<b class="upright">{0}</b>'),
    r"\mathrm": (1, '<span class="upright">{0}</span>'),
    r"\dfrac": (2, '<span class="fraction"><span>{0}</span><span>{1}</span></span>'),
    r"\textcolor": (2, '<span class="lit">{1}</span>'),
    r"\rule": (2, ""),
}


def as_html(latex: str) -> str:
    return _group(iter(_TOKEN.findall(latex)))


def _group(tokens: Iterator[str]) -> str:
    """Up to the closing brace."""
    atoms = []
    for token in tokens:
        if token == "}":
            break
        atoms.append(_atom(token.strip(), tokens))
    # A sign alone in braces, as in A{=}a, takes no space.
    return "=" if atoms == [_SIGNS["="]] else "".join(atoms)


def _atom(token: str, tokens: Iterator[str]) -> str:
    if token == "{":
        return _group(tokens)
    if token == r"\text":
        return f"<span>{escape(_text(tokens))}</span>"
    if token in _WITH_ARGUMENTS:
        count, template = _WITH_ARGUMENTS[token]
        return template.format(*(_atom(next(tokens, ""), tokens) for _ in range(count)))
    return _SIGNS.get(token, f"<i>{token}</i>" if token.isalpha() else escape(token))


def _text(tokens: Iterator[str]) -> str:
    """The name that `text.latex` escaped."""
    letters, depth = [], 0
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if not depth:
            break
        letters.append(_IN_TEXT.get(token, token))
    return "".join(letters)
