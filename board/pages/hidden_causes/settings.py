"""Settings of the Hidden causes page."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta

from board.workspace import Settings
from engine.model.graph import Edge, Graph
from engine.model.network import Network
from engine.model.scene import Rename

View = Literal["chart", "derivation", "ordinary"]
Role = Literal["cause", "outcome", "other cause"]


class Pinned(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A graph as it was before an edit, whose constraints stay on screen."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    hidden: tuple[str, ...]

    @classmethod
    def of(cls, graph: Graph) -> Self:
        return cls(graph.nodes, graph.edges, tuple(sorted(graph.hidden)))

    @property
    def graph(self) -> Graph:
        return Graph(self.nodes, self.edges, self.hidden)

    def following(self, rename: Rename) -> "Pinned | None":
        """A node that is gone keeps its old name here, unless another has taken it."""

        def new(name: str) -> str:
            return rename(name) or name

        nodes = tuple(map(new, self.nodes))
        edges = tuple((new(parent), new(child)) for parent, child in self.edges)
        distinct = len(set(nodes)) == len(nodes)
        return Pinned(nodes, edges, tuple(map(new, self.hidden))) if distinct else None


class HiddenCausesSettings(Settings, frozen=True):
    KEY = "hidden_causes"
    NODE_FIELDS = ("district", "cause", "outcome", "other_causes", "proposal")

    district: str | None = None
    """A member of the district whose factor is shown."""
    constraint: Annotated[int, Meta(ge=0)] = 0
    """The position of the Verma constraint that is shown."""
    pinned: Pinned | None = None
    """The graph that the constraint is taken from, if not the network's own."""
    view: View = "chart"
    samples: Annotated[int, Meta(ge=0, le=100_000)] = 0
    """How many samples the constraint is also estimated from."""
    seed: Annotated[int, Meta(ge=0)] = 0
    cause: str | None = None
    outcome: str | None = None
    """While these two are unset, they are X and Y of the Independence page."""
    other_causes: tuple[str, ...] = ()
    """What is set together with `cause`."""
    picking: Role = "cause"
    """What the next click chooses, unless there is a proposal."""
    proposal: tuple[str, ...] | None = None
    """The set that is being tried for adjustment. While there is one, clicks change it."""
    values: Mapping[str, str] = {}
    """The states at which formulas are evaluated. Other variables take their usual state."""

    def following(self, rename: Rename, network: Network) -> Self:
        values = {new: state for name, state in self.values.items() if (new := rename(name))}
        pinned = self.pinned and self.pinned.following(rename)
        return super().following(rename, network).replace(values=values, pinned=pinned)
