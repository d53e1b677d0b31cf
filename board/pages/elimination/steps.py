"""The Steps tool: the sum, the sums moved inward, each elimination, and normalising."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from board.shared import conditions, solutions
from board.shared.beliefs import belief_drawing, problem_note
from board.view import Blocks, Drawing, NodeMark, Tone, View, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace
from engine import InvalidQuery
from engine.inference.elimination import EliminationPlan, LogFactor, flat_enumeration
from engine.inference.elimination.problem import Reason

from . import formulas, tables
from .controls import findings_note, order_words, query_row
from .drawing import numbered, query_drawing
from .formulas import FactorWriter
from .question import FIRST_STEP, EliminationQuery, has_query

MOST_PRODUCTS = 5_000
"""In all the tables of a worked solution."""
_NO_QUERY = "The network has no chance variable to ask about."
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


def view(workspace: Workspace) -> View:
    situation = workspace.situation
    if not has_query(situation):
        return View(belief_drawing(situation), problem_note(situation) or markup.callout(_NO_QUERY))
    question = EliminationQuery.of(workspace)
    stage, last = question.stage(workspace.scene), question.last_stage
    place = markup.aside(f"{stage + 1:,} of {last + 1:,}")
    return View(
        _drawing(situation, question, stage - FIRST_STEP),
        findings_note(situation),
        markup.stepper(op("elimination_step"), stage, last, place),
        "" if FIRST_STEP <= stage < last else query_row(situation, question),  # Tables need room.
        _stage(situation, question, stage),
        solutions.buttons("elimination_solution") if stage < FIRST_STEP else "",
    )


def solution(workspace: Workspace) -> solutions.Document:
    """Every stage, with its factors whole."""
    situation = workspace.situation
    if not has_query(situation):
        raise InvalidQuery(_NO_QUERY)
    question = EliminationQuery.of(workspace)
    problem = question.problem
    solutions.require_short(len(problem.summed))
    plan = question.order.plan
    products = sum(step.entries for step in plan.steps) + problem.entries(plan.scope)
    solutions.require_short(products, "product", MOST_PRODUCTS)
    solutions.require_short(len(problem.sources), "factor")
    room = MOST_PRODUCTS
    question = replace(question, most_rows=room, most_columns=room, most_tables=room)
    headings = [
        "The sum",
        "Moving the sums inward",
        *(f"Step {i}: eliminate {question.title(name)}" for i, name in enumerate(plan.order, 1)),
        "Normalising",
    ]
    asked = findings_note(situation), query_row(situation, question), *solutions.givens(situation)
    sections = [solutions.section("The question", asked, _drawing(situation, question, -1))]
    for stage, heading in enumerate(headings):
        sections.append(solutions.section(heading, _stage(situation, question, stage)))
    return solutions.Document("Variable elimination", situation.scene.title, sections)


def _drawing(situation: Situation, question: EliminationQuery, index: int) -> Drawing:
    marks = numbered(question.order, index) if index >= -1 else {}
    if not 0 <= index < len(question.order.steps):
        return query_drawing(situation, question, marks)
    step = question.order.steps[index]
    for name in step.scope:
        marks[name] = NodeMark("marked", marks[name].badge if name in marks else "query")
    marks[step.variable] = NodeMark("active", "Σ")
    return query_drawing(situation, question, marks, legend=_LEGEND)


def _stage(situation: Situation, question: EliminationQuery, stage: int) -> Blocks:
    if stage == 0:
        yield from _the_sum(question)
    elif stage < FIRST_STEP:
        yield from _moved_inward(question, question.order.plan)
    elif stage < question.last_stage:
        yield from _step(question, question.order.plan, stage - FIRST_STEP)
    else:
        yield from _normalising(situation, question, question.order.plan)


def _said(sentence: str, formula: str | None) -> str:
    return markup.callout(sentence) + (markup.formula(formula) if formula else "")


def _names(question: EliminationQuery, names: Sequence[str]) -> str:
    return text.listing((markup.name(question.title(name)) for name in names), 5)


def _the_sum(question: EliminationQuery) -> Blocks:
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
    yield _said(sentence, formulas.flat_sum(question))
    yield from map(markup.paragraph, _interventions(question))
    for reason, (one, several) in _WHY.items():
        if names := [name for name, why in problem.pruned.items() if why == reason]:
            why = one if len(names) == 1 else several
            yield markup.paragraph(f"{_names(question, names)} {why}")
    if any(source.kind == "finding" for source in problem.sources):
        yield markup.aside("λ is a finding's likelihood for each state.")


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


def _moved_inward(question: EliminationQuery, plan: EliminationPlan) -> Blocks:
    sentence = "There is no sum to move."
    if plan.steps:
        sentence = (
            "Move each sum in past the factors that do not mention its variable. "
            f"The innermost goes first: {order_words(question, plan.order)}."
        )
    yield _said(sentence, formulas.nested_sum(question, plan, 0))
    yield markup.paragraph(
        f"This order ({question.order.origin}) takes "
        f"{text.plural(plan.cost.operations, 'operation')}; the plain sum takes "
        f"{numerals.count(flat_enumeration(question.problem).operations)}."
    )


def _step(question: EliminationQuery, plan: EliminationPlan, index: int) -> Blocks:
    step = plan.steps[index]
    made = FactorWriter(question).factor(plan, len(question.problem.sources) + index)
    variable = markup.name(question.title(step.variable), "active")
    if len(step.inputs) == 1:
        sentence = f"Only one factor mentions {variable}. Sum it out"
    else:
        sentence = f"Multiply the {len(step.inputs):,} factors that mention {variable}. Sum it out"
    sentence += f" to make {markup.name(made)}."
    formula = formulas.nested_sum(question, plan, index, lit=True)
    yield _said(sentence, formula or formulas.one_step(question, plan, index))
    if run := question.order.run:
        done = run.steps[index]
        yield _inputs(question, plan, step.inputs, done.inputs, step.variable)
        yield tables.side_by_side([tables.step_table(question, done, made.partition("(")[0])])
    else:
        yield markup.paragraph(f"The product has {numerals.count(step.entries)} entries.")
        yield _not_run(plan)


def _normalising(situation: Situation, question: EliminationQuery, plan: EliminationPlan) -> Blocks:
    run, formula = question.order.run, formulas.nested_sum(question, plan, len(plan.steps))
    if run is None:
        yield _said("Multiply what is left, and normalise.", formula) + _not_run(plan)
        return
    problem, total = question.problem, numerals.from_log(run.product.log_total)
    hard = all(isinstance(finding, str) for finding in problem.evidence.values())
    whole = problem.evidence and hard and not problem.constants
    meaning = f"{escape(conditions.of_the_evidence(situation))} = " if whole else ""
    sentence = f"Multiply what is left, and divide by its total, {meaning}{total}."
    if len(problem.query) == 1:
        node = question.net[problem.query[0]]
        state = text.usual_state(node.states)
        share = numerals.probabilities(run.vector(node.name).tolist())[node.index(state)]
        answer = markup.name(f"{node.title} = {state}", "target")
        sentence += f" {answer} has probability {markup.name(share)}."
    yield _said(sentence, formula)
    if len(run.left) > 1:
        yield _inputs(question, plan, plan.left, run.left, None)
    yield tables.side_by_side([tables.answer_table(question, run)])


def _inputs(
    question: EliminationQuery,
    plan: EliminationPlan,
    numbers: Sequence[int],
    factors: Sequence[LogFactor],
    across: str | None,
) -> str:
    write, most = FactorWriter(question), question.most_tables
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
