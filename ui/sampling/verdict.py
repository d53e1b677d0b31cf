"""The sentences about a comparison."""

from collections.abc import Sequence

from .. import conditions, markup, text
from .controls import LOOKS
from .figures import chance
from .question import Question
from .runs import Run


def verdict(question: Question, runs: Sequence[Run]) -> str:
    """What is wrong with a run, if anything; otherwise the value that is being estimated."""
    empty = [LOOKS[run.method].label for run in runs if run.done and run.answer is None]
    stuck = [LOOKS[r.method].label for r in runs if r.answer is not None and r.answer.stuck]
    faults = [f"{text.listing(empty)} kept no sample."] * bool(empty)
    faults += [f"{text.listing(stuck)} chains are stuck."] * bool(stuck)
    if faults:
        return markup.callout(" ".join(faults), "error")
    given = markup.escape(conditions.in_short(question.situation))
    asked = f"P({markup.name(question.event, 'target')}{given})"
    if question.exact is None:
        return markup.callout(f"{asked} is too costly to work out exactly.")
    return markup.callout(f"{asked} = {markup.escape(chance(question.exact))}")


def no_chain(runs: Sequence[Run]) -> str:
    """Which of the Markov chain methods run no chain on this question, and why."""
    answers = {run.method: run.answer for run in runs if run.chainless and run.answer is not None}
    if not answers:
        return ""
    names = text.listing(LOOKS[method].label for method in answers)
    subject = f"{names} {'runs' if len(answers) == 1 else 'run'} no chain here"
    if any(answer.relevant for answer in answers.values()):
        return f"{subject}: its one block is drawn exactly, so the samples are independent."
    return f"{subject}: no finding lies below an unknown, so each is drawn from its table."


def caption(runs: Sequence[Run], usual: str) -> str:
    """The line under the charts. A sampler that is not what its name suggests comes first."""
    words = no_chain(runs)
    return markup.note(words) if words else markup.aside(usual)
