"""The I-map tool: what a graph that the user draws is to the distribution."""

from board.shared.separation import statements
from board.view import Blocks, EdgeMark, Unfinished, View, markup, op
from board.workspace import Workspace, set_op
from engine.independence import MapVerdict
from engine.independence.imaps import judge_map_work

from .source import studied
from .subject import Subject

_LEVELS = {
    "i-map": ("I-map", "every independence that the graph asserts is true"),
    "minimal": ("Minimal", "no edge can go"),
    "perfect": ("Perfect", "the graph asserts every true independence"),
}


def view(workspace: Workspace) -> View:
    return studied(workspace, _judged)


def _judged(subject: Subject) -> View:
    graph, settings = subject.candidate, subject.settings
    buttons = [markup.button("No edges", set_op(settings, candidate=(), member=None))]
    if not subject.typed:
        buttons.append(markup.button("Copy the network", set_op(settings, candidate=None)))
    try:
        verdict = subject.worked_out(
            ("verdict", graph.edges), "Judging your graph", lambda net: judge_map_work(net, graph)
        )
    except Unfinished:
        return View(
            subject.beside_network(subject.editable(graph, "Your graph")), markup.row(*buttons)
        )
    claim, edges = verdict.statement, {}
    if claim and verdict.kind == "i-map":
        spare = claim.y[0], claim.x[0]
        edges[spare] = EdgeMark("marked", dashed=True)
        buttons.append(markup.button("Remove that edge", op("candidate_remove", edges=[spare])))
    drawing = subject.editable(graph, "Your graph", nodes=statements.marks(claim), edges=edges)
    panel = _callout(subject, verdict), _levels(verdict), markup.row(*buttons)
    return View(subject.beside_network(drawing), *panel)


def _callout(subject: Subject, verdict: MapVerdict) -> str:
    claim = verdict.statement
    if verdict.kind == "perfect":
        words = "<b>A perfect map.</b> It asserts exactly the independences that hold."
        return markup.callout(words, "active")
    if claim is None:
        return markup.callout(f"<b>A minimal I-map.</b> {markup.escape(verdict.limit)}", "active")
    formula = statements.formula(subject.network, claim)
    if verdict.kind == "none":
        words = f"<b>Not an I-map.</b> It asserts {formula}, which is false in this distribution."
        return markup.callout(words, "blocked")
    if verdict.kind == "i-map":
        edge = f"{subject.name(claim.y[0])} → {subject.name(claim.x[0])}"
        words = f"<b>An I-map, but not minimal.</b> {formula} holds, so the edge {edge} can go."
        return markup.callout(words, "marked")
    return markup.callout(
        f"<b>A minimal I-map, but not perfect.</b> No edge can go, yet {formula} holds and the "
        "graph does not show it.",
        "active",
    )


def _levels(verdict: MapVerdict) -> Blocks:
    reached = ["none", *_LEVELS].index(verdict.kind)
    signs = ["✓"] * reached + ["?" if verdict.limit else "✕"] * (len(_LEVELS) - reached)
    for sign, (name, meaning) in zip(signs, _LEVELS.values(), strict=True):
        yield markup.paragraph(f"{sign} <b>{name}</b>: {meaning}")
