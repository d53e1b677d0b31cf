"""The View: all that a tool shows, as a value."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import msgspec

from engine import EngineError

from . import markup
from .charts import Chart
from .diagrams import Diagram
from .drawing import Drawing
from .plots import BarPlot, LinePlot


class Scrolling(msgspec.Struct, frozen=True, tag="scrolling"):
    """HTML that takes the room which the other blocks leave, and scrolls inside it."""

    html: str


class Widget(msgspec.Struct, frozen=True, tag="widget"):
    """Data for a control that web/panel/panel.js knows by name, such as the table editor."""

    name: str
    data: object


Block = str | Scrolling | LinePlot | BarPlot | Chart | Diagram | Widget
"""A string is HTML, from `markup` and `inputs`."""
Blocks = Iterator[Block]


class Unfinished(Exception):
    """A result needs more work. The board shows the progress, and asks for the view again."""


@dataclass(frozen=True, init=False)
class View:
    drawings: tuple[Drawing, ...]
    blocks: tuple[Block, ...]
    wide: bool
    """Whether the panel takes half of the window."""
    framing: Hashable
    """The canvas fits the drawings anew whenever this changes."""

    def __init__(
        self,
        drawings: Drawing | Iterable[Drawing],
        *panel: Block | Iterable[Block],
        wide: bool = False,
        framing: Hashable = None,
    ) -> None:
        """One drawing or two side by side, and the panel's blocks from the top down."""
        vars(self).update(
            drawings=(drawings,) if isinstance(drawings, Drawing) else tuple(drawings),
            blocks=gathered(*panel),
            wide=wide,
            framing=framing,
        )


def as_sent(block: Block) -> Block:
    """A plot travels as its HTML."""
    return block.html() if isinstance(block, LinePlot | BarPlot) else block


def gathered(*parts: Block | Iterable[Block]) -> tuple[Block, ...]:
    """The blocks that are not empty. A generator that fails ends them with the reason."""
    blocks: list[Block] = []
    try:
        for part in parts:
            for block in [part] if isinstance(part, Block) else part:
                blocks.append(block)
    except EngineError as error:
        blocks.append(markup.problem(error))
    except Unfinished:
        pass
    return tuple(filter(None, blocks))
