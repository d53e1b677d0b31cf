"""The Joint tool: the posterior of several variables together."""

import math

import numpy as np

from board.view import Blocks, NodeMark, View, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace
from engine.factors.factor import TIE
from engine.factors.ties import greatest
from engine.inference.queries import joint_posterior_work
from engine.work import Work

from . import contours, premises
from .chosen import chips, chosen
from .frame import framed

_MOST_ROWS = 12
_MOST_ENTRIES = 2**20
_MOST_VARIABLES = 20


def view(workspace: Workspace) -> View:
    situation = workspace.situation
    names = chosen(situation, "joint")
    return framed(
        workspace,
        _panel(situation, names),
        nodes=dict.fromkeys(names, NodeMark("target", "joint")),
        gestures={"click": op("include", field="joint")},
        hint="Click a name to add it to the joint distribution, and again to take it out.",
    )


def _panel(situation: Situation, names: tuple[str, ...]) -> Blocks:
    yield markup.row(markup.heading("Joint posterior of"), *chips(situation, "joint", names))
    entries = math.prod(situation.network.shape(names))
    if not names:
        yield markup.callout("Click the names of some variables.")
    elif any(situation.network[name].continuous for name in names):
        if situation.posteriors is not None:
            yield from contours.panel(situation, names)
            yield premises.after_doing(situation.scene)
    elif entries > _MOST_ENTRIES or len(names) > _MOST_VARIABLES:
        words = f"These have {text.plural(entries, 'joint state')}. Take some out"
        yield markup.callout(f"{words}, or use Best to find the most probable one.")
    elif situation.posteriors is not None:
        yield situation.worked_out(
            ("joint", names), "Working out the joint", lambda: _table(situation, names)
        )
        yield premises.after_doing(situation.scene)


def _table(situation: Situation, names: tuple[str, ...]) -> Work[str]:
    network = situation.network
    joint = (yield from joint_posterior_work(network, names, situation.evidence)).values
    flat, nodes = joint.ravel(), [network[name] for name in names]
    likeliest = greatest(flat, _MOST_ROWS).tolist()
    best, all_shown = likeliest[0], flat.size <= _MOST_ROWS
    shown = range(flat.size) if all_shown else likeliest
    rows = []
    for entry in shown:
        cells = *network.states_at(names, entry), numerals.probability(flat[entry])
        rows.append([*map(escape, cells), markup.bar(flat[entry])])
    states = network.states_at(names, best)
    winner = (f"{node.title} = {state}" for node, state in zip(nodes, states, strict=True))
    words = f"Most probable: {text.listing(markup.name(each, 'target') for each in winner)}"
    words += f", with {markup.name(numerals.probability(flat[best]))}."
    if ties := int(np.isclose(flat, flat[best], rtol=TIE, atol=0).sum()) - 1:
        words += f" It ties with {text.plural(ties, 'other')}."
    html = markup.callout(words)
    html += markup.table([*(node.title for node in nodes), "P", ""], rows, labels=len(names))
    if not all_shown:
        html += markup.aside(f"The {_MOST_ROWS} most probable of {flat.size:,} joint states.")
    return html
