"""The Find tool: separators, what X is separated from, blankets, and lists of independences."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from board.shared.separation import statements
from board.shared.separation.question import SeparationQuery
from board.view import Drawing, EdgeMark, NodeMark, Spot, markup, op, text
from board.workspace import Situation, choices, set_op
from engine import TooLarge
from engine.independence import (
    Statement,
    all_independences,
    bayes_ball,
    local_independence,
    markov_blanket,
    minimal_independences,
    minimal_separators,
)

from .sets import chooser, waiting
from .view import View

_SEPARATORS_A_PAGE = 12
_STATEMENTS_A_PAGE = 80
_LABELS = {
    "separators": "Separators",
    "separated": "Separated from X",
    "blanket": "Markov blanket",
    "local": "Local independence",
    "minimal": "List",
    "all": "Full list",
}


def view(question: SeparationQuery) -> View:
    finders: dict[str, Callable[[SeparationQuery], View]] = {
        "separators": _separators,
        "separated": separated,
        "blanket": _blanket,
        "local": _local,
    }
    found = finders.get(question.settings.find, _listed)(question)
    buttons = choices(question.settings, "find", _LABELS, question.settings.find)
    return replace(found, controls=markup.row(*buttons) + found.controls)


def separated(question: SeparationQuery) -> View:
    """Shade everything that X is d-separated from."""
    if not question.x:
        return waiting(question)
    apart = bayes_ball(question.graph, question.x, question.z, soft=question.soft).separated
    marks = dict.fromkeys(apart, NodeMark("marked", note="separated"))
    names = text.listing((markup.name(question.title(name), "marked") for name in apart), 8)
    words = f"{question.group(question.x)} is d-separated from {names or 'nothing'}"
    summary = markup.callout(f"{words}{question.given_phrase()}.", "marked")
    if not question.y:
        summary += markup.aside("Choose Y to see the trails, or press Z = to change what is given.")
    drawing = question.drawing(marks, legend=[("marked", "separated from X")] if apart else [])
    return View(drawing, summary, controls=chooser(question))


def _separators(question: SeparationQuery) -> View:
    if not question.complete:
        return waiting(question)
    network, most = question.scene.network, _SEPARATORS_A_PAGE * question.pages
    allowed = [name for name, node in network.items() if node.states]
    search = minimal_separators(question.graph, question.x, question.y, allowed, soft=question.soft)
    found = list(islice(search, most + 1))
    shown = sorted(found[:most], key=len)
    # Soft findings and interventions hold whatever Z is.
    pair = question.pair() + replace(question, z=()).given_phrase()
    if not found:
        words = f"<b>Nothing separates</b> {pair}: no set that can be observed does."
    elif found == [()]:
        words = f"<b>The empty set separates</b> {pair}: nothing needs observing."
    else:
        many = text.plural(len(shown), "minimal separating set")
        words = f"{pair} have {'more than ' * (len(found) > most)}<b>{many}</b>. "
        words += "Press one to make it Z."

    def entry(names: tuple[str, ...]) -> str:
        label = f"{{{', '.join(map(question.title, names))}}}" if names else "The empty set"
        use = set_op(question.settings, z=names, soft=question.soft)
        return markup.button(label, use, pressed=set(names) == set(question.z), tone="observed")

    entries = "".join(markup.spot(str(i), entry(names)) for i, names in enumerate(shown))
    spots = {str(i): Spot(question.x + question.y + names) for i, names in enumerate(shown)}
    details = entries + (question.more_button() if len(found) > most else "")
    return View(question.drawing(spots=spots), markup.callout(words), details, chooser(question))


def _about_one_node(question: SeparationQuery, **changes: Any) -> Drawing:
    hint = "Click a node to ask about it."
    return Drawing.of(question.scene, gestures={"click": op("target")}, hint=hint, **changes)


def _blanket(question: SeparationQuery) -> View:
    if (node := Situation(question.scene).target) is None:
        return waiting(question)
    network, blanket = question.scene.network, markov_blanket(question.graph, node)
    kinds = {"parent": blanket.parents, "child": blanket.children, "co-parent": blanket.spouses}
    marks = {n: NodeMark("marked", note=kind) for kind, names in kinds.items() for n in names}
    edges = {
        (parent, child): EdgeMark("marked")
        for child in (node, *blanket.children)
        for parent in question.graph.parents_of[child]
    }
    outside = {name: NodeMark(faded=True) for name in network if name not in marks}
    drawing = _about_one_node(
        question,
        nodes=outside | marks | {node: NodeMark("target")},
        edges=edges,
        legend=[("marked", "Markov blanket")],
    )
    subject = markup.name(question.title(node), "target")
    names = text.listing((markup.name(question.title(n), "marked") for n in blanket.nodes), 12)
    after = question.after_phrase()
    words = (
        f"The Markov blanket of {subject}{after} is {names}: its parents, its children and their "
        f"other parents. Given the blanket, {subject} is independent of everything else."
        if names
        else f"{subject} has no edges{after}, so its Markov blanket is empty."
    )
    if hidden := [name for name in blanket.nodes if name in question.graph.hidden]:
        words += f" But {question.names(hidden)} cannot be observed."
    return View(drawing, markup.callout(words, "marked"))


def _local(question: SeparationQuery) -> View:
    if (node := Situation(question.scene).target) is None:
        return waiting(question)
    local = local_independence(question.graph, node)
    marks = dict.fromkeys(question.graph.nodes, NodeMark(faded=True)) | statements.marks(local)
    drawing = _about_one_node(
        question, nodes=marks, legend=[("observed", "parents"), ("y", "other non-descendants")]
    )
    subject = markup.name(question.title(node), "x")
    after = question.after_phrase()
    if not local.y:
        words = f"Every other node is a parent or a descendant of {subject}{after}, so its local "
        return View(drawing, markup.callout(words + "independence says nothing."))
    given = "given its parents" if local.given else "and has no parents to be given"
    words = f"{subject} is independent of its non-descendants{after}, {given}: "
    return View(drawing, markup.callout(words + statements.formula(question.scene.network, local)))


def _listed(question: SeparationQuery) -> View:
    full, most = question.settings.find == "all", _STATEMENTS_A_PAGE * question.pages
    try:
        search = (all_independences if full else minimal_independences)(question.graph)
    except TooLarge as limit:
        return View(Drawing.of(question.scene), markup.callout(markup.escape(str(limit))))
    found = list(islice(search, most + 1))
    shown = found[:most]
    many = f"{'more than ' * (len(found) > most)}<b>{text.plural(len(shown), 'independence')}</b>"
    kind = "counting every set Z" if full else "with nothing to spare in Z"
    nodes = "nodes that can be observed" if question.graph.hidden else "nodes"
    words = f"The graph{question.after_phrase()} asserts {many} between two {nodes}, {kind}."

    def entry(statement: Statement) -> str:
        ask = set_op(
            question.settings, x=statement.x, y=statement.y, z=statement.given, soft=(), tool=""
        )
        formula = statements.formula(question.scene.network, statement)
        return f'<span style="float:right;margin:-4px">{markup.button("Why?", ask)}</span>{formula}'

    details = "".join(markup.spot(str(i), entry(each)) for i, each in enumerate(shown))
    spots = {str(i): Spot(each.x + each.y + each.given) for i, each in enumerate(shown)}
    drawing = Drawing.of(question.scene, spots=spots, hint="Point at a statement to light it.")
    more = question.more_button() if len(found) > most else ""
    return View(drawing, markup.callout(words), details + more)
