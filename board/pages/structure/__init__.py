"""Structure: which graphs describe a distribution, and which graphs say the same."""

from board.shared.decisions import notice
from board.tools import Page, Tool, always

from . import equivalence, imap, joint, order, perfect
from . import operations as operations
from .settings import StructureSettings

PAGE = Page(
    "structure",
    "Structure",
    StructureSettings,
    [
        Tool("i-map", "I-map", always, imap.view),
        Tool("order", "Order", always, order.view),
        Tool("perfect-map", "Perfect map", always, perfect.view),
        Tool("equivalence", "Equivalence", always, equivalence.view),
        Tool("joint", "Joint", always, joint.view),
    ],
    footnote=notice.how_fixed,
)
