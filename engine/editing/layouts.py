"""Rewrite the compact layouts of books as a block with one column of labels for each parent."""

import re

from ..cells import is_figure
from ..errors import InvalidNetwork
from ..names import listing
from .headings import Vocabulary

Row = list[str]

_JOINTS = (re.compile(r"\s*[,，、;&∧/]\s*|\s+and\s+"), re.compile(r"\s+"))


def with_labels_apart(words: Vocabulary, block: list[Row]) -> list[Row]:
    """A first column of labels such as `i0,d1` or `Rain=T, Hose=F` as one column a parent."""
    node, count = words.node, len(words.node.parents)
    if count < 2 or len(block[0]) < 2:
        return block
    labels = [labels_in(words, cells[0]) for cells in block]
    start = next((at for at, own in enumerate(labels) if own), len(block))
    body = [(cells[0], own) for cells, own in zip(block, labels, strict=True) if any(cells)]
    if start == len(block) or not all(own for _, own in body[sum(map(any, block[:start])) :]):
        return block
    # 0,1 is a number too, unless the table has no room for it.
    if any(own and is_figure(text) for text, own in body) and len(block[0]) <= len(node.states):
        return block
    if any(is_figure(cells[0]) for cells in block[:start]):
        return block
    headings = [_headings_in(words, cells[0]) for cells in block[:start]]
    rows = [own or [""] * count for own in headings + labels[start:]]
    if not any(headings):
        rows = [_in_parents_order(words, own) for own in rows]
    return [own + cells[1:] for own, cells in zip(rows, block, strict=True)]


def _splits(text: str, count: int) -> list[Row]:
    inner = text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]") else text
    ways = [*(joint.split(inner) for joint in _JOINTS), list(inner)]
    return [parts for parts in ways if len(parts) == count and all(parts)]


def labels_in(words: Vocabulary, text: str) -> Row:
    """The labels that `text` joins. One may be misspelt, so that it is refused by name."""
    if not text or words.parents_with([text]) or _headings_in(words, text):
        return []
    for parts in _splits(text, len(words.node.parents)):
        known = [bool(words.parents_with([part])) for part in parts]
        if all(known) or (any(known) and "," in text and not is_figure(text)):
            return parts
    return []


def _headings_in(words: Vocabulary, text: str) -> Row:
    parents = words.node.parents
    for parts in _splits(text, len(parents)):
        if set(map(words.variable, parts)) == set(parents):
            return parts
    return []


def _in_parents_order(words: Vocabulary, labels: Row) -> Row:
    """Labels that each fit one parent may come in another order in every row."""
    owned = {own[0]: text for text in labels if len(own := words.parents_with([text])) == 1}
    return [owned[p] for p in words.node.parents] if len(owned) == len(labels) else labels


def from_grid(words: Vocabulary, block: list[Row]) -> list[Row]:
    """A grid with one parent down and the other across, as one entry a line. Else nothing."""
    node = words.node
    if len(node.parents) != 2 or len(block) < 2 or len(block[0]) < 2:
        return []
    (corner, *across), down = block[0], [cells[0] for cells in block[1:]]
    if not all(across + down) or len(set(across)) < len(across):
        return []
    # A grid holds one number for each pair, so a variable's corner must say of which state.
    if node.discrete and (not words.outcome(corner) or any(map(words.outcome, across))):
        return []
    named = [words.variable(part.strip()) for part in re.split(r"[\\/]", corner)]
    if is_figure(corner) or (corner and words.parents_with([corner])):
        return []
    ways = [
        [side, top]
        for side, top in (node.parents, node.parents[::-1])
        if side in words.parents_with(down) and top in words.parents_with(across)
    ]
    if len(ways) > 1 and not (ways := [way for way in ways if way[0] == named[0]]):
        raise InvalidNetwork(
            f"The grid's labels fit both {listing(node.parents)}. "
            "Put in its corner the name of the one that runs down the side."
        )
    if not ways:
        return []
    entries = [
        [side, top, cell]
        for side, *cells in block[1:]
        for top, cell in zip(across, cells, strict=True)
    ]
    return [[*ways[0], corner if node.discrete else ""], *entries]
