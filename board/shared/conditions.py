"""What stands behind the bar in P(… | …): findings, and the variables that are set."""

from collections.abc import Iterable

from board.view import text
from board.workspace import Situation
from engine.model.evidence import describe

_MOST_NAMED = 2


def fact(situation: Situation, name: str, state: str) -> str:
    """`Rain = yes`, or `do(Rain = yes)` if it is set."""
    words = describe(situation.network[name], state)
    return f"do({words})" if name in situation.scene.interventions else words


def in_full(situation: Situation) -> str:
    """Each finding and intervention, or how many there are."""
    net, evidence = situation.network, situation.evidence
    forced = _interventions(situation)
    findings = [describe(net[name], finding) for name, finding in evidence.items()]
    if len(findings) > 1 and len(findings) + len(forced) > _MOST_NAMED:
        findings = [text.plural(len(findings), "finding")]
    return _given([*findings, *forced])


def in_short(situation: Situation) -> str:
    """With e for all the findings."""
    return _given(["e"] * bool(situation.evidence) + _interventions(situation))


def of_the_evidence(situation: Situation) -> str:
    """P(e), or P(e | do(X = x))."""
    return f"P(e{_given(_interventions(situation))})"


def _interventions(situation: Situation) -> list[str]:
    forced = situation.scene.interventions
    if len(forced) > _MOST_NAMED:
        return [text.plural(len(forced), "intervention")]
    return [fact(situation, name, state) for name, state in forced.items()]


def _given(conditions: Iterable[str]) -> str:
    listed = ", ".join(conditions)
    return f" | {listed}" if listed else ""
