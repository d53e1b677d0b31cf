"""The Search tool: the verdict by the Bayes ball, step by step, or by the moral graph."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from board.shared import solutions
from board.shared.decisions.notice import how_fixed
from board.shared.separation.question import CONNECTED, SEPARATED, SeparationQuery
from board.view import (
    Blocks,
    Diagram,
    Drawing,
    EdgeMark,
    NodeMark,
    Scrolling,
    View,
    markup,
    op,
    text,
)
from board.view.diagrams import Link, Vertex, as_on_canvas
from board.workspace import Workspace, choices, clamped
from engine import InvalidQuery
from engine.independence import BallSearch, MoralGraph, Visit, bayes_ball, moral_graph

from .sets import chooser, waiting

_LOGGED_VISITS = 40


def view(workspace: Workspace) -> View:
    question = SeparationQuery.of(workspace.situation)
    settings, labels = question.settings, {"ball": "Bayes ball", "moral": "Moral graph"}
    methods = markup.row(*choices(settings, "search", labels, settings.search))
    by_ball = settings.search == "ball"
    if not (question.x if by_ball else question.complete):
        return waiting(question, methods)
    found = _ball(question) if by_ball else _moral(question)
    return View(found.drawings, methods, chooser(question), found.blocks)


def ball(question: SeparationQuery) -> BallSearch:
    """The search, as far as its first visit to Y."""
    search = bayes_ball(question.graph, question.x, question.z, soft=question.soft)
    hits = (i + 1 for i, visit in enumerate(search.visits) if visit.node in question.y)
    return replace(search, visits=search.visits[: next(hits, None)])


def checksum(question: SeparationQuery) -> int:
    """It changes with all that the search depends on, and so not with a name or a table."""
    place = {name: index for index, name in enumerate(question.graph.nodes)}
    sets = [
        sorted(map(place.__getitem__, names)) for names in (*question.sets.values(), question.soft)
    ]
    edges = sorted((place[parent], place[child]) for parent, child in question.graph.edges)
    return zlib.crc32(repr((sets, edges)).encode())


def step_reached(question: SeparationQuery, last: int) -> int:
    """The step on show. A new question starts again, on whichever page it was changed."""
    settings = question.settings
    same = settings.searched in (None, checksum(question))
    return clamped(settings.step, last) if same else 0


def _ball(question: SeparationQuery) -> View:
    search = ball(question)
    last = len(search.visits)
    step = step_reached(question, last)
    done = search.visits[:step]
    words = _visit(question, done[-1]) if done else _marking(question, search)
    earlier = list(enumerate(done[:-1], 1))[: -_LOGGED_VISITS - 1 : -1]
    log = "".join(
        markup.aside(f"{number}. {_arrival(question, visit)}") for number, visit in earlier
    )
    return View(
        _ball_drawing(question, search, done),
        markup.stepper(op("roll"), step, last, markup.aside(f"Step {step} of {last}")),
        markup.callout(words),
        _outcome(question, search) if step == last else "",
        log and Scrolling(log),
        solutions.buttons("ball_solution"),
    )


def _ball_drawing(question: SeparationQuery, search: BallSearch, done: Sequence[Visit]) -> Drawing:
    marks = dict.fromkeys(search.marked, NodeMark("marked", "marked"))
    arrows: dict[str, str] = {}
    for visit in done:
        arrows[visit.node] = arrows.get(visit.node, "") + ("↓" if visit.from_parent else "↑")
        badge = marks.get(visit.node, NodeMark()).badge
        here = "● " * (visit is done[-1])
        marks[visit.node] = NodeMark("active", badge, here + arrows[visit.node])
    unreached = [
        name for name in search.marked if name not in arrows and not question.role_of(name)
    ]
    return question.drawing(
        marks,
        edges={visit.edge: EdgeMark("active") for visit in done if visit.edge},
        legend=[("marked", "marked, not reached")] * bool(unreached)
        + [("active", "reached ↓ from a parent, ↑ from a child")],
    )


def solution(question: SeparationQuery) -> solutions.Document:
    if not question.x:
        raise InvalidQuery("Choose X first, so that the ball has somewhere to start.")
    search = ball(question)
    solutions.require_short(len(search.visits))
    sets = (
        f"{role.upper()}: {text.listing(map(question.name, names), len(names)) or 'nothing'}."
        for role, names in question.sets.items()
    )
    start, end = (_ball_drawing(question, search, done) for done in ((), search.visits))
    visits = (f"{i}. {_visit(question, visit)}" for i, visit in enumerate(search.visits, 1))
    sections = [
        solutions.section("The question", " ".join(sets), how_fixed(question.situation)),
        solutions.section("Marking", _marking(question, search), start),
        solutions.section("Rolling the ball", visits),
        solutions.section("The answer", _outcome(question, search), end),
    ]
    return solutions.Document("Bayes ball", question.scene.title, sections)


def _marking(question: SeparationQuery, search: BallSearch) -> str:
    if not search.marked:
        return "First mark Z and its ancestors. Z is empty, so every collider will stop the ball."
    start = "what is observed" if not any(map(question.is_set, question.z)) else "what is known"
    return (
        f"First mark {start} and its ancestors: {question.names(search.marked)}. "
        "Only at these can the ball turn at a collider."
    )


def _arrival(question: SeparationQuery, visit: Visit) -> str:
    name = question.name(visit.node)
    if visit.sender is None:
        return f"The ball starts at {name}, as if it came up from a child."
    way = "down to {} from its parent" if visit.from_parent else "up to {} from its child"
    return f"The ball comes {way.format(name)} {question.name(visit.sender)}."


def _visit(question: SeparationQuery, visit: Visit) -> str:
    name = question.name(visit.node)
    if visit.node in question.y:
        rule = f"{name} is in Y, so the search ends."
    elif not visit.to_children:
        fate = "bounces back to its parents" if visit.to_parents else "stops"
        rule = f"{name} is {question.how_known(visit.node)}, so the ball {fate}."
    elif not visit.from_parent:
        rule = f"{name} is not in Z, so the ball goes on to any parents and children."
    elif visit.to_parents:
        rule = f"{name} is marked but not in Z, so the ball goes on down and also turns up."
    else:
        rule = f"{name} is not marked, so the ball can only go on down."
    return f"{_arrival(question, visit)} {rule}"


def _outcome(question: SeparationQuery, search: BallSearch) -> str:
    given = question.given_phrase()
    if not question.y:
        missed = question.names(search.separated) or "nothing"
        words = f"The search is over. X is d-separated from {missed}{given}."
        return markup.callout(words, "blocked")
    if search.visits[-1].node in question.y:
        return markup.callout(f"{question.pair()} are {CONNECTED}{given}.", "active")
    words = f"Nothing new can be reached, so {question.pair()} are {SEPARATED}{given}."
    return markup.callout(words, "blocked")


def _moral(question: SeparationQuery) -> View:
    moral = moral_graph(question.graph, question.x, question.y, question.z, soft=question.soft)
    kept = set(moral.nodes)
    edges = {edge: EdgeMark(faded=True) for edge in question.graph.edges if edge[1] not in kept}
    drawing = question.drawing(
        {name: NodeMark(faded=True) for name in question.graph if name not in kept},
        edges=edges | dict.fromkeys(moral.marriages, EdgeMark("marked", "none", dashed=True)),
        legend=[("marked", "parents joined")] if moral.marriages else [],
    )
    given = question.given_phrase()
    if moral.path:
        path = " – ".join(map(question.name, moral.path[:8])) + " …" * (len(moral.path) > 8)
        verdict = markup.callout(f"The path {path} avoids Z: {CONNECTED}{given}.", "active")
    else:
        words = f"No path is left between {question.pair()}: {SEPARATED}{given}."
        verdict = markup.callout(words, "blocked")
    starts = "X, Y, Z" + ", the nodes with soft findings" * bool(question.soft)
    recipe = markup.aside(
        f"Keep {starts} and their ancestors ({text.plural(len(kept), 'node')}), join parents that "
        f"share a child ({text.plural(len(moral.marriages), 'new link')}), drop the arrows, and "
        "delete Z."
    )
    return View(drawing, recipe, verdict, _moral_diagram(question, moral))


def _moral_diagram(question: SeparationQuery, moral: MoralGraph) -> Blocks:
    steps = set(map(frozenset, zip(moral.path, moral.path[1:], strict=False)))
    deleted, married = set(question.z), set(moral.marriages)
    vertices = {
        name: Vertex(question.title(name), question.tone(name), name in deleted)
        for name in moral.nodes
    }
    links = [
        Link(
            ends,
            "active" if frozenset(ends) in steps else "marked" if ends in married else None,
            dashed=ends in married,
            faded=not deleted.isdisjoint(ends),
        )
        for ends in moral.edges + moral.marriages
    ]
    places = as_on_canvas(question.scene.positions, (each.label for each in vertices.values()))
    yield Diagram(vertices, links, places, height=290)
