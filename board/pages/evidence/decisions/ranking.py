"""A short ranked list, whose rows can be chosen."""

from collections.abc import Sequence
from typing import NamedTuple

from board.view import Op
from board.view.markup import attributes, escape


class Ranked(NamedTuple):
    label: str
    value: float
    shown: str
    op: Op
    chosen: bool


def ranked(rows: Sequence[Ranked]) -> str:
    """Each row is shaded in proportion to the size of its value."""
    top = max((abs(row.value) for row in rows), default=0) or 1

    def button(row: Ranked) -> str:
        share = f"--bb-share:{100 * abs(row.value) / top:.1f}%"
        own = attributes(data_op=row.op, aria_pressed=str(row.chosen).lower(), style=share)
        return f"<button {own}><span>{escape(row.label)}</span><b>{escape(row.shown)}</b></button>"

    return f'<div class="bb-ranked">{"".join(map(button, rows))}</div>'
