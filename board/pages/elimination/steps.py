"""The Steps tool: the sum, the sums moved inward, each elimination, and normalising."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import streamlit as st

from board.shared import conditions
from board.view import Drawing, NodeMark, Tone, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace
from engine import EngineError
from engine.inference.elimination import EliminationPlan, LogFactor, flat_enumeration
from engine.inference.elimination.problem import Reason

from . import formulas, tables
from .controls import order_words
from .drawing import numbered, query_drawing
from .formulas import Notation
from .question import EliminationQuery
from .stages import FIRST_STEP, last_stage, stage_of

_WHY: dict[Reason, tuple[str, str]] = {
    "barren": (
        "is barren: it is no ancestor of the query or the evidence, so its table sums to 1.",
        "are barren: no ancestors of the query or the evidence, so their tables sum to 1.",
    ),
    "separated": (
        "is d-separated from the query, so it gives only a constant, which normalising cancels.",
        "are d-separated from the query, so they give only a constant, which normalising cancels.",
    ),
}
_LEGEND: list[tuple[Tone, str]] = [
    ("active", "being summed out"),
    ("marked", "in the new factor"),
    ("blocked", "gone"),
]


@dataclass(frozen=True)
class Stage:
    sentence: str
    formula: str | None
    details: str


def drawing(situation: Situation, question: EliminationQuery) -> Drawing:
    plan, index = question.order.plan, stage_of(situation.scene, question) - FIRST_STEP
    marks = numbered(plan.order, index) if plan and index >= -1 else {}
    if not plan or not 0 <= index < len(plan.steps):
        return query_drawing(situation, question, marks)
    step = plan.steps[index]
    for name in step.scope:
        marks[name] = NodeMark("marked", marks[name].badge if name in marks else "query")
    marks[step.variable] = NodeMark("active", "Σ")
    return query_drawing(situation, question, marks, legend=_LEGEND)


def panel(workspace: Workspace, situation: Situation, question: EliminationQuery, top: str) -> None:
    stage, last = stage_of(situation.scene, question), last_stage(question)
    try:
        shown = described(situation, question, stage)
    except EngineError as error:
        shown = Stage(escape(str(error)), None, "")
    if FIRST_STEP <= stage < last:
        top = ""  # The tables need the room.
    st.html(_stepper(stage, last) + top + markup.callout(shown.sentence))
    if shown.formula:
        st.markdown(shown.formula)
    if shown.details:
        st.html(shown.details)


def described(situation: Situation, question: EliminationQuery, stage: int) -> Stage:
    plan = question.order.plan
    if stage == 0:
        return _the_sum(question)
    if plan is None:
        return Stage(escape(str(question.order.outcome)), None, "")
    if stage < FIRST_STEP:
        return _moved_inward(question, plan)
    if stage < last_stage(question):
        return _step(question, plan, stage - FIRST_STEP)
    return _normalising(situation, question, plan)


def _stepper(stage: int, last: int) -> str:
    place = markup.aside(f"{stage + 1:,} of {last + 1:,}")
    return markup.stepper(op("elimination_step"), stage, last, place)


def _names(question: EliminationQuery, names: Sequence[str]) -> str:
    return text.listing((markup.name(question.title(name)) for name in names), 5)


def _the_sum(question: EliminationQuery) -> Stage:
    problem = question.problem
    sentence = (
        "Fill in the evidence, multiply" if problem.evidence and problem.known else "Multiply"
    )
    sentence += (
        f" {text.plural(len(problem.sources), 'factor')}" if problem.summed else " the factors"
    )
    if problem.summed:
        terms = numerals.count(flat_enumeration(problem).largest)
        sentence += f" and sum out {_names(question, problem.summed)}. That is {terms} products."
    else:
        sentence += ". No variable is left to sum out."
    details = [markup.paragraph(words) for words in _interventions(question)]
    for reason, (one, several) in _WHY.items():
        if names := [name for name, why in problem.pruned.items() if why == reason]:
            why = one if len(names) == 1 else several
            details.append(markup.paragraph(f"{_names(question, names)} {why}"))
    if any(source.kind == "finding" for source in problem.sources):
        details.append(markup.aside("λ is a finding's likelihood for each state."))
    return Stage(sentence, formulas.flat_sum(question), "".join(details))


def _interventions(question: EliminationQuery) -> Iterator[str]:
    problem = question.problem
    if gone := [name for name in problem.do or () if name in problem.known]:
        verb, own = (
            ("is", "its table and incoming edges")
            if len(gone) == 1
            else ("are", "their tables and incoming edges")
        )
        yield f"{_names(question, gone)} {verb} set by do(), so {own} drop out."
    if asked := [name for name in problem.do or () if name in problem.query]:
        names = _names(question, asked)
        yield f"do() replaces the table of {names} by 1[…], which is 0 in every other state."


def _moved_inward(question: EliminationQuery, plan: EliminationPlan) -> Stage:
    sentence = "There is no sum to move."
    if plan.steps:
        sentence = (
            "Move each sum in past the factors that do not mention its variable. "
            f"The innermost goes first: {order_words(question, plan.order)}."
        )
    details = markup.paragraph(
        f"This order ({question.order.origin}) takes "
        f"{text.plural(plan.cost.operations, 'operation')}; the plain sum takes "
        f"{numerals.count(flat_enumeration(question.problem).operations)}."
    )
    return Stage(sentence, formulas.nested_sum(question, plan, 0), details)


def _step(question: EliminationQuery, plan: EliminationPlan, index: int) -> Stage:
    step, run = plan.steps[index], question.order.run
    made = Notation(question).factor(plan, len(question.problem.sources) + index)
    variable = markup.name(question.title(step.variable), "active")
    if len(step.inputs) == 1:
        sentence = f"Only one factor mentions {variable}. Sum it out"
    else:
        sentence = f"Multiply the {len(step.inputs):,} factors that mention {variable}. Sum it out"
    sentence += f" to make {markup.name(made)}."
    formula = formulas.nested_sum(question, plan, index, lit=True)
    if run:
        done = run.steps[index]
        details = _inputs(question, plan, step.inputs, done.inputs, step.variable)
        details += tables.side_by_side([tables.step_table(question, done, made.partition("(")[0])])
    else:
        details = markup.paragraph(f"The product has {numerals.count(step.entries)} entries.")
        details += _not_run(plan)
    return Stage(sentence, formula or formulas.one_step(question, plan, index), details)


def _normalising(situation: Situation, question: EliminationQuery, plan: EliminationPlan) -> Stage:
    run, formula = question.order.run, formulas.nested_sum(question, plan, len(plan.steps))
    if run is None:
        return Stage("Multiply what is left, and normalise.", formula, _not_run(plan))
    problem, total = question.problem, numerals.from_log(run.product.log_total)
    hard = all(isinstance(finding, str) for finding in problem.evidence.values())
    whole = problem.evidence and hard and not problem.constants
    meaning = f"{escape(conditions.of_the_evidence(situation))} = " if whole else ""
    sentence = f"Multiply what is left, and divide by its total, {meaning}{total}."
    if len(problem.query) == 1:
        node = question.net[problem.query[0]]
        state = text.usual_state(node.states)
        share = numerals.percents(run.vector(node.name).tolist())[node.index(state)]
        answer = markup.name(f"{node.title} = {state}", "target")
        sentence += f" {answer} has probability {markup.name(share)}."
    details = _inputs(question, plan, plan.left, run.left, None) if len(run.left) > 1 else ""
    return Stage(
        sentence, formula, details + tables.side_by_side([tables.answer_table(question, run)])
    )


def _inputs(
    question: EliminationQuery,
    plan: EliminationPlan,
    numbers: Sequence[int],
    factors: Sequence[LogFactor],
    across: str | None,
) -> str:
    write, most = Notation(question), tables.MOST_TABLES
    shown = [
        tables.factor_table(question, write.factor(plan, number), factor, across)
        for number, factor in zip(numbers[:most], factors, strict=False)
    ]
    if len(numbers) > most:
        shown.append(markup.paragraph(f"and {len(numbers) - most:,} more"))
    return tables.side_by_side(shown)


def _not_run(plan: EliminationPlan) -> str:
    return markup.paragraph(
        f"This order takes {text.plural(plan.cost.operations, 'operation')}, "
        "so it is shown without being run."
    )
