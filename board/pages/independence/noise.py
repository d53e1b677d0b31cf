"""The Noise tool: how the gap between P(X, Y | z) and its product depends on the gates' ε."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import streamlit as st

from board.shared.separation.question import SeparationQuery
from board.shared.separation.settings import IndependenceSettings
from board.view import charts, markup, op, text
from board.workspace import Workspace, apply, set_op, widgets
from engine import EngineError, ImpossibleEvidence, Network, Scene
from engine.model import recipes
from engine.model.network import per_network
from engine.model.nodes import Recipe

from .numbers import Numbers
from .sets import chooser, waiting
from .view import View

_MAX_LINES = 7
_EPSILONS = [0, 0.005, 0.01, *(i / 50 for i in range(1, 51))]
_DASHES = ["solid", "dash", "dot", "dashdot"]


@per_network
def gates(network: Network) -> dict[str, Recipe]:
    """The nodes whose tables are logic gates that err with chance ε."""
    found = ((name, node.recipe) for name, node in network.items())
    return {name: r for name, r in found if r and r.gate in ("and", "or", "xor")}


def _share_noise(network: Network) -> bool:
    return len({recipe.noise for recipe in gates(network).values()}) == 1


def varied(scene: Scene) -> list[str]:
    """The gates that the slider and the chart vary. They all have the same ε."""
    names = list(gates(scene.network))
    if (chosen := IndependenceSettings.of(scene).gate) in names:
        return [chosen]
    return names if _share_noise(scene.network) else names[:1]


def with_noise(scene: Scene, epsilon: float) -> Scene:
    network = scene.network
    refilled = (
        recipes.filled(network, name, msgspec.structs.replace(gates(network)[name], noise=epsilon))
        for name in varied(scene)
    )
    return scene.replace(network=network.replace(*refilled))


def view(question: SeparationQuery) -> View:
    if not question.complete:
        return waiting(question)
    choice = _gate_buttons(question)
    try:
        numbers = Numbers.of(question)
    except EngineError as error:
        problem = markup.callout(markup.escape(str(error)), "error")
        return View(question.drawing(), problem + choice, controls=chooser(question), below=_slider)

    def below(workspace: Workspace) -> None:
        _slider(workspace)
        _chart(numbers)

    summary = numbers.verdict() + choice
    return View(question.drawing(), summary, controls=chooser(question), below=below)


def _gate_buttons(question: SeparationQuery) -> str:
    """Each gate with its own ε. All can be varied together only while that is the same."""
    network, settings = question.scene.network, question.settings
    found, chosen = gates(network), varied(question.scene)
    if len(found) == 1:
        return ""
    shared = _share_noise(network)
    together = markup.button(
        "All gates",
        set_op(settings, gate=None) if shared else None,
        pressed=len(chosen) > 1,
        tip="" if shared else "Their ε differ, so they are varied one at a time",
    )
    buttons = (
        markup.button(
            question.title(name) + ("" if shared else f": ε = {recipe.noise:g}"),
            set_op(settings, gate=name),
            pressed=chosen == [name],
        )
        for name, recipe in found.items()
    )
    return f'<div style="max-height:72px;overflow:auto">{markup.row(together, *buttons)}</div>'


def epsilon_of(scene: Scene) -> float:
    return gates(scene.network)[varied(scene)[0]].noise


def slider_label(scene: Scene) -> str:
    first, *others = varied(scene)
    return f"ε, the chance that {'each gate' if others else scene.network[first].title} errs"


def _most(epsilon: float) -> float:
    """The end of the scale. A gate that errs half the time is pure noise."""
    return 0.5 if epsilon <= 0.5 else 1.0


def _slider(workspace: Workspace) -> None:
    def change(epsilon: float) -> None:
        apply(workspace, op("noise", epsilon=round(epsilon, 3)))

    now, label = float(epsilon_of(workspace.scene)), text.markdown(slider_label(workspace.scene))
    bound = widgets.bound(workspace, "noise", now, change)
    st.slider(label, 0.0, _most(now), step=0.01, format="%g", **bound)


def _gaps(numbers: Numbers) -> list[float | None]:
    """The largest gap at each value of Z, or None where it cannot occur."""
    check = numbers.check
    gaps = np.abs(check.joint - check.product).max(axis=(1, 2)) * ~(check.agrees | check.undecided)
    return [float(gaps[z]) if check.possible[z] else None for z in range(len(gaps))[:_MAX_LINES]]


def _chart(numbers: Numbers) -> None:
    question, now = numbers.question, _gaps(numbers)
    epsilon = epsilon_of(question.scene)
    epsilons = [each for each in _EPSILONS if each <= _most(epsilon)]

    def gaps_at(other: float) -> list[float | None]:
        try:
            return _gaps(Numbers.of(replace(question, scene=with_noise(question.scene, other))))
        except ImpossibleEvidence:
            return [None] * len(now)

    traces: list[dict[str, Any]] = []
    colours = [colour for tone, colour in charts.COLOURS.items() if tone.startswith("group")]
    for z, curve in enumerate(zip(*map(gaps_at, epsilons), strict=True)):
        name = text.plotly(numbers.value(z))
        line = {"color": colours[z], "width": 3, "dash": _DASHES[z % len(_DASHES)]}
        traces.append({"x": epsilons, "y": curve, "mode": "lines", "name": name, "line": line})
        marker = {"color": colours[z], "size": 13}
        dot = {"x": [epsilon], "y": [now[z]], "mode": "markers", "marker": marker}
        traces.append(dot | {"name": name, "showlegend": False})
    hidden = len(numbers.check.weights) > _MAX_LINES
    charts.chart(
        "gaps",
        traces,
        height=230,
        xaxis={"title": {"text": f"ε (first {_MAX_LINES} values of Z)" if hidden else "ε"}},
        yaxis={"title": {"text": "Largest gap"}, "rangemode": "tozero"},
    )
