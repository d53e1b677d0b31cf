"""Build: draw the graph and edit its tables."""

from board.shared.decisions import notice
from board.tools import Page, Tool, always

from . import clipboard, graph, operations, table
from .data import operations as data_operations
from .data import tool as data
from .settings import BuildSettings

PAGE = Page(
    "build",
    "Build",
    BuildSettings,
    [
        Tool("table", "Table", always, table.view),
        Tool("graph", "Graph", always, graph.view),
        Tool("data", "Data", always, data.view),
    ],
    footnote=notice.how_fixed,
)
