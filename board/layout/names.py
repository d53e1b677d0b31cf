"""Long names, cut so that no two read alike."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from .sizes import text_width

_MOST_DIFFERENCES = 3
_SHARED_LETTERS = 8


def shortened(names: Collection[str], ems: int) -> list[str]:
    """Each name within about `ems`. It keeps its two ends, and what tells it from the others.

    >>> shortened([f"Pressure of the {side} ventricle at rest" for side in ("left", "right")], 12)
    ['Pressur…left ve…at rest', 'Pressur…right v…at rest']
    """
    long = {name for name in names if len(name) > ems and text_width(name, 1) > ems}
    if not long:
        return list(names)
    # One length for all, or two names could differ only in where they were cut.
    letters = min(len(name) * ems * 100 // text_width(name, 100) for name in long)
    kept: dict[str, list[int]] = {name: [] for name in names}
    for attempt in range(_MOST_DIFFERENCES + 1):
        short = {name: _cut(name, kept[name], letters) if name in long else name for name in kept}
        readers = defaultdict(list)
        for name, text in short.items():
            readers[text].append(name)
        for alike in (group for group in readers.values() if len(group) > 1):
            columns = enumerate(zip(*alike, strict=False))
            differs = next((i for i, letters in columns if len(set(letters)) > 1), 0)
            for number, name in enumerate(alike, 1):
                kept[name].append(differs)
                if attempt == _MOST_DIFFERENCES:
                    short[name] += f" ({number})"
    return [short[name] for name in names]


def distinctive(names: Sequence[str]) -> list[str]:
    """Names without a long run of words that they all begin with, or all end in.

    >>> distinctive([f"Pressure of the {side} ventricle at rest" for side in ("left", "right")])
    ['…left…', '…right…']
    """
    backwards = _without_shared_start([name[::-1] for name in names])
    return _without_shared_start([name[::-1] for name in backwards])


def _without_shared_start(names: Sequence[str]) -> list[str]:
    shared = names[0] if len(set(names)) > 1 else ""
    for name in names:
        while not name[:-1].startswith(shared):
            shared = shared[:-1]
    start = max(shared.rfind(" "), shared.rfind("_")) + 1
    return [f"…{name[start:]}" if start > _SHARED_LETTERS else name for name in names]


def _cut(name: str, kept: Sequence[int], letters: int) -> str:
    """Equal pieces of the start, the end, and the word at each of the positions `kept`."""
    piece = max(1, (letters - len(kept) - 1) // (len(kept) + 2))
    words = [max(name.rfind(" ", 0, at) + 1, at - piece // 2) for at in kept]
    shown = {i for start in (0, *words, len(name) - piece) for i in range(start, start + piece)}
    return "".join(
        letter if i in shown else "…" * (i - 1 in shown) for i, letter in enumerate(name)
    )
