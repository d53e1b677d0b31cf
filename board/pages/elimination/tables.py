"""Factors as small tables. The variable being summed out runs across, so that each row adds up."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice, product

import numpy as np

from board.view import numerals, text
from board.view.markup import escape
from engine.factors.factor import Array
from engine.inference.elimination import EliminationRun, EliminationStep, LogFactor

from .question import EliminationQuery

_LEAST_PLAIN = math.log(1e-8)
"""Below this, the zeros of a plain decimal cannot be counted."""


def factor_table(
    question: EliminationQuery, caption: str, factor: LogFactor, across: str | None
) -> str:
    """With no variable to run `across`, the last one does."""
    if across is None and factor.scope:
        across = factor.scope[-1]
    down = [name for name in factor.scope if name != across]
    if across is None:
        return _table(question, caption, down, [""], _cells(question, factor.logs.values, 1))
    logs = factor.logs.aligned([*down, across])
    rows = _cells(question, logs, logs.shape[-1])
    return _table(question, caption, down, _states(question, across), rows, across=across)


def step_table(question: EliminationQuery, step: EliminationStep, made: str) -> str:
    """The product, with the new factor as its last column."""
    logs, sums = step.product.logs.values, _cells(question, step.result.logs.values, 1)
    rows = [
        [*row, *total]
        for row, total in zip(_cells(question, logs, logs.shape[-1]), sums, strict=True)
    ]
    subject = "Their product" if len(step.inputs) > 1 else "Its sums"
    caption = f"{subject}, a column for each state of {question.symbol(step.variable)}"
    header = [*_states(question, step.variable), f"Σ = {made}"]
    return _table(question, caption, step.scope, header, rows, result=True)


def answer_table(question: EliminationQuery, run: EliminationRun) -> str:
    shares = numerals.probabilities(run.posterior.values.ravel()[: question.most_rows].tolist())
    products = _cells(question, run.product.logs.values, 1)
    rows = [[*row, share] for row, share in zip(products, shares, strict=True)]
    header = ["product", "normalised"]
    return _table(question, "The answer", run.plan.scope, header, rows, result=True)


def side_by_side(tables: Iterable[str]) -> str:
    return f'<div class="bb-factors">{"".join(tables)}</div>'


def _states(question: EliminationQuery, name: str) -> list[str]:
    states = question.net[name].states
    return [*states[: question.most_columns], *["…"] * (len(states) > question.most_columns)]


def _cells(question: EliminationQuery, logs: Array, columns: int) -> list[list[str]]:
    first = np.reshape(logs.flat[: question.most_rows * columns], (-1, columns))[
        :, : question.most_columns
    ]
    more = ["…"] * (columns > question.most_columns)
    return [[*row, *more] for row in zip(*map(_column, first.T.tolist()), strict=True)]


def _column(logs: list[float]) -> list[str]:
    """Among plain decimals, a small number is one too, so that they compare at a glance."""
    cells = [numerals.from_log(log) for log in logs]
    if all("×" in cell or cell == "0" for cell in cells):
        return cells
    return [
        f"{Decimal(numerals.significant(math.exp(log))):f}"
        if "×" in cell and _LEAST_PLAIN <= log < 0
        else cell
        for log, cell in zip(logs, cells, strict=True)
    ]


def _table(
    question: EliminationQuery,
    caption: str,
    down: Sequence[str],
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    result: bool = False,
    across: str | None = None,
) -> str:
    def line(tag: str, labels: Iterable[str], numbers: Iterable[str]) -> str:
        left = "".join(f"<{tag}>{escape(label)}</{tag}>" for label in labels)
        right = "".join(f'<{tag} class="bb-number">{escape(cell)}</{tag}>' for cell in numbers)
        return f"<tr>{left}{right}</tr>"

    labels = islice(product(*(question.net[name].states for name in down)), len(rows))
    corner = list(map(question.symbol, down))
    if corner and across:
        corner[-1] += f" \\ {question.symbol(across)}"
    lines = [line("th", corner, header)] if down or any(header) else []
    lines += [line("td", states, row) for states, row in zip(labels, rows, strict=True)]
    if more := question.problem.entries(down) - len(rows):
        span = len(down) + len(header)
        lines.append(f'<tr><th colspan="{span}">and {text.plural(more, "more row")}</th></tr>')
    body = f"<caption>{escape(caption)}</caption>{''.join(lines)}"
    classes = "bb-table bb-factor" + " bb-result" * result
    return f'<table class="{classes}" data-tone="active">{body}</table>'
