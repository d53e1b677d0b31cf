"""Clique trees, from the steps of an elimination order.

Each step makes a clique of the variable and its neighbours, and sends its factor to the step that
next eliminates one of those neighbours. A clique that lies inside another is merged into it.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic

from .ordering import Elimination, V


@dataclass(frozen=True)
class Clique(Generic[V]):
    eliminated: tuple[V, ...]
    """The variables that are summed out here."""
    separator: tuple[V, ...]
    """The variables shared with the parent."""
    parent: int | None
    """The parent's position in the tree, or None for a root."""

    @property
    def scope(self) -> tuple[V, ...]:
        return self.eliminated + self.separator


@dataclass(frozen=True)
class CliqueTree(Generic[V]):
    """One tree for each connected part. A clique comes before its parent."""

    cliques: tuple[Clique[V], ...]
    eliminated_in: Mapping[V, int]

    def home(self, scope: Collection[V]) -> int:
        """The position of a clique that holds `scope`, the scope of one of the factors."""
        return min(map(self.eliminated_in.__getitem__, scope))


def clique_tree(order: Iterable[Elimination[V]]) -> CliqueTree[V]:
    """The tree of maximal cliques for an order that eliminates every variable."""
    steps = list(order)
    time = {step.variable: i for i, step in enumerate(steps)}
    separators = [tuple(sorted(step.neighbours, key=time.__getitem__)) for step in steps]
    groups: dict[V, tuple[V, ...]] = {}  # The variables of each clique, under the last of them.
    absorbed_by: dict[V, V] = {}
    for step, separator in zip(steps, separators, strict=True):
        earlier = groups.pop(absorbed_by[step.variable]) if step.variable in absorbed_by else ()
        groups[step.variable] = (*earlier, step.variable)
        if separator and len(separators[time[separator[0]]]) == len(separator) - 1:
            absorbed_by[separator[0]] = step.variable
    position = {variable: i for i, group in enumerate(groups.values()) for variable in group}
    cliques = []
    for last, group in groups.items():
        separator = separators[time[last]]
        cliques.append(Clique(group, separator, position[separator[0]] if separator else None))
    return CliqueTree(tuple(cliques), position)
