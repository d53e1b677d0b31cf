"""Lists of edges as people write them without knowing the graph text."""

import re

_NAME = r"""'[^'\n]*+'|"[^"\n]*+"|‘[^’\n]*+’|“[^”\n]*+”|\w++"""
_PAIR = re.compile(rf"[(\[]\s*+({_NAME})\s*+,\s*+({_NAME})\s*+[)\]]")
_PAIRS = rf"(?:{_PAIR.pattern}\s*+,?\s*+)"
_CALL = r"(?:\w++\s*+=\s*+)?(?:[\w.]++\(\s*+(?:\w++=)?)?"
_LIST = re.compile(rf"\s*+(?:{_CALL}[\[{{]\s*+{_PAIRS}++[\]}}]\s*+\)?|{_PAIRS}{{2,}}+)\s*")

BROKEN_LIST = re.compile(rf"^{_CALL}\[\s*+[(\[].*,")
RUN_TOGETHER = re.compile(
    r"(.{1,200}?)\.?\s+(?:(?:and|&)\s+)?\1|[A-Z]\d*\.?(?:\s+(?:and|&))?\s+[A-Z]\d*"
)
"""Between two arrows, `B B` or `B. C` is the end of one edge and the start of the next."""


def python_pairs(text: str) -> list[list[str]]:
    """The edges of `[('A', 'B'), ('B', 'C')]`, also inside a call, if `text` is such a list."""
    pairs = _PAIR.findall(text) if _LIST.fullmatch(text) else []
    return [[name[1:-1] if name[0] in "'\"‘“" else name for name in pair] for pair in pairs]
