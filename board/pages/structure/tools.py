"""The Structure page's tools, each with a word on what it is about."""

from dataclasses import replace

from engine import EngineError
from engine import Scene

from board.workspace import widgets
from board.pages.independence.view import View
from . import equivalence
from . import imap
from . import joint
from . import order
from . import perfect
from . import source
from .subject import Subject

_TOOLS = {
    "I-map": imap.view,
    "Order": order.view,
    "Perfect map": perfect.view,
    "Equivalence": equivalence.view,
}
TABS = [*_TOOLS, "Joint"]


def view(scene: Scene) -> View:
    tool = widgets.chosen_tool(scene.structure, TABS)
    if tool == "Joint":
        return joint.view(scene)
    try:
        subject = Subject.of(scene)
        found = _TOOLS[tool](subject)
    except EngineError as error:
        return source.problem(scene, error)
    by_graph_alone = tool == "Equivalence" and not subject.typed
    precision = "" if by_graph_alone else source.precision(subject)
    return replace(found, controls=source.note(subject) + precision)
