"""The Table tool: the selected node's states and table, and ways to fill it."""

import math
from typing import Any

import numpy as np
import streamlit as st
from msgspec.structs import replace

from board.view import markup, op, text
from board.workspace import Workspace, clamped, widgets
from engine import InvalidNetwork, Network
from engine.model import recipes
from engine.model.nodes import Node
from hosts.streamlit.component import table_editor

from .choices import choice
from .operations import fill
from .settings import BuildSettings
from .sheet import Sheet

_CELLS_A_PAGE = 400
_WIDEST_CELL = 12
_GATES = {
    "AND": "and",
    "OR": "or",
    "XOR": "xor",
    "Noisy-OR": "noisy-or",
    "Noisy-MAX": "noisy-max",
}


def show(workspace: Workspace) -> None:
    scene = workspace.scene
    selected = BuildSettings.of(scene).selected
    if len(selected) != 1:
        st.html(markup.paragraph(_guidance(scene.network, selected)))
        return
    node = scene.network[selected[0]]
    table_editor(_grid(workspace, node))
    if node.random and node.parents and len(node.states) > 1:
        _show_recipe(workspace, node)
    if node.chosen:
        st.html(markup.aside("An edge into a decision means that it is known when deciding."))
    if node.description:
        st.html(markup.aside(markup.escape(node.description)))


def _guidance(network: Network, selected: tuple[str, ...]) -> str:
    if selected:
        return f"{len(selected):,} nodes are selected. Drag to move them, or right-click for more."
    if network:
        return "Click a node to edit its states and its table."
    return "Double-click the canvas to add the first node, or type the graph under <b>Graph</b>."


def _grid(workspace: Workspace, node: Node) -> dict[str, Any]:
    """The data of web/table/grid.js, with one page of rows."""
    network = workspace.scene.network
    grid: dict[str, Any] = {
        "node": node.name,
        "place": list(network).index(node.name),
        "title": node.title,
        "kind": node.kind,
        "states": node.states,
        "parents": [network[parent].title for parent in node.parents],
    }
    if node.chosen:
        return grid | {"parents": [], "rows": [], "first": 0, "total": 0, "page": 1, "drafts": []}
    sheet = Sheet(workspace.scene, node.name)
    total, page = len(sheet.values), max(4, min(100, _CELLS_A_PAGE // len(sheet.columns)))
    turned, row = workspace.scratch.get("table", (None, 0))
    first = clamped(row if turned == node.name else 0, total - 1) // page * page
    low, high = (0, 1) if node.states else (sheet.values.min(), sheet.values.max())
    shades = np.round((sheet.values[first : first + page] - low) / (high - low or 1), 2).tolist()
    rows = [_row(sheet, index, shade) for index, shade in enumerate(shades, first)]
    drafts = sorted(sheet.drafts)
    grid["width"] = min(max(len(cell) for row in rows for cell in row["shown"]), _WIDEST_CELL)
    return grid | {"rows": rows, "first": first, "total": total, "page": page, "drafts": drafts}


def _row(sheet: Sheet, index: int, shades: list[float]) -> dict[str, Any]:
    texts = sheet.texts(index)
    row = {"labels": sheet.scene.network.row_states(sheet.node.name, index), "full": texts}
    try:
        numbers = sheet.numbers(texts)
    except InvalidNetwork as error:
        fix = "normalise" if sheet.can_normalise(index) else "revert"
        return row | {"shown": texts, "shades": [], "problem": str(error), "fix": fix}
    shown = [full if len(full) <= 7 else _short(x) for full, x in zip(texts, numbers, strict=True)]
    return row | {"shown": shown, "shades": shades}


def _short(number: float) -> str:
    """A few digits, marked if they are rounded."""
    digits = f"{number:.0f}" if 1000 <= abs(number) < 1e9 else f"{number:.3g}"
    return digits if math.isclose(float(digits), number, rel_tol=1e-13) else f"≈{digits}"


def _show_recipe(workspace: Workspace, node: Node) -> None:
    recipe, binary = node.recipe, len(node.states) == 2
    buttons = [
        markup.button(
            label,
            op(
                "fill",
                node=node.name,
                recipe={"gate": gate, "noise": recipe.noise if recipe else 0},
            ),
            pressed=bool(recipe and recipe.gate == gate),
        )
        for label, gate in _GATES.items()
        if binary != (gate == "noisy-max")
    ]
    st.html(markup.row(markup.aside("Fill from"), *buttons))
    if recipe is None:
        return
    st.html(off_states(workspace.scene.network, node))

    def slider(label: str, key: str, value: float, index: int | None = None) -> None:
        def change(new: float) -> None:
            strengths = tuple(new if i == index else s for i, s in enumerate(recipe.strengths))
            noise = new if index is None else recipe.noise
            fill(workspace, node.name, replace(recipe, noise=noise, strengths=strengths))

        st.slider(
            label, 0.0, 1.0, step=0.01, width=200, **widgets.bound(workspace, key, value, change)
        )

    with st.container(horizontal=True):
        slider("Leak" if recipe.strengths else "Noise ε", "noise", recipe.noise)
        for i, (parent, strength) in enumerate(zip(node.parents, recipe.strengths, strict=False)):
            title = text.markdown(workspace.scene.network[parent].title)
            slider(f"Strength of {title}", f"strength{i}", strength, i)


def off_states(network: Network, node: Node) -> str:
    """The state that the node's gate takes as off, for each parent and itself, as a choice."""
    rows = []
    for member, levels in zip(node.family, recipes.levels(network, node.name), strict=True):
        states = network[member].states
        off = [state for state, level in zip(states, levels, strict=True) if level == 0]
        choose = op("choose_off", node=node.name, member=member)
        buttons = choice(choose, "state", states, off)
        label = f"{markup.name(network[member].title)} is off at"
        rows.append(markup.row(markup.aside(label), buttons))
        if len(node.states) > 2 and len(states) > 2:
            upwards = [state for _, state in sorted(zip(levels, states, strict=True))]
            rows.append(markup.aside(f"It rises through {markup.escape(text.listing(upwards))}."))
    return f'<div class="bb-choices">{"".join(rows)}</div>'
