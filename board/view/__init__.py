"""The values that tools return, and the wording that they share."""

from .charts import Chart
from .diagrams import Diagram
from .drawing import Bars, Drawing, EdgeMark, MenuItem, NodeMark, Spot, Tone
from .op import Op, op
from .view import Block, Blocks, Scrolling, Unfinished, View, Widget

__all__ = [
    "Bars",
    "Block",
    "Blocks",
    "Chart",
    "Diagram",
    "Drawing",
    "EdgeMark",
    "MenuItem",
    "NodeMark",
    "Op",
    "Scrolling",
    "Spot",
    "Tone",
    "Unfinished",
    "View",
    "Widget",
    "op",
]
