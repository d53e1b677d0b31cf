"""The Trails tool: the verdict, the trails behind it, and their marks on the canvas."""

from msgspec.structs import replace

from board.shared.separation.question import CONNECTED, SEPARATED, SeparationQuery
from board.view import EdgeMark, NodeMark, Spot, Tone, markup, text
from engine.independence import Explanation, Junction, Trail, explain
from engine.independence.explanation import LISTED_TRAILS
from engine.model.graph import Edge

from . import find
from .sets import chooser
from .view import View

_MAX_NODES_SHOWN = 30


def view(question: SeparationQuery) -> View:
    if not question.complete:
        return find.separated(question)
    most = LISTED_TRAILS * question.pages
    why = explain(
        question.graph, question.x, question.y, question.z, soft=question.soft, listed=most
    )
    listed = list(why.trails)
    if why.witness and not any(trail.active for trail in listed):
        listed.append(why.witness)
    edges = _edge_marks(why, listed)
    drawing = question.drawing(
        _node_marks(why, listed),
        edges=edges,
        spots={str(i): _spot(trail) for i, trail in enumerate(listed)},
        legend=_legend(why, edges),
    )
    entries = [markup.spot(str(i), _entry(question, trail)) for i, trail in enumerate(listed)]
    details = "".join(entries) + ("" if why.all_listed else question.more_button())
    verdict = markup.callout(verdict_words(question, why), "blocked" if why.separated else "active")
    return View(drawing, verdict + _extent(why), details, chooser(question))


def _legend(why: Explanation, edges: dict[Edge, EdgeMark]) -> list[tuple[Tone, str]]:
    words: dict[Tone, str] = {
        "active": "active; faint: undecided" if why.undecided_edges else "active",
        "blocked": "blocked" if why.all_listed else f"blocked, of the {len(why.trails)} shortest",
        "observed": "opens a collider",
    }
    used = {mark.tone for mark in edges.values()}
    return [(tone, label) for tone, label in words.items() if tone in used]


def _edge_marks(why: Explanation, listed: list[Trail]) -> dict[Edge, EdgeMark]:
    marks: dict[Edge, EdgeMark] = {}
    for trail in listed:
        if trail.active:
            marks |= dict.fromkeys(trail.descent_edges, EdgeMark("observed", dashed=True))
    for trail in listed:
        if not trail.active:
            stop = trail.blockers[0].node
            *before, last = trail.edges[: trail.nodes.index(stop)]
            marks = dict.fromkeys(before, EdgeMark("blocked")) | marks
            # An edge that also opens a collider keeps that colour.
            marks[last] = replace(marks.get(last, EdgeMark("blocked")), stop=stop)
    marks |= dict.fromkeys(sorted(why.undecided_edges), EdgeMark("active", faded=True))
    return marks | dict.fromkeys(sorted(why.active_edges), EdgeMark("active"))


def _node_marks(why: Explanation, listed: list[Trail]) -> dict[str, NodeMark]:
    marks = {name: NodeMark("blocked", note=f"{at.shape} blocks") for name, at in why.stops.items()}
    # A node can pass one trail and block another. Grey would deny the one that is lit.
    lit = marks.keys() & {name for edge in why.active_edges for name in edge}
    marks |= dict.fromkeys(lit, NodeMark(note="blocks another trail"))
    for trail in listed:
        for at in trail.junctions if trail.active else ():
            if at.shape == "collider":
                also = "; blocks another trail" if at.node in why.stops else ""
                marks[at.node] = NodeMark("active", note=f"open collider{also}")
    return marks


def _spot(trail: Trail) -> Spot:
    below = [name for junction in trail.junctions for name in junction.descent[1:]]
    return Spot([*trail.nodes, *below], [*trail.edges, *trail.descent_edges])


def verdict_words(question: SeparationQuery, why: Explanation) -> str:
    """The verdict and its reason, as HTML."""
    pair, given = question.pair(), question.given_phrase()
    if why.witness:
        reason = _why_open(question, why, why.witness)
        return f"{pair} are {CONNECTED}{given}, so they may be dependent. {reason}"
    reason = _why_blocked(question, why)
    return f"{pair} are {SEPARATED}{given}, so they are independent. {reason}"


