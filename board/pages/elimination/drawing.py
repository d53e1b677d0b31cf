"""The canvas of the Elimination page: what is asked, what is pruned, and how far the order is."""

from collections.abc import Mapping, Sequence

from board.shared.beliefs import belief_drawing
from board.view import Drawing, EdgeMark, MenuItem, NodeMark, Tone, op
from board.workspace import Situation

from .question import EliminationQuery, Ordering, Side

_BADGES = {"barren": "barren", "separated": "d-sep."}


def query_drawing(
    situation: Situation,
    question: EliminationQuery,
    marks: Mapping[str, NodeMark],
    picks: Side | None = None,
    legend: Sequence[tuple[Tone, str]] = (),
) -> Drawing:
    """A click on a name asks about it, or else puts it next in the order `picks`."""
    query, network = question.problem.query, situation.scene.network
    pruned = question.side(picks or "order").problem.pruned
    nodes = {name: NodeMark("blocked", _BADGES[why], faded=True) for name, why in pruned.items()}
    nodes |= {name: NodeMark("target", "query") for name in query}
    edges = {
        edge: EdgeMark(faded=True)
        for edge in network.graph.edges
        if edge[0] in pruned or edge[1] in pruned
    }
    others = [name for name in network.variables if name not in query]
    menu = [
        MenuItem("Ask about this alone", op("query"), only=[*others, *query * (len(query) > 1)]),
        MenuItem("Add to the query", op("query", also=True), only=others),
        MenuItem("Take out of the query", op("query", also=True), only=query * (len(query) > 1)),
    ]
    hint = "Click a name to ask about it, or a state to observe it. Right-click to ask about more."
    if picks:
        hint = f"Click a name to eliminate it next{' in order B' * (picks == 'rival')}."
    return belief_drawing(
        situation,
        nodes=nodes | dict(marks),
        edges=edges,
        gestures={"click": op("eliminate_next", side=picks) if picks else op("query")},
        menu=menu,
        hint="" if legend else hint,
        legend=legend,
    )


def numbered(ordering: Ordering, gone: int = 0) -> dict[str, NodeMark]:
    """Each variable's place in the order; the first so many are shown as `gone`."""
    order = [step.variable for step in ordering.steps] or ordering.picked
    return {
        name: NodeMark("blocked" if place <= gone else None, str(place))
        for place, name in enumerate(order, 1)
    }
