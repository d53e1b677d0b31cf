"""Pieces of HTML for `st.html`. They cost far less than widgets, and their clicks are never lost.

An argument called `inner` is HTML that the caller has escaped; every other is plain text.
"""

import html
import json
from collections.abc import Iterable, Sequence
from typing import Literal

from .op import Op
from .drawing import Tone
from .text import isolated


def escape(text: str) -> str:
    """Plain text as HTML, in which right-to-left names keep their places."""
    return html.escape(isolated(text))


def heading(text: str) -> str:
    return f'<h3 class="bb-heading">{escape(text)}</h3>'


def paragraph(inner: str) -> str:
    return f'<p class="bb-text">{inner}</p>'


def aside(inner: str) -> str:
    """A quieter paragraph."""
    return f'<p class="bb-text bb-aside">{inner}</p>'


def note(inner: str) -> str:
    """A paragraph as small as an aside, which presenter mode keeps."""
    return f'<p class="bb-text" style="font-size:15px">{inner}</p>'


def name(text: str, tone: Tone | None = None) -> str:
    """A user's name inside a sentence."""
    return f'<b class="bb-name" data-tone="{tone or ""}">{escape(text)}</b>'


def callout(inner: str, tone: Tone = "target") -> str:
    """The page's result, or a problem. Presenter mode keeps it on screen."""
    role = "alert" if tone == "error" else "status"
    return f'<div class="bb-callout" role="{role}" data-tone="{tone}">{inner}</div>'


def row(*inner: str) -> str:
    return f'<div class="bb-row">{"".join(inner)}</div>'


def button(
    label: str,
    op: Op | None,
    *,
    pressed: bool | None = None,
    tone: Tone | None = None,
    tip: str = "",
) -> str:
    """A button that sends `op`; without one it is disabled."""
    attributes = f'data-op="{escape(json.dumps(op))}"' if op else "disabled"
    if pressed is not None:
        attributes += f' aria-pressed="{str(pressed).lower()}"'
    if tip:
        attributes += f' title="{escape(tip)}"'
    return (
        f'<button class="bb-button" data-tone="{tone or ""}" {attributes}>{escape(label)}</button>'
    )


def stepper(operation: Op, at: int, last: int, *more: str) -> str:
    """Start, Back, Next and End for the places 0 to `last`. Each adds `by` to the operation."""
    moves = {"Start": -last, "Back": -1, "Next": 1, "End": last}
    buttons = (
        button(label, operation | {"by": by} if (at > 0 if by < 0 else at < last) and by else None)
        for label, by in moves.items()
    )
    return controls(*buttons, *more)


def controls(*inner: str) -> str:
    """A row that presenter mode keeps, because the class is meant to see it used."""
    return f'<div class="bb-controls">{"".join(inner)}</div>'


def asking_button(label: str, op: Op, **fields: tuple[str, str]) -> str:
    """A button that first asks for texts. Each argument of `op` has a label and a first value."""
    data = f'data-op="{escape(json.dumps(op))}" data-fields="{escape(json.dumps(fields))}"'
    return f'<button class="bb-button" {data}>{escape(label)}</button>'


def card(title: str, description: str, op: Op) -> str:
    """A large button, for a `stack`."""
    words = f"<b>{escape(title)}</b><span>{escape(description)}</span>"
    return f'<button class="bb-button bb-card" data-op="{escape(json.dumps(op))}">{words}</button>'


def stack(inner: Iterable[str]) -> str:
    return f'<div class="bb-list">{"".join(inner)}</div>'


def command(label: str, name: Literal["recent", "svg", "png", "tikz"]) -> str:
    """A button for something that the browser does by itself."""
    return f'<button class="bb-button" data-command="{name}">{escape(label)}</button>'


def tabs(ops: dict[str, Op], chosen: str) -> str:
    buttons = (button(label, op, pressed=label == chosen) for label, op in ops.items())
    return f'<div class="bb-tabs">{"".join(buttons)}</div>'


def spot(key: str, inner: str) -> str:
    """A block that lights `Drawing.spots[key]` while it is pointed at or focused."""
    return f'<div class="bb-spot" tabindex="0" data-spot="{escape(key)}">{inner}</div>'


def bar(share: float, tone: Tone | None = None) -> str:
    """A horizontal bar, filled to `share` of its width."""
    fill = f'<i style="width:{100 * share:.2f}%"></i>'
    return f'<span class="bb-bar" data-tone="{tone or ""}">{fill}</span>'


def table(header: Sequence[str], inner_rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """A compact table. The first `labels` columns are words, and the rest numbers."""

    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(
            f'<{tag} class="{"bb-number" if column >= labels else ""}">{cell}</{tag}>'
            for column, cell in enumerate(cells)
        )

    body = "".join(line("td", cells) for cells in inner_rows)
    head = line("th", map(escape, header))
    return (
        f'<div class="bb-scroll"><table class="bb-table"><thead>{head}</thead>{body}</table></div>'
    )
