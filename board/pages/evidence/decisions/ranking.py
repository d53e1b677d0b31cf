"""A short ranked list, whose rows can be chosen."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from board.view import Op
from board.view.markup import escape


class Ranked(NamedTuple):
    label: str
    value: float
    shown: str
    op: Op
    chosen: bool


def ranked(rows: Sequence[Ranked]) -> str:
    """Each row is shaded in proportion to the size of its value."""
    top = max((abs(row.value) for row in rows), default=0) or 1
    buttons = (
        f'<button data-op="{escape(json.dumps(row.op))}" aria-pressed="{str(row.chosen).lower()}" '
        f'style="--bb-share:{100 * abs(row.value) / top:.1f}%">'
        f"<span>{escape(row.label)}</span><b>{escape(row.shown)}</b></button>"
        for row in rows
    )
    return f'<div class="bb-ranked">{"".join(buttons)}</div>'
