"""The trails between X and Y on the canvas: which are lit, and where the others stop."""

from typing import Any

from msgspec.structs import replace

from board.view import Drawing, EdgeMark, NodeMark, Spot, Tone
from engine.independence import Explanation, Trail
from engine.model.graph import Edge

from .question import SeparationQuery


def trails_drawing(question: SeparationQuery, why: Explanation) -> Drawing:
    return question.drawing(**trail_marks(why))


def trail_marks(why: Explanation, open_word: str = "active") -> dict[str, Any]:
    """Fields of a Drawing. Each of `why.shown` has a spot, under its position."""
    edges = _edge_marks(why)
    return {
        "nodes": _node_marks(why),
        "edges": edges,
        "spots": {str(i): _spot(trail) for i, trail in enumerate(why.shown)},
        "legend": _legend(why, edges, open_word),
    }


def _legend(why: Explanation, edges: dict[Edge, EdgeMark], lit: str) -> list[tuple[Tone, str]]:
    words: dict[Tone, str] = {
        "active": f"{lit}; faint: undecided" if why.undecided_edges else lit,
        "blocked": "blocked" if why.all_listed else f"blocked, of the {len(why.trails)} shortest",
        "observed": "opens a collider",
    }
    used = {mark.tone for mark in edges.values()}
    return [(tone, label) for tone, label in words.items() if tone in used]


def _edge_marks(why: Explanation) -> dict[Edge, EdgeMark]:
    marks: dict[Edge, EdgeMark] = {}
    for trail in why.shown:
        if trail.active:
            marks |= dict.fromkeys(trail.descent_edges, EdgeMark("observed", dashed=True))
    for trail in why.shown:
        if not trail.active:
            stop = trail.blockers[0].node
            *before, last = trail.edges[: trail.nodes.index(stop)]
            marks = dict.fromkeys(before, EdgeMark("blocked")) | marks
            # An edge that also opens a collider keeps that colour.
            marks[last] = replace(marks.get(last, EdgeMark("blocked")), stop=stop)
    marks |= dict.fromkeys(sorted(why.undecided_edges), EdgeMark("active", faded=True))
    return marks | dict.fromkeys(sorted(why.active_edges), EdgeMark("active"))


def _node_marks(why: Explanation) -> dict[str, NodeMark]:
    marks = {name: NodeMark("blocked", note=f"{at.shape} blocks") for name, at in why.stops.items()}
    # A node can pass one trail and block another. Grey would deny the one that is lit.
    lit = marks.keys() & {name for edge in why.active_edges for name in edge}
    marks |= dict.fromkeys(lit, NodeMark(note="blocks another trail"))
    for trail in why.shown:
        for at in trail.junctions if trail.active else ():
            if at.shape == "collider":
                also = "; blocks another trail" if at.node in why.stops else ""
                marks[at.node] = NodeMark("active", note=f"open collider{also}")
    return marks


def _spot(trail: Trail) -> Spot:
    below = [name for junction in trail.junctions for name in junction.descent[1:]]
    return Spot([*trail.nodes, *below], [*trail.edges, *trail.descent_edges])
