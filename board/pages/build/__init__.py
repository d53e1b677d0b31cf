"""Build: draw the graph and edit its tables."""

from board.tools import Page, Tool, always

from . import graph, operations, table
from .settings import BuildSettings

PAGE = Page(
    "build",
    "Build",
    BuildSettings,
    [
        Tool("table", "Table", always, table.view),
        Tool("graph", "Graph", always, graph.view),
    ],
)