def _why_open(question: SeparationQuery, why: Explanation, witness: Trail) -> str:
    if not witness.junctions:
        parent, child = map(question.name, witness.edges[0])
        return f"Nothing can block the edge {parent} → {child}."
    trail = "the trail" if why.all_listed and len(why.trails) == 1 else "a trail"
    colliders = [at for at in witness.junctions if at.shape == "collider"]
    if len(colliders) > 1:
        names = question.names(at.node for at in colliders)
        return f"Findings at or below the colliders {names} open {trail}."
    if colliders or len(witness.junctions) == 1:
        at = (colliders or witness.junctions)[0]
        return f"{_sentence(question, at)}, so {trail} is open."
    inner = question.names(at.node for at in witness.junctions)
    return f"The trail through {inner} has no collider and no node of Z, so it is open."


def _why_blocked(question: SeparationQuery, why: Explanation) -> str:
    blockers = [trail.blockers[0] for trail in why.trails]
    if not blockers:
        return "No trail joins them."
    first = _sentence(question, blockers[0])
    if not why.all_listed:
        return f"Every trail is blocked; the shortest, because {first}."
    if len(why.trails) == 1:
        return f"{first}, so the trail is blocked."
    known = dict.fromkeys(at.node for at in blockers if at.shape != "collider")
    seen = [name for name in known if not question.is_set(name)]
    unseen = dict.fromkeys(at.node for at in blockers if at.shape == "collider")
    places = [f"the observed {question.names(seen)}"] if seen else []
    if forced := [name for name in known if question.is_set(name)]:
        places.append(f"do({question.names(forced)})")
    if unseen:
        places.append(f"the unobserved collider{'s' * (len(unseen) > 1)} {question.names(unseen)}")
    return f"Every trail is blocked, at {' or at '.join(places)}."


def _sentence(question: SeparationQuery, at: Junction) -> str:
    shape = "in a chain" if at.shape == "chain" else f"a {at.shape}"
    return f"{question.name(at.node)} is {shape} and {_reason(question, at)}"


def _reason(question: SeparationQuery, at: Junction) -> str:
    if at.reason == "observed":
        return f"is {question.how_known(at.node)}"
    if at.reason == "unobserved" and question.is_set(at.node):
        return "is set by do() but left out of Z"
    if at.reason == "unobserved" and at.node in question.soft:
        return "has only a soft finding"
    if at.reason == "unobserved":
        below = at.shape == "collider" and question.graph.children_of[at.node]
        return "neither it nor a descendant is observed" if below else "is not observed"
    finding = "is observed" if at.reason == "descendant observed" else "has a soft finding"
    if len(at.descent) == 1:
        return finding
    return f"its descendant {question.name(at.descent[-1])} {finding}"


def _extent(why: Explanation) -> str:
    """How much of the whole the list and the canvas show."""
    if not why.trails:
        return ""
    if why.all_listed:
        words = f"{text.plural(len(why.trails), 'trail')}. Point at one to light it."
    else:
        words = f"Only the {len(why.trails)} shortest trails are listed, and shown where they stop."
        if why.witness and not any(trail.active for trail in why.trails):
            words += " The shortest active one follows them."
    if why.undecided_edges:
        words += " Trails are too many to tell whether the faint edges lie on an active one."
    return markup.aside(words)


def _entry(question: SeparationQuery, trail: Trail) -> str:
    steps = [question.name(trail.nodes[0])]
    for node, (_, child) in zip(trail.nodes[1:], trail.edges, strict=True):
        steps.append(f"{'→' if node == child else '←'}&nbsp;{question.name(node)}")
    shown = trail.junctions
    if len(steps) > _MAX_NODES_SHOWN:
        steps[3:-3] = [f"… {len(steps) - 6:,} more …"]
        shown = trail.blockers[:3]
    state = markup.name("Active:", "active") if trail.active else markup.name("Blocked:", "blocked")
    lines = (
        f"{'✓' if at.passes else '✕'} {_sentence(question, at)}: "
        + ("passes" if at.passes else "<b>blocks</b>")
        for at in shown
    )
    return markup.paragraph(f"{state} {' '.join(steps)}") + markup.note("<br>".join(lines))
