"""Whole LaTeX documents that compile with any engine, whatever script the names are in."""

import unicodedata

_SIGNS = {
    "≠": r"\neq",
    "≈": r"\approx",
    "≤": r"\leq",
    "≥": r"\geq",
    "−": "-",
    "⊥": r"\perp",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "↑": r"\uparrow",
    "↓": r"\downarrow",
    "↔": r"\leftrightarrow",
    "★": r"\star",
    "✓": r"\surd",
}
_SIGNS |= {raised: f"^{{{plain}}}" for raised, plain in zip("⁻⁰⁴⁵⁶⁷⁸⁹", "-0456789", strict=True)}
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_SIGNS |= {
    letter: "\\" + (name.title() if letter.isupper() else name.lower())
    for letter, name in _GREEK.items()
}


def document(preamble: str, body: str) -> str:
    unusual = sorted(letter for letter in set(body) if ord(letter) > 255)
    east_asian = any(unicodedata.east_asian_width(letter) == "W" for letter in unusual)
    lines = [
        *(["% Use XeLaTeX with the xeCJK package to see the East Asian names."] * east_asian),
        r"\documentclass{article}",
        preamble,
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        r"\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
        *map(_stand_in, unusual),
        r"\fi",
        *([r"\ifXeTeX\IfFileExists{xeCJK.sty}{\usepackage{xeCJK}}{}\fi"] * east_asian),
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _stand_in(letter: str) -> str:
    """pdfLaTeX stops at a letter that it lacks, so give it the symbol or else the code point."""
    symbol = _SIGNS.get(letter)
    shown = rf"\ensuremath{{{symbol}}}" if symbol else rf"{{\tiny[U+{ord(letter):04X}]}}"
    declare = rf"\DeclareUnicodeCharacter{{{ord(letter):04X}}}{{{shown}}}"
    return rf"\ifcsname u8:\detokenize{{{letter}}}\endcsname\else{declare}\fi"
