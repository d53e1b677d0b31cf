"""The rows of the panel that show and change the query and an order."""

from itertools import accumulate

from board.shared import conditions
from board.shared.beliefs import problem_note
from board.view import markup, op, text
from board.view.notation import PLAIN
from board.workspace import Situation, set_op
from engine.inference.elimination import HEURISTICS, Heuristic
from engine.inference.elimination.orders import MOST_FOR_OPTIMAL

from .question import EliminationQuery, Side
from .settings import EliminationSettings

_TIPS: dict[Heuristic, str] = {
    "min-fill": "Next, the variable that adds the fewest edges",
    "min-degree": "Next, the variable with the fewest neighbours",
    "min-weight": "Next, the variable with the smallest product",
    "parents-first": "The order of the network, whatever it costs",
    "leaves-to-root": "On a polytree only: from its far ends towards the query",
    "optimal": f"The smallest largest factor, for up to {MOST_FOR_OPTIMAL} variables",
}
_MOST_LETTERS = 60


def findings_note(situation: Situation) -> str:
    """Why a finding is set aside. Costs are counted even where there are no beliefs."""
    return "" if situation.posteriors is None else problem_note(situation)


def query_row(situation: Situation, question: EliminationQuery) -> str:
    asked = text.listing(map(question.title, question.problem.query), 3)
    words = markup.name(asked, "target") + markup.escape(conditions.in_full(situation))
    pruning = markup.button(
        "Prune",
        op("prune"),
        pressed=EliminationSettings.of(situation.scene).prune,
        tip="Leave out the variables that cannot change the answer",
    )
    line = markup.paragraph(PLAIN.probability([words]))
    return f'<div class="bb-query">{line}{markup.row(pruning)}</div>'


def heuristic_row(
    situation: Situation, question: EliminationQuery, side: Side, *more: str, label: str = ""
) -> str:
    """A heuristic's button orders everything afresh."""
    ordering, field = question.side(side), "heuristic" if side == "order" else "rival_heuristic"
    buttons = (
        markup.button(
            heuristic,
            set_op(EliminationSettings.of(situation.scene), **{side: (), field: heuristic})
            if heuristic in ordering.heuristics
            else None,
            pressed=heuristic == ordering.heuristic and not ordering.picked,
            tip=_TIPS[heuristic],
        )
        for heuristic in HEURISTICS
        if heuristic in _TIPS
    )
    return markup.row(markup.aside(label) if label else "", *buttons, *more)


def order_words(question: EliminationQuery, order: tuple[str, ...]) -> str:
    """An order as HTML, cut to about two lines."""
    symbols = [question.symbol(name) for name in order[:_MOST_LETTERS]]
    ends = accumulate(len(symbol) + 2 for symbol in symbols)
    shown = max(1, sum(end <= _MOST_LETTERS for end in ends))
    more = f" and {len(order) - shown:,} more" * (len(order) > shown)
    return markup.name(", ".join(symbols[:shown])) + more
