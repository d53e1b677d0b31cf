"""The distribution that the Structure page studies, and the graphs that stand beside it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Any, Self

import msgspec

from board.layout.sizes import oval_size
from board.view import Drawing, markup, op
from board.workspace import Situation
from engine import Graph, InvalidNetwork, InvalidQuery, Network, Scene
from engine.caching import cached_property
from engine.independence import minimal_imap, parse_joint
from engine.model.scene import Point

from .settings import StructureSettings

_MAX_NARROWED = 40

_parsed = lru_cache(maxsize=8)(parse_joint)


@dataclass(frozen=True)
class Subject:
    scene: Scene
    network: Network
    """The scene's, with interventions and decisions carried out, or one with the typed joint."""

    @classmethod
    def of(cls, scene: Scene) -> Self:
        if StructureSettings.of(scene).source == "table":
            return cls(scene, _parsed(StructureSettings.of(scene).table))
        return cls(scene, Situation(scene).network)

    @property
    def settings(self) -> StructureSettings:
        return StructureSettings.of(self.scene)

    @property
    def typed(self) -> bool:
        return self.settings.source == "table"

    @property
    def distribution(self) -> Network:
        """The network, for work that needs its joint."""
        if not self.network:
            raise InvalidQuery("The network is empty. Draw one on Build, or type a table in Joint.")
        return self.network

    @cached_property
    def order(self) -> tuple[str, ...]:
        chosen = (name for name in self.settings.order if name in self.network)
        return tuple(dict.fromkeys((*chosen, *self.network.graph.topological_order)))

    @cached_property
    def imap(self) -> Graph:
        return minimal_imap(self.distribution, self.order)

    @property
    def reference(self) -> Graph:
        """The graph to compare with: the network's, or a table's minimal I-map."""
        return self.imap if self.typed else self.network.graph

    @cached_property
    def candidate(self) -> Graph:
        graph, edges = self.network.graph, self.settings.candidate
        if edges is None and not self.typed:
            return graph
        try:
            return graph.with_edges(edge for edge in edges or () if all(n in graph for n in edge))
        except InvalidNetwork:  # Only a file edited by hand holds a cycle.
            return graph.with_edges(())

    @cached_property
    def positions(self) -> dict[str, Point]:
        return _ring(self.network) if self.typed else _narrowed(self.scene)

    def name(self, node: str) -> str:
        return markup.name(self.network[node].title)

    def drawing(self, graph: Graph, title: str, **changes: Any) -> Drawing:
        """A graph on the subject's variables, each in its usual place."""
        return Drawing(
            graph=graph, positions=self.positions, network=self.network, title=title, **changes
        )

    def original(self) -> Drawing | None:
        """The network's own graph, which a table lacks."""
        if self.typed:
            return None
        drawing = Drawing.of(self.scene, positions=self.positions, title="The network")
        return msgspec.structs.replace(drawing, gestures={})

    def editable(self, graph: Graph, title: str, **changes: Any) -> Drawing:
        """`graph`, where any edit makes it the candidate."""
        gestures = {
            "add_edge": op("candidate_add"),
            "reverse": op("candidate_reverse"),
            "remove": op("candidate_remove"),
        }
        hint = (
            "Drag from node to node to add an edge. Double-click reverses one; Delete removes it."
        )
        return self.drawing(graph, title, gestures=gestures, hint=hint, **changes)


def _ring(network: Network) -> dict[str, Point]:
    """Places for a table's variables, between which any edge can be drawn."""
    turn = math.tau / len(network)
    radius = max(130, (max(oval_size(network, name)[0] for name in network) + 70) / turn)
    angles = {name: turn * (i - 0.5) for i, name in enumerate(network)}
    return {
        name: (round(radius * math.sin(angle)), round(-radius * math.cos(angle)))
        for name, angle in angles.items()
    }


def _narrowed(scene: Scene) -> dict[str, Point]:
    """The scene's layout, as narrow as its ovals allow, so that two fit side by side."""
    positions, scale = scene.positions, 0.5
    if len(positions) > _MAX_NARROWED:
        return dict(positions)
    for (a, (ax, ay)), (b, (bx, by)) in combinations(positions.items(), 2):
        (a_width, height), (b_width, _) = (oval_size(scene.network, name) for name in (a, b))
        if abs(ay - by) < 1.7 * height:
            scale = max(scale, ((a_width + b_width) / 2 + 55) / max(abs(ax - bx), 1))
    return {name: (round(x * min(scale, 1)), y) for name, (x, y) in positions.items()}
