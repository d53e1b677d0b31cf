"""The Joint tool: the posterior of several variables together."""

import math
from typing import Any

import numpy as np
import streamlit as st

from board.view import NodeMark, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace
from engine import joint_posterior

from . import premises
from .chosen import chips, chosen

_MOST_ROWS = 12
_MOST_ENTRIES = 2**20
_MOST_VARIABLES = 20
_TIE = 1e-12


def drawing(workspace: Workspace, situation: Situation) -> dict[str, Any]:
    return {
        "nodes": dict.fromkeys(chosen(situation, "joint"), NodeMark("target", "joint")),
        "gestures": {"click": op("include", field="joint")},
        "hint": "Click a name to add it to the joint distribution, and again to take it out.",
    }


def show(workspace: Workspace, situation: Situation) -> None:
    names = chosen(situation, "joint")
    st.html(markup.row(markup.heading("Joint posterior of"), *chips(situation, "joint", names)))
    entries = math.prod(situation.network.shape(names))
    if not names:
        st.html(markup.callout("Click the names of some variables."))
    elif entries > _MOST_ENTRIES or len(names) > _MOST_VARIABLES:
        words = f"These have {text.plural(entries, 'joint state')}. Take some out"
        st.html(markup.callout(f"{words}, or use Best to find the most probable one."))
    elif situation.posteriors is not None:
        st.html(table(situation, names) + premises.after_doing(situation.scene))


def table(situation: Situation, names: tuple[str, ...]) -> str:
    network = situation.network
    joint = joint_posterior(network, names, situation.evidence).values
    flat, nodes = joint.ravel(), [network[name] for name in names]

    def states(entry: int) -> list[str]:
        indices = np.unravel_index(entry, joint.shape)
        return [node.states[i] for node, i in zip(nodes, indices, strict=True)]

    best, all_shown = int(flat.argmax()), flat.size <= _MOST_ROWS
    shown = range(flat.size) if all_shown else np.argsort(-flat, kind="stable")[:_MOST_ROWS]
    rows = [
        [
            *map(escape, states(entry)),
            escape(numerals.percent(flat[entry])),
            markup.bar(flat[entry]),
        ]
        for entry in shown
    ]
    winner = (f"{node.title} = {state}" for node, state in zip(nodes, states(best), strict=True))
    words = f"Most probable: {text.listing(markup.name(each, 'target') for each in winner)}"
    words += f", with {markup.name(numerals.percent(flat[best]))}."
    if ties := int(np.isclose(flat, flat[best], rtol=_TIE, atol=0).sum()) - 1:
        words += f" It ties with {text.plural(ties, 'other')}."
    html = markup.callout(words)
    html += markup.table([*(node.title for node in nodes), "P", ""], rows, labels=len(names))
    if not all_shown:
        html += markup.aside(f"The {_MOST_ROWS} most probable of {flat.size:,} joint states.")
    return html
