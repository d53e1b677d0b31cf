"""Settings of the Structure page."""

from typing import Literal, Self

from board.workspace import Settings
from engine.model.graph import Edge
from engine.model.network import Network
from engine.model.scene import Rename

Source = Literal["network", "table"]


class StructureSettings(Settings, frozen=True):
    """The distribution that is studied, and the graph and the order that the user tries on it."""

    KEY = "structure"

    source: Source = "network"
    """Where the distribution comes from."""
    table: str = ""
    """The joint table as typed; `parse_joint` reads it."""
    candidate: tuple[Edge, ...] | None = None
    """The graph that the user draws. None: the network's own, or no edges for a table."""
    order: tuple[str, ...] = ()
    """The order for the minimal I-map. Variables that it lacks come last."""
    terms: int | None = None
    """How many terms of the chain rule are simplified so far. None: all."""
    member: int | None = None
    """The member of the equivalence class on show, from 0. None: the candidate instead."""
    other_candidate: tuple[Edge, ...] | None = None
    other_order: tuple[str, ...] = ()
    """These two belong to the source that is not in use, and wait for its return."""

    def with_source(self, source: Source) -> Self:
        if source == self.source:
            return self
        return self._swapped().replace(source=source, terms=None, member=None)

    def following(self, rename: Rename, network: Network) -> Self:
        if self.source == "table":
            return self._swapped()._renamed(rename)._swapped()
        return self._renamed(rename)

    def _swapped(self) -> Self:
        return self.replace(
            candidate=self.other_candidate,
            order=self.other_order,
            other_candidate=self.candidate,
            other_order=self.order,
        )

    def _renamed(self, rename: Rename) -> Self:
        renamed = ((rename(parent), rename(child)) for parent, child in self.candidate or ())
        edges = tuple((parent, child) for parent, child in renamed if parent and child)
        return self.replace(
            candidate=None if self.candidate is None else edges,
            order=tuple(new for name in self.order if (new := rename(name))),
        )
