"""The canvas. A page describes a Drawing; the modules in web/ draw it and report gestures."""

from .drawing import Bars
from .drawing import Drawing
from .drawing import EdgeMark
from .drawing import MenuItem
from .drawing import NodeMark
from .op import Op
from .drawing import Spot
from .drawing import Tone

__all__ = ["Bars", "Drawing", "EdgeMark", "MenuItem", "NodeMark", "Op", "Spot", "Tone"]
