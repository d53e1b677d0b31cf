"""Questions about the graph alone: separation, Markov blankets and equivalence."""

from collections.abc import Iterable

import msgspec

from board.shared.separation import statements
from board.shared.separation.blanket import blanket_drawing, blanket_words
from board.shared.separation.question import SeparationQuery
from board.shared.separation.trail_marks import trails_drawing
from board.shared.separation.trail_words import verdict_words
from board.view import Drawing, EdgeMark, NodeMark, Tone, text
from board.workspace import Situation
from engine import Graph
from engine.independence import difference, explain, unshielded_colliders
from engine.model.graph import Edge
from engine.practice import NO_SET, Answer, Blanket, Equivalence, Separation, Separator

from .stage import Posed, Solved, Stage

_YES_NO = {"yes": "Yes", "no": "No"}


def _sets(stage: Stage, x: str, y: str, given: tuple[str, ...] = ()) -> SeparationQuery:
    return SeparationQuery(Situation(stage.scene), stage.scene.network.graph, (x,), (y,), given)


def trail_view(stage: Stage, x: str, y: str, given: tuple[str, ...]) -> tuple[Drawing, str]:
    """The marks and the verdict that the Independence page would give."""
    sets = _sets(stage, x, y, given)
    why = explain(sets.graph, x, y, given)
    drawing = trails_drawing(sets, why)
    if lit := {edge: mark for edge, mark in drawing.edges.items() if mark.tone != "blocked"}:
        # One active trail settles it, and where the others stop would only distract.
        opened = {name: mark for name, mark in drawing.nodes.items() if "open" in mark.note}
        nodes = dict(sets.drawing().nodes) | opened
        legend = [entry for entry in drawing.legend if entry[0] != "blocked"]
        drawing = msgspec.structs.replace(drawing, nodes=nodes, edges=lit, legend=legend)
    return drawing, verdict_words(sets, why)


def pose_separation(question: Separation, stage: Stage) -> Posed:
    sets = _sets(stage, question.x, question.y, question.given)
    given = sets.given_phrase() or " when nothing is observed"
    prompt = f"Is {sets.name(question.x)} d-separated from {sets.name(question.y)}{given}?"
    return Posed(prompt, (sets.drawing(),), choices=_YES_NO)


def solve_separation(question: Separation, stage: Stage, answer: Answer | None) -> Solved:
    drawing, reason = trail_view(stage, question.x, question.y, question.given)
    return Solved(f"The answer is {question.solution}.", reason, (drawing,))


def pose_separator(question: Separator, stage: Stage) -> Posed:
    sets = _sets(stage, question.x, question.y)
    prompt = (
        f"Find a set that d-separates {sets.name(question.x)} from {sets.name(question.y)}. "
        "It may be empty, or there may be none."
    )
    return Posed(prompt, (sets.drawing(),), "", {NO_SET: "No set does"}, question.choices)


def solve_separator(question: Separator, stage: Stage, answer: Answer | None) -> Solved:
    """A clicked set is shown at work, whether or not it separates."""
    solution = question.solution
    shown = next(each for each in (answer, solution, ()) if isinstance(each, tuple))
    drawing, reason = trail_view(stage, question.x, question.y, shown)
    if not isinstance(solution, tuple):
        words = "No set separates them."
        if "Nothing can block" not in reason:
            reason += " Any set of nodes that can be observed leaves some trail open."
    elif answer is not None and question.is_right(answer):
        words = ""
    else:
        words = f"One answer is {stage.set(solution, 'observed')}."
        reason += " Any other set that blocks every trail is right too." * (answer is None)
    return Solved(words, reason, (drawing,))


def pose_blanket(question: Blanket, stage: Stage) -> Posed:
    prompt = f"Which nodes form the Markov blanket of {stage.name(question.node, 'x')}?"
    drawing = stage.drawing({question.node: NodeMark("x", "X")})
    return Posed(prompt, (drawing,), clickable=question.choices)


def solve_blanket(question: Blanket, stage: Stage, answer: Answer | None) -> Solved:
    sets = SeparationQuery(Situation(stage.scene), stage.scene.network.graph, (), ())
    drawing = blanket_drawing(sets, question.node)
    marks, faults = stage.mistakes(drawing.nodes, question.solution, answer)
    drawing = msgspec.structs.replace(drawing, nodes=marks)
    return Solved(blanket_words(sets, question.node), faults, (drawing,))


def pose_equivalence(question: Equivalence, stage: Stage) -> Posed:
    prompt = "Are these two graphs equivalent: do they assert the same independences?"
    graphs = zip(_graphs(question), ("Left", "Right"), strict=True)
    drawings = tuple(stage.drawing(graph=graph, title=side) for graph, side in graphs)
    return Posed(prompt, drawings, choices=_YES_NO)


def _graphs(question: Equivalence) -> list[Graph]:
    """Hidden nodes count as any others here, so they are drawn so."""
    return [Graph(graph.nodes, graph.edges) for graph in (question.network.graph, question.other)]


def solve_equivalence(question: Equivalence, stage: Stage, answer: Answer | None) -> Solved:
    drawings = list(pose_equivalence(question, stage).drawings)
    found = difference(*_graphs(question))
    if found is None:
        colliders = list(unshielded_colliders(question.other))
        edges = [(parent, b) for a, b, c in colliders for parent in (a, c)]
        middles = [b for _, b, _ in colliders]
        drawings = [_marked(drawing, "active", middles, edges) for drawing in drawings]
        listed = text.listing(
            (statements.collider(question.network, each) for each in colliders), 3
        )
        same = f"the same unshielded colliders: {listed}" if listed else "no unshielded collider"
        return Solved("They are equivalent.", f"Both have the same links and {same}.", (*drawings,))
    if found.kind == "link":
        has = 0 if found.in_first else 1
        drawings[has] = _marked(drawings[has], "error", [], [(found.nodes[0], found.nodes[1])])
    else:
        a, b, c = found.nodes
        pairs = [(a, b), (b, a), (c, b), (b, c)]
        for side in 0, 1:
            edges = [pair for pair in pairs if drawings[side].graph.has_edge(*pair)]
            drawings[side] = _marked(drawings[side], "error", [b], edges)
    why = statements.difference_words(question.network, found, "the left one", "the right one")
    return Solved("They are not equivalent.", why, (*drawings,))


def _marked(drawing: Drawing, tone: Tone, names: list[str], edges: Iterable[Edge]) -> Drawing:
    nodes = dict.fromkeys(names, NodeMark(tone))
    return msgspec.structs.replace(drawing, nodes=nodes, edges=dict.fromkeys(edges, EdgeMark(tone)))
