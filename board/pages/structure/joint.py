"""The Joint tool: take the distribution from the network, or type its table."""

import math

import streamlit as st

from board.pages.independence.view import View
from board.view import Drawing, markup, op, text
from board.workspace import Workspace, widgets
from engine import EngineError, Scene

from . import source
from .settings import StructureSettings
from .subject import Subject

EXAMPLES = {
    "Independent": "X Y P\n0 0 0.08\n0 1 0.32\n1 0 0.12\n1 1 0.48",
    "Dependent": "X Y P\n0 0 0.4\n0 1 0.3\n1 0 0.2\n1 1 0.1",
    "XOR": "A B C P\n0 0 0 1/4\n0 1 1 1/4\n1 0 1 1/4\n1 1 0 1/4",
}
MAX_COPIED_ROWS = 4096


def view(scene: Scene) -> View:
    """Unlike the other tools, this one is there even when the table cannot be read."""
    settings = StructureSettings.of(scene)
    sources = markup.row(
        markup.button("The network", op("use_network"), pressed=settings.source == "network"),
        markup.button("A typed table", op("use_table"), pressed=settings.source == "table"),
    )
    if settings.source == "network":
        words = "The distribution is the network's, after any intervention and before any evidence."
        return View(Drawing.of(scene), markup.callout(words), controls=sources)
    starts = [markup.button(name, op("use_table", text=typed)) for name, typed in EXAMPLES.items()]
    network = scene.network
    if network and network.plain and math.prod(network.shape(network)) <= MAX_COPIED_ROWS:
        starts.append(markup.button("The network's", op("copy_joint")))
    controls = sources + markup.row(*starts)
    try:
        subject = Subject.of(scene)
        drawing = subject.drawing(subject.imap, "A minimal I-map of the table")
    except EngineError as error:
        problem = markup.callout(markup.escape(str(error)), "error")
        return View(Drawing.of(scene), problem, controls=controls, below=_editor)
    variables = subject.network.items()
    states = {name: markup.escape(text.listing(node.states)) for name, node in variables}
    names = text.listing((f"{subject.name(name)} ({states[name]})" for name in states), 6)
    words = f"The tools now study this distribution of {names}."
    summary = markup.callout(words) + source.precision(subject)
    return View(drawing, summary, controls=controls, below=_editor)


def _editor(workspace: Workspace) -> None:
    st.text_area(
        "Names, then one line for each combination of states",
        height=250,
        **widgets.setting(workspace, StructureSettings.of(workspace.scene), "table"),
    )
