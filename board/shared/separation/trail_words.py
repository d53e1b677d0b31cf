"""Why X and Y are d-separated or not, in sentences of HTML."""

from board.view import markup, numerals
from board.view.notation import PLAIN
from engine.independence import Explanation, Junction, Trail, d_separated

from .question import CONNECTED, SEPARATED, SeparationQuery

_MAX_NODES_SHOWN = 30


def verdict_words(question: SeparationQuery, why: Explanation) -> str:
    """The verdict and its reason, as HTML."""
    pair, given = question.pair(), question.given_phrase()
    if why.witness and (constant := constant_words(question)):
        return f"{pair} are {CONNECTED}{given}, yet they are independent. {constant}"
    if why.witness:
        reason = _why_open(question, why, why.witness)
        return f"{pair} are {CONNECTED}{given}, so they may be dependent. {reason}"
    reason = _why_blocked(question, why)
    return f"{pair} are {SEPARATED}{given}, so they are independent. {reason}"


def constant_words(question: SeparationQuery) -> str:
    """Why d-connected sets are independent for any tables, if interventions make them so."""
    forced = [name for name in question.scene.interventions if name not in question.z]
    if not forced:
        return ""
    varying = question.graph.with_edges(e for e in question.graph.edges if e[0] not in forced)
    if not d_separated(varying, question.x, question.y, question.z, soft=question.soft):
        return ""
    return (
        f"Every active trail meets a node that do() makes a constant ({question.names(forced)}), "
        "so this holds for any tables."
    )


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
        return f"{junction_words(question, at)}, so {trail} is open."
    inner = question.names(at.node for at in witness.junctions)
    return f"The trail through {inner} has no collider and no node of Z, so it is open."


def _why_blocked(question: SeparationQuery, why: Explanation) -> str:
    blockers = [trail.blockers[0] for trail in why.trails]
    if not blockers:
        return "No trail joins them."
    first = junction_words(question, blockers[0])
    if not why.all_listed:
        return f"Every trail is blocked; the shortest, because {first}."
    if len(why.trails) == 1:
        return f"{first}, so the trail is blocked."
    known = dict.fromkeys(at.node for at in blockers if at.shape != "collider")
    seen = [name for name in known if not question.is_set(name)]
    unseen = dict.fromkeys(at.node for at in blockers if at.shape == "collider")
    places = [f"the observed {question.names(seen)}"] if seen else []
    if forced := [name for name in known if question.is_set(name)]:
        places.append(PLAIN.intervention([question.names(forced)]))
    if unseen:
        places.append(f"the unobserved collider{'s' * (len(unseen) > 1)} {question.names(unseen)}")
    return f"Every trail is blocked, at {' or at '.join(places)}."


def junction_words(question: SeparationQuery, at: Junction) -> str:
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
        return f"{'neither it nor a descendant is' if below else 'is not'} {question.IN_Z}"
    finding = f"is {question.IN_Z}" if at.reason == "descendant observed" else "has a soft finding"
    if len(at.descent) == 1:
        return finding
    return f"its descendant {question.name(at.descent[-1])} {finding}"


def trail_path(question: SeparationQuery, trail: Trail) -> str:
    """Such as A ← B → C."""
    steps = [question.name(trail.nodes[0])]
    for node, (_, child) in zip(trail.nodes[1:], trail.edges, strict=True):
        steps.append(f"{'→' if node == child else '←'}&nbsp;{question.name(node)}")
    if len(steps) > _MAX_NODES_SHOWN:
        steps[3:-3] = [f"… {numerals.count(len(steps) - 6)} more …"]
    return " ".join(steps)


def trail_entry(question: SeparationQuery, trail: Trail, open_word: str = "Active") -> str:
    """A trail, and what happens at each node on it."""
    shown = trail.blockers[:3] if len(trail.nodes) > _MAX_NODES_SHOWN else trail.junctions
    state = (
        markup.name(f"{open_word}:", "active")
        if trail.active
        else markup.name("Blocked:", "blocked")
    )
    lines = (
        f"{'✓' if at.passes else '✕'} {junction_words(question, at)}: "
        + ("passes" if at.passes else "<b>blocks</b>")
        for at in shown
    )
    heading = markup.paragraph(f"{state} {trail_path(question, trail)}")
    return heading + markup.note("<br>".join(lines))
