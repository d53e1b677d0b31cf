"""How much one name looks like another: in other case, cut short, or as initials."""

import re
from functools import lru_cache
from itertools import takewhile

TELLING = 6
"""The likeness of three letters in common, which is seldom chance."""

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD_BREAK.split(name) if word) or (name,)


def letters(name: str) -> str:
    """Equal for `WetGrass`, `wet grass` and `WET_GRASS`."""
    return "".join(_words(name))


def likeness(a: str, b: str) -> int:
    """Two points a letter that the names share as a start, a part, whole words or initials."""
    a, b = sorted((a, b), key=lambda name: len(letters(name)))
    short, long = letters(a), letters(b)
    initials = "".join(word[0] for word in _words(b))
    start = sum(takewhile(bool, map(str.__eq__, short, long)))
    whole = long.startswith(short) or short == initials or (len(short) > 2 and short in long)
    words = sum(len(word) for word in set(_words(a)) & set(_words(b)) if len(word) > 2)
    shared = max(len(short) if whole else 0, start if start > 2 else 0, words)
    rest = iter(long)
    # As G is for WetGrass, or EQ for Earthquake.
    hinted = short in initials or (start > 0 and len(short) < 5 and all(c in rest for c in short))
    return 2 * shared or int(hinted)
