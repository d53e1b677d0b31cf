"""A set proposed for adjustment: why it works or fails, in words and on the canvas."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from board.shared.separation.question import SeparationQuery
from board.shared.separation.trail_marks import trail_marks
from board.shared.separation.trail_words import trail_entry, trail_path
from board.view import EdgeMark, NodeMark, Tone, markup, text
from board.workspace import set_op
from engine.causal.adjustment import Adjustment

from .analysis import MAX_SETS
from .question import EffectQuery

ADJUSTED = NodeMark("observed", "Z", "adjusted for")


class _BackDoors(SeparationQuery):
    """On this page a node is observed unless it is hidden, so Z needs another word."""

    IN_Z = "adjusted for"

    def tone(self, node: str) -> Tone | None:
        return "intervened" if node in self.x else super().tone(node)


def judged(question: EffectQuery, proposal: Sequence[str]) -> Adjustment:
    return question.analysis.adjustment(question.outcomes, question.causes, tuple(proposal))


def _back_doors(question: EffectQuery, found: Adjustment) -> _BackDoors:
    query = found.query
    return _BackDoors(question.study.situation, query.graph, query.x, query.y, query.given)


def marks(found: Adjustment) -> dict[str, Any]:
    """Fields of the Drawing."""
    fields = trail_marks(found.trails, open_word="open")
    nodes = fields["nodes"]
    for name in found.query.given:
        nodes[name] = NodeMark("observed", "Z", nodes.get(name, ADJUSTED).note)
    nodes |= dict.fromkeys(found.hidden, NodeMark("error", "Z", "cannot be measured"))
    for name, path in found.descendants.items():
        tone: Tone = "error" if name in found.forbidden else "observed"
        nodes[name] = NodeMark(tone, "Z", "an effect of the cause")
        if name in found.forbidden:
            fields["edges"] |= dict.fromkeys(pairwise(path), EdgeMark("error"))
    fields["legend"] += [("error", "from the cause into Z")] * bool(found.forbidden)
    return fields


def verdict(question: EffectQuery, found: Adjustment) -> str:
    study, witness = question.study, found.trails.witness
    adjusting = f"Adjusting for {study.names(found.proposed, 'observed') or 'nothing'}"
    ends = f"from {question.cause_names} to {question.outcome_name}"
    if found.hidden:
        verb, them = ("is", "it") if len(found.hidden) == 1 else ("are", "them")
        words = f"{study.names(found.hidden, 'error')} {verb} hidden, so no data can be split by"
        return markup.callout(f"{adjusting} is not possible: {words} {them}.", "error")
    if found.descendants:
        name = next(iter(found.forbidden or found.descendants))
        cause = study.names(found.descendants[name][:1], "intervened")
        descends = f"{study.names([name], 'observed')} is a descendant of {cause}"
        if found.forbidden:
            words = (
                f"{adjusting} fails: {descends}, at or below a node on a directed path {ends}. "
                "Holding it fixed distorts the very effect that is asked for."
            )
            return markup.callout(words, "error")
        rule = f"{descends}, which the back-door criterion does not allow"
        if not witness:
            words = f"{rule}. Here it does no harm: it is off the directed paths {ends}, and every"
            return markup.callout(f"{adjusting} works. {words} other trail is blocked.", "active")
        path = trail_path(_back_doors(question, found), witness)
        return markup.callout(f"{adjusting} fails: {rule}, and the trail {path} is open.", "error")
    if witness:
        path = trail_path(_back_doors(question, found), witness)
        words = f"{adjusting} fails: it leaves the back-door trail {path} open."
        return markup.callout(words, "error")
    reason = f"it blocks every back-door trail {ends}, and holds no descendant of a cause"
    if not found.trails.trails:
        reason = f"no back-door trail leads {ends}"
    return markup.callout(f"{adjusting} works: {reason}.", "active")


def trails(question: EffectQuery, found: Adjustment) -> Iterator[str]:
    why, doors = found.trails, _back_doors(question, found)
    if found.hidden and why.shown:
        yield markup.aside("Without what is hidden, the trails stand as follows.")
    for position, trail in enumerate(why.shown):
        yield markup.spot(str(position), trail_entry(doors, trail, open_word="Open"))
    if not why.all_listed:
        yield markup.aside("Only the shortest trails are listed. The verdict covers them all.")


def minimal_sets(question: EffectQuery) -> list[tuple[str, ...]]:
    """Smallest first, and one more than are listed if there are more."""
    found = question.analysis.back_door_sets(question.outcomes, question.causes)
    return sorted(found, key=len)


def count_words(sets: Sequence[tuple[str, ...]]) -> str:
    if len(sets) > MAX_SETS:
        return f"{MAX_SETS} of the minimal back-door sets; the Python API gives them all:"
    if not sets:
        return "No observed set meets the back-door criterion."
    return f"{text.plural(len(sets), 'minimal back-door set')}:"


def set_label(question: EffectQuery, names: Sequence[str]) -> str:
    return f"{{{', '.join(map(question.study.title, names))}}}" if names else "The empty set"


def set_button(question: EffectQuery, names: Sequence[str]) -> str:
    proposal = question.proposal
    return markup.button(
        set_label(question, names),
        set_op(question.study.settings, proposal=list(names)),
        pressed=proposal is not None and set(names) == set(proposal),
        tone="observed",
        tip="See why this set works",
    )
