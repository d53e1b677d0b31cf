"""The Compare tool: two orders and both enumerations, costed on scopes alone."""

from contextlib import suppress

from board.view import Blocks, Scrolling, View, markup, numerals, text
from board.view.markup import escape
from board.workspace import Workspace, set_op
from engine import TooLarge
from engine.inference.elimination import Cost, EliminationPlan, flat_enumeration, nested_enumeration

from .controls import findings_note, heuristic_row, query_row
from .drawing import numbered, query_drawing
from .formulas import FactorWriter
from .question import EliminationQuery, Ordering
from .settings import EliminationSettings

_MOST_STEPS = 40


def view(workspace: Workspace) -> View:
    situation, question = workspace.situation, EliminationQuery.of(workspace)
    a, b, settings = question.order, question.rival, EliminationSettings.of(situation.scene)
    swap = set_op(
        settings, order=b.picked, heuristic=b.heuristic, rival=a.picked, rival_heuristic=a.heuristic
    )
    swapping = markup.button("Swap A and B", swap, tip="A is the order of the other tools")
    return View(
        query_drawing(situation, question, numbered(b, len(b.picked)), "rival"),
        findings_note(situation),
        query_row(situation, question),
        heuristic_row(situation, question, "rival", swapping, label="Order B:"),
        _result(question),
    )


def _countable(ordering: Ordering) -> EliminationPlan | None:
    with suppress(TooLarge):
        return ordering.plan
    return None


def _result(question: EliminationQuery) -> Blocks:
    a, b = _countable(question.order), _countable(question.rival)
    costs = {
        f"A: {question.order.origin}": a.cost if a else None,
        f"B: {question.rival.origin}": b.cost if b else None,
        "Enumeration": flat_enumeration(question.problem),
        "…with sums inward": nested_enumeration(question.problem),
    }
    yield markup.callout(verdict(question)) + _costs(costs)
    if a and b and (a.steps or b.steps):
        yield Scrolling(_steps(question, a, b))


def _costs(costs: dict[str, Cost | None]) -> str:
    """Multiplications and additions have columns of their own while there is room."""
    short = all(cost and cost.operations < 10**5 for cost in costs.values())
    header = ["", "Largest", *(["×", "+"] if short else []), "Operations"]

    def figures(cost: Cost | None) -> list[str]:
        if cost is None:
            return ["too large", ""]
        return [numerals.count(n) for n in (*(cost if short else cost[:1]), cost.operations)]

    return markup.table(header, ([escape(label), *figures(cost)] for label, cost in costs.items()))


def verdict(question: EliminationQuery) -> str:
    """The largest factors, and any variable that only one order sums out."""
    a, b = question.order, question.rival
    words = _largest(_countable(a), _countable(b))
    for label, one, other in ("A", a, b), ("B", b, a):
        if extra := [name for name in one.problem.summed if name in other.problem.pruned]:
            names = text.listing((markup.name(question.title(name)) for name in extra), 3)
            words += f" Only {label} sums out {names}, which can be pruned."
    return words


def _largest(a: EliminationPlan | None, b: EliminationPlan | None) -> str:
    if a is None or b is None:
        which = "Both orders make" if a is b else f"Order {'A' if a is None else 'B'} makes"
        return f"{which} a factor too large even to count."
    largest = [markup.name(numerals.count(plan.cost.largest)) for plan in (a, b)]
    if a.cost.largest != b.cost.largest:
        return (
            f"The largest factor has {largest[0]} entries in order A and {largest[1]} in order B."
        )
    if a.order == b.order:
        return f"A and B are the same order. Its largest factor has {largest[0]} entries."
    return f"The largest factor has {largest[0]} entries in both orders."


def _steps(question: EliminationQuery, a: EliminationPlan, b: EliminationPlan) -> str:
    write = FactorWriter(question)

    def cells(plan: EliminationPlan, index: int) -> list[str]:
        if index >= len(plan.steps):
            return [""]
        step = plan.steps[index]
        worst = step.entries == plan.cost.largest
        made = f"{markup.name(question.symbol(step.variable))} → "
        made += escape(write.names(step.scope) or "a number")
        return [
            f'{made} <span title="Entries of the product">({_size(step.entries, worst)})</span>'
        ]

    longest = max(len(a.steps), len(b.steps))
    rows = [cells(a, i) + cells(b, i) for i in range(min(longest, _MOST_STEPS))]
    if longest > _MOST_STEPS:
        unlisted = (len(plan.steps) - _MOST_STEPS for plan in (a, b))
        rows.append([f"and {more:,} more" * (more > 0) for more in unlisted])
    table = markup.table(["A: new factor (product)", "B: new factor (product)"], rows, labels=2)
    return f'<div class="bb-orders">{table}</div>'


def _size(entries: int, worst: bool) -> str:
    return markup.name(numerals.count(entries), "target") if worst else numerals.count(entries)
