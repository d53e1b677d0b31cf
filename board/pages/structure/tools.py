"""The Structure page's tools, each with a word on what it is about."""

from dataclasses import replace

from board.pages.independence.view import View
from board.workspace import widgets
from engine import EngineError, Scene

from . import equivalence, imap, joint, order, perfect, source
from .settings import StructureSettings
from .subject import Subject

_TOOLS = {
    "I-map": imap.view,
    "Order": order.view,
    "Perfect map": perfect.view,
    "Equivalence": equivalence.view,
}
TABS = [*_TOOLS, "Joint"]


def view(scene: Scene) -> View:
    tool = widgets.chosen_tool(StructureSettings.of(scene), TABS)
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
