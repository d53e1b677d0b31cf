"""The sentences about a comparison."""

from collections.abc import Sequence

from board.shared import conditions
from board.shared.beliefs import problem_note
from board.view import markup, text
from board.view.numerals import count
from board.workspace import Situation
from engine import TooLarge

from .controls import LOOKS
from .question import Estimand
from .runs import Run


def verdict(question: Estimand, runs: Sequence[Run]) -> str:
    """What is wrong with a run, if anything; otherwise the value that is being estimated."""
    empty = [LOOKS[run.method].label for run in runs if run.done and run.answer is None]
    stuck = [LOOKS[r.method].label for r in runs if r.answer is not None and r.answer.stuck]
    faults = [f"{text.listing(empty)} kept no sample."] * bool(empty)
    faults += [f"{text.listing(stuck)} chains are stuck."] * bool(stuck)
    if (
        stuck
        and not question.situation.network.continuous
        and all(run.method != "gibbs" for run in runs)
    ):
        faults.append("Try Blocked Gibbs.")
    if faults:
        return markup.callout(" ".join(faults), "error")
    given = markup.escape(conditions.in_short(question.situation))
    asked = question.symbol(given)
    if question.situation.working:
        return markup.callout(f"{asked} has not yet been worked out exactly.")
    if question.exact is None:
        return markup.callout(f"{asked} is too costly to work out exactly.")
    return markup.callout(f"{asked} = {markup.escape(question.written(question.exact))}")


def refusals(runs: Sequence[Run]) -> str:
    """Why any sampler cannot run on this question."""
    refused: dict[str, list[str]] = {}
    for run in runs:
        if run.refusal:
            refused.setdefault(run.refusal, []).append(markup.name(LOOKS[run.method].label))
    return "".join(
        markup.note(f"{text.listing(labels)}: {markup.escape(why)}")
        for why, labels in refused.items()
    )


def obstacle(situation: Situation) -> str:
    """What is wrong with the question. Being too large for exact inference is no fault here."""
    return "" if isinstance(situation.problem, TooLarge) else problem_note(situation)


def no_chain(runs: Sequence[Run]) -> str:
    """Which of the Markov chain methods run no chain on this question, and why."""
    labels = [LOOKS[run.method].label for run in runs if run.chainless]
    if not labels:
        return ""
    subject = f"{text.listing(labels)} {'runs' if len(labels) == 1 else 'run'} no chain here"
    if any(run.one_block for run in runs):
        return f"{subject}: its one block gives exact, independent samples."
    return f"{subject}: no finding lies below an unknown variable."


def caption(question: Estimand, runs: Sequence[Run], usual: str, always: str = "") -> str:
    """The line under the charts. `usual` gives way if a sampler is unfinished or runs no chain."""
    if not runs:
        return markup.aside("Choose a sampler above.")
    if not all(run.done for run in runs):
        drawn, wanted = sum(run.drawn for run in runs), sum(run.requested for run in runs)
        return markup.aside(f"{count(drawn)} of {text.plural(wanted, 'sample')}")
    if question.situation.set_aside and not any(run.one_block for run in runs):
        return ""  # The note about the finding needs the room.
    words = no_chain(runs)
    return markup.note(f"{always}{words}") if words else markup.aside(f"{always}{usual}")
