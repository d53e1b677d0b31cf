"""Telling which nodes of a retyped graph are old nodes under new names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from ..model.graph import Graph

_MAX_PAIRS = 2500
"""Past this many pairs of an old and a new name, only their order is tried."""

_Pair = tuple[str, str]


@dataclass(frozen=True)
class Renaming:
    names: Mapping[str, str]
    """The new name of each node that has one."""
    doubts: Mapping[str, tuple[str, ...]]
    """For a new name that could not be settled, the old nodes that it might be."""


def find_renaming(old: Graph, new: Graph, written: Sequence[str] = ()) -> Renaming:
    """Pair names that went with names that came, by the edges that they share.

    Spelling, then the number of edges, then the order in the text break a tie. `written` is
    that order for `old`, if its text was not the usual one.
    """
    order = dict.fromkeys(chain(written, *old.edges, old.nodes))
    gone = [name for name in order if name in old and name not in new]
    come = [name for name in new if name not in old]
    names: dict[str, str] = {}
    shared: dict[_Pair, int] = {}
    while gone and come:
        few = len(gone) * len(come) <= _MAX_PAIRS
        shared = _shared_edges(old, new, gone, come, names) if few else {}
        found = _surest(old, new, shared) or _in_order(old, new, gone, come, names)
        if not found:
            break
        names |= found
        taken = set(found.values())
        gone, come = [a for a in gone if a not in found], [b for b in come if b not in taken]
    doubts = {b: tuple(a for a in gone if (a, b) in shared) for b in come} if shared else {}
    return Renaming(names, {name: olds for name, olds in doubts.items() if olds})


def _shared_edges(
    old: Graph, new: Graph, gone: list[str], come: list[str], names: Mapping[str, str]
) -> dict[_Pair, int]:
    """How many edges each pair has in common, for the pairs that have any."""

    def ends(graph: Graph, node: str) -> set[tuple[bool, str]]:
        sides = enumerate((graph.parents_of[node], graph.children_of[node]))
        return {(bool(side), names.get(end, end)) for side, found in sides for end in found}

    before, after = {a: ends(old, a) for a in gone}, {b: ends(new, b) for b in come}
    return {
        (a, b): count
        for a in gone
        for b in come
        if _may_become(old, new, a, b) and (count := len(before[a] & after[b]))
    }


def _may_become(old: Graph, new: Graph, a: str, b: str) -> bool:
    """The cause that `<->` adds is never a node that was observed."""
    return a in old.hidden or b not in new.hidden


def _surest(old: Graph, new: Graph, shared: Mapping[_Pair, int]) -> dict[str, str]:
    """The pairs in which each name suits the other better than any rival does."""
    rivals: dict[str, list[_Pair]] = {}
    for pair in shared:
        for name in pair:
            rivals.setdefault(name, []).append(pair)

    def score(a: str, b: str) -> tuple[int, ...]:
        places = set()
        for name in a, b:
            level = [pair for pair in rivals[name] if shared[pair] == shared[a, b]]
            places.add((level.index((a, b)), len(level)))
        return shared[a, b], _alike(a, b), -abs(_degree(old, a) - _degree(new, b)), len(places) == 1

    scores = {pair: score(*pair) for pair in shared}
    return {
        a: b
        for (a, b), own in scores.items()
        if all(scores[pair] < own for pair in rivals[a] + rivals[b] if pair != (a, b))
    }


def _alike(a: str, b: str) -> bool:
    short, long = sorted((a.casefold(), b.casefold()), key=len)
    return long.startswith(short) or (len(short) > 2 and short in long)


def _degree(graph: Graph, node: str) -> int:
    return len(graph.parents_of[node]) + len(graph.children_of[node])


def _in_order(
    old: Graph, new: Graph, gone: list[str], come: list[str], names: Mapping[str, str]
) -> dict[str, str]:
    """All names paired in the text's order or the arrows', if no edge of theirs is then lost."""

    def by_arrows(graph: Graph, nodes: list[str]) -> list[str]:
        wanted = set(nodes)
        return [name for name in graph.topological_order if name in wanted]

    if len(gone) == len(come):
        for olds, news in (gone, come), (by_arrows(old, gone), by_arrows(new, come)):
            found = dict(zip(olds, news, strict=True))
            now = {**names, **found}
            edges = ((a, b) for a, b in old.edges if a in found or b in found)
            if all(new.has_edge(now.get(a, a), now.get(b, b)) for a, b in edges) and all(
                _may_become(old, new, a, b) for a, b in found.items()
            ):
                return found
    return {}
