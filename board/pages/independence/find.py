"""The Find tool: separators, what X is separated from, blankets, and lists of independences."""

from dataclasses import replace

from board.shared.separation import statements
from board.shared.separation.blanket import ABOUT_ONE_NODE, blanket_drawing, blanket_words
from board.shared.separation.question import SeparationQuery
from board.view import Drawing, NodeMark, Spot, Unfinished, View, markup, text
from board.workspace import Workspace, choices, set_op
from engine import TooLarge
from engine.independence import Statement, bayes_ball, local_independence
from engine.independence.query import without
from engine.independence.searching import first
from engine.independence.separators import separator_search
from engine.independence.statements import independence_search, minimal_independence_search

from .sets import chooser, waiting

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


def view(workspace: Workspace) -> View:
    question = SeparationQuery.of(workspace.situation)
    settings = question.settings
    finders = {
        "separators": _separators,
        "separated": separated,
        "blanket": _blanket,
        "local": _local,
    }
    found = finders.get(settings.find, _listed)(question)
    return View(
        found.drawings, markup.row(*choices(settings, "find", _LABELS, settings.find)), found.blocks
    )


def separated(question: SeparationQuery) -> View:
    """Shade everything that X is d-separated from."""
    if not question.x:
        return waiting(question)
    apart = bayes_ball(question.graph, question.x, question.z, soft=question.soft).separated
    marks = dict.fromkeys(apart, NodeMark("marked", note="separated"))
    names = text.listing((markup.name(question.title(name), "marked") for name in apart), 8)
    words = f"{question.group(question.x)} is d-separated from {names or 'nothing'}"
    advice = "Choose Y to see the trails, or press Z = to change what is given."
    return View(
        question.drawing(marks, legend=[("marked", "separated from X")] if apart else []),
        chooser(question),
        markup.callout(f"{words}{question.given_phrase()}.", "marked"),
        "" if question.y else markup.aside(advice),
    )


def _separators(question: SeparationQuery) -> View:
    if not question.complete:
        return waiting(question)
    network, most = question.scene.network, _SEPARATORS_A_PAGE * question.pages
    # Soft findings and interventions hold whatever Z is.
    ungiven = replace(question, z=())
    search = separator_search(ungiven.query, without(network, network.utilities))
    try:
        found = ungiven.worked_out(
            ("separators", most), "Finding separators", lambda: first(search, most + 1)
        )
    except Unfinished:
        return View(question.drawing(), chooser(question))
    shown = sorted(found[:most], key=len)
    pair = question.pair() + ungiven.given_phrase()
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

    entries = (markup.spot(str(i), entry(names)) for i, names in enumerate(shown))
    spots = {str(i): Spot(question.x + question.y + names) for i, names in enumerate(shown)}
    listing = question.listing(entries, goes_on=len(found) > most)
    return View(question.drawing(spots=spots), chooser(question), markup.callout(words), listing)


def _blanket(question: SeparationQuery) -> View:
    if (node := question.situation.target) is None:
        return waiting(question)
    words = blanket_words(question, node)
    return View(blanket_drawing(question, node), markup.callout(words, "marked"))


def _local(question: SeparationQuery) -> View:
    if (node := question.situation.target) is None:
        return waiting(question)
    local = local_independence(question.graph, node)
    marks = dict.fromkeys(question.graph.nodes, NodeMark(faded=True)) | statements.marks(local)
    legend = [("observed", "parents"), ("y", "other non-descendants")]
    drawing = Drawing.of(question.scene, nodes=marks, legend=legend, **ABOUT_ONE_NODE)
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
    search = independence_search if full else minimal_independence_search
    try:
        found = question.situation.worked_out(
            (search, most), "Listing independences", lambda: first(search(question.graph), most + 1)
        )
    except TooLarge as limit:
        return View(Drawing.of(question.scene), markup.callout(markup.escape(str(limit))))
    except Unfinished:
        return View(Drawing.of(question.scene))
    shown = found[:most]
    many = f"{'more than ' * (len(found) > most)}<b>{text.plural(len(shown), 'independence')}</b>"
    kind = "counting every set Z" if full else "with nothing to spare in Z"
    nodes = "nodes that can be observed" if question.graph.hidden else "nodes"
    words = f"The graph{question.after_phrase()} asserts {many} between two {nodes}, {kind}."

    def entry(statement: Statement) -> str:
        ask = set_op(
            question.settings,
            x=statement.x,
            y=statement.y,
            z=statement.given,
            soft=(),
            tool="trails",
        )
        formula = statements.formula(question.scene.network, statement)
        return f'<span style="float:right;margin:-4px">{markup.button("Why?", ask)}</span>{formula}'

    entries = (markup.spot(str(i), entry(each)) for i, each in enumerate(shown))
    spots = {str(i): Spot(each.x + each.y + each.given) for i, each in enumerate(shown)}
    drawing = Drawing.of(question.scene, spots=spots, hint="Point at a statement to light it.")
    return View(
        drawing, markup.callout(words), question.listing(entries, goes_on=len(found) > most)
    )
