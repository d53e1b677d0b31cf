"""The Equivalence tool: a graph's class, its members, and why another graph is in it or not."""

from itertools import islice

from board.shared.separation import statements
from board.view import EdgeMark, NodeMark, Unfinished, View, markup, numerals, op, text
from board.workspace import Workspace, clamped, set_op
from engine import Graph, TooLarge
from engine.independence import difference, reversible_edges, unshielded_colliders
from engine.independence.equivalence import reversals, with_reversed

from .source import studied
from .subject import Subject

MAX_BROWSED = 500


def member(graph: Graph, wanted: int) -> tuple[int, Graph, bool]:
    """The member nearest to position `wanted`: its position, itself, and whether more follow."""
    wanted = clamped(wanted, MAX_BROWSED - 1)
    found = list(islice(reversals(graph), wanted + 2))
    position = min(wanted, len(found) - 1)
    more = position + 1 < min(len(found), MAX_BROWSED)
    return position, with_reversed(graph, found[position]), more


def view(workspace: Workspace) -> View:
    return studied(workspace, _compared, by_graph=True)


def _compared(subject: Subject) -> View:
    graph, wanted = subject.reference, subject.settings.member
    own = "the minimal I-map" if subject.typed else "the network"
    if wanted is None:
        other, title, position = subject.candidate, "Your graph", None
        more = bool(reversible_edges(graph))
    else:
        position, other, more = member(graph, wanted)
        title = f"Member {position + 1}"
    why = difference(graph, other)
    reversible = dict.fromkeys(reversible_edges(graph), EdgeMark("marked", dashed=True))
    nodes = dict.fromkeys(why.nodes if why else (), NodeMark("target"))
    left = subject.drawing(
        graph,
        own[0].upper() + own[1:],
        edges=reversible,
        nodes=nodes,
        legend=[("marked", "dashed: reversible"), ("blocked", "solid: compelled")],
    )
    changes = {edge: EdgeMark("target") for edge in other.edges if not graph.has_edge(*edge)}
    right = subject.editable(other, title, nodes=nodes, edges=changes)
    buttons = markup.row(
        markup.button("Previous member", op("browse", by=-1) if position else None, repeats=True),
        markup.button("Next member", op("browse", by=1) if more else None, repeats=True),
        markup.button(
            "Your graph", set_op(subject.settings, member=None) if wanted is not None else None
        ),
    )
    if position == MAX_BROWSED - 1:
        buttons += markup.aside(f"Only the first {MAX_BROWSED} members can be browsed.")
    if why:
        words = statements.difference_words(subject.network, why, own, "your graph")
        verdict = markup.callout(f"<b>Not equivalent.</b> {words}", "blocked")
    else:
        words = f"{title} is <b>equivalent</b> to {own}: {_shared(subject, graph)}."
        verdict = markup.callout(words, "active")
    return View([left, right], _class(subject, graph, len(reversible)), buttons, verdict)


def _class(subject: Subject, graph: Graph, reversible: int) -> str:
    try:
        size = f"The class holds <b>{text.plural(subject.class_size(graph), 'graph')}</b>."
    except TooLarge as limit:
        size = markup.escape(str(limit))
    except Unfinished:
        size = "The class is not counted yet."
    compelled = text.plural(len(graph.edges) - reversible, "compelled edge")
    return markup.callout(f"{size} It has {compelled} and {numerals.count(reversible)} reversible.")


def _shared(subject: Subject, graph: Graph) -> str:
    first = list(islice(unshielded_colliders(graph), 4))
    if not first:
        return "they have the same links, and neither has an unshielded collider"
    colliders = [statements.collider(subject.network, nodes) for nodes in first[:3]]
    listed = text.listing(colliders + ["more"] * (len(first) > 3))
    plural = "s" * (len(first) > 1)
    return f"they have the same links and the same unshielded collider{plural}, {listed}"
