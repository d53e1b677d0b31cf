"""Act on a workspace, and read a panel as a person would."""

import html
import re

from board.workspace import Workspace, apply
from tests.support import example_scene


def after(start, *operations):
    """The workspace on a scene, or on the example of that name, after some operations."""
    workspace = Workspace(example_scene(start) if isinstance(start, str) else start)
    for operation in operations:
        apply(workspace, operation)
    return workspace


def plain(markup):
    """The words of some HTML, with a space between cells and blocks."""
    inline = re.sub('<b class="bb-name".*?>(.*?)</b>', r"\1", markup)
    return " ".join(html.unescape(re.sub("<.*?>", " ", inline)).split())
