"""The editor of one variable's soft evidence: a likelihood for each state."""

from functools import partial

import streamlit as st

from board.view import MenuItem, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace, set_op, widgets
from board.workspace.situation import beliefs
from engine.model.evidence import likelihood
from engine.model.nodes import Node

from .operations import set_likelihood
from .settings import EvidenceSettings

_MOST_SLIDERS = 6


def observable(situation: Situation) -> list[str]:
    nodes = situation.scene.network.items()
    return [name for name, node in nodes if node.random and not node.hidden]


def menu(situation: Situation) -> list[MenuItem]:
    names = observable(situation)
    only = None if len(names) == len(situation.scene.network) else names
    return [
        MenuItem("Rule out", op("rule_out"), per_state=True, only=only),
        MenuItem("Soft evidence", op("weigh"), only=only),
    ]


def show(workspace: Workspace, situation: Situation, name: str) -> None:
    scene = situation.scene
    node, finding = scene.network[name], scene.evidence.get(name)
    weights = likelihood(node, (1,) * len(node.states) if finding is None else finding).tolist()
    typed = f"One number a state, with colons between: {' : '.join(node.states)}"
    st.html(
        markup.row(markup.heading(f"Soft evidence on {node.title}"))
        + markup.row(
            markup.button("Done", set_op(EvidenceSettings.of(scene), weighing=None)),
            markup.asking_button(
                "Type the likelihoods",
                op("likelihoods", node=name),
                typed=(typed, " : ".join(f"{weight:.12g}" for weight in weights)),
            ),
            markup.button("Retract", None if finding is None else op("retract", node=name)),
        )
        + markup.aside("How likely is what you saw under each state? Only the ratios matter.")
    )
    if len(node.states) <= _MOST_SLIDERS:
        _sliders(workspace, node, weights)
    if situation.posteriors is not None and name in situation.evidence:
        st.html(_update(situation, node, weights))


def _sliders(workspace: Workspace, node: Node, weights: list[float]) -> None:
    top = max(1, *weights)
    shares = [weight / top for weight in weights]

    def change(i: int, share: float) -> None:
        set_likelihood(workspace, node.name, (*shares[:i], share, *shares[i + 1 :]))

    for i, state in enumerate(node.states):
        bound = widgets.bound(
            workspace, f"likelihood/{node.name}/{i}", shares[i], partial(change, i)
        )
        st.slider(text.markdown(state), 0.0, 1.0, step=0.01, format="%g", **bound)


def _update(situation: Situation, node: Node, weights: list[float]) -> str:
    others = {name: found for name, found in situation.evidence.items() if name != node.name}
    before, after = (
        numerals.percents(beliefs(situation.network, given).vector(node.name).tolist())
        for given in (others, situation.evidence)
    )
    columns = node.states, before, [f"{weight:.4g}" for weight in weights], after
    rows = [list(map(escape, row)) for row in zip(*columns, strict=True)]
    return markup.table([node.title, "Before", "× likelihood", "∝ After"], rows)
