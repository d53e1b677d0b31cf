"""The Best tool: the most probable explanation, or the most probable state of chosen variables."""

from typing import Any

import msgspec
import streamlit as st

from board.shared.beliefs import belief_drawing
from board.view import NodeMark, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace, set_op
from engine import EngineError, most_probable
from engine.inference.elimination import Explanation

from . import premises
from .chosen import chips, chosen
from .settings import EvidenceSettings

_MOST_ROWS = 200
_BADGE_LETTERS = 10


def _explanation(situation: Situation) -> Explanation | EngineError:
    names, do = chosen(situation, "explained"), situation.scene.interventions

    def explain() -> Explanation | EngineError:
        try:
            return most_probable(situation.network, situation.evidence, do, variables=names or None)
        except EngineError as error:
            return error.with_traceback(None)

    return situation.remembered(("explanation", names, tuple(situation.evidence)), explain)


def drawing(workspace: Workspace, situation: Situation) -> dict[str, Any]:
    best, bars = _explanation(situation), dict(belief_drawing(situation).bars or {})
    marks = dict.fromkeys(chosen(situation, "explained"), NodeMark("active"))
    for name, state in best.assignment.items() if isinstance(best, Explanation) else ():
        short = state if len(state) <= _BADGE_LETTERS else state[: _BADGE_LETTERS - 1] + "…"
        marks[name] = NodeMark("active", short)
        winner = situation.network[name].index(state)
        texts = ["★ " * (i == winner) + shown for i, shown in enumerate(bars[name].texts)]
        bars[name] = msgspec.structs.replace(bars[name], texts=texts)
    return {
        "nodes": marks,
        "bars": bars,
        "gestures": {"click": op("include", field="explained")},
        "hint": "★ marks the explanation. Click names to explain only those, summing out the rest.",
    }


def show(workspace: Workspace, situation: Situation) -> None:
    names, best = chosen(situation, "explained"), _explanation(situation)
    html = markup.row(markup.heading("Most probable explanation"))
    if names:
        everything = markup.button(
            "Explain all", set_op(EvidenceSettings.of(situation.scene), explained=())
        )
        html = markup.row(
            markup.heading("MAP of"), *chips(situation, "explained", names), everything
        )
    if isinstance(best, EngineError):
        html += markup.callout(escape(str(best)), "error")
    elif not best.assignment:
        html += markup.callout("Nothing is unknown, so there is nothing to explain.")
    else:
        html += _result(situation, best, summed=bool(names))
        html += premises.after_doing(situation.scene)
    st.html(html)


def _result(situation: Situation, best: Explanation, summed: bool) -> str:
    network, posteriors = situation.network, situation.posteriors
    chance = numerals.percent(best.probability)
    if best.probability < 0.0001:
        chance = numerals.from_log(best.log_probability)
    states = (f"{network[name].title} = {state}" for name, state in best.assignment.items())
    listed = text.listing((markup.name(each, "active") for each in states), 4)
    words = f"{listed}, with probability {markup.name(chance)}."
    rows, outvoted = [], []
    for name, state in best.assignment.items():
        node, own = network[name], ""
        if posteriors is not None:
            vector, i = posteriors.vector(name), node.index(state)
            own = numerals.percents(vector.tolist())[i]
            if vector[i] < vector.max() - 1e-9:
                outvoted.append(markup.name(f"{node.title} = {state}", "active"))
        rows.append([escape(node.title), markup.name(state, "active"), escape(own)])
    if outvoted:
        verb = "is" if len(outvoted) == 1 else "are"
        words += f" Yet {text.listing(outvoted, 3)} {verb} not the most probable taken alone."
    html = markup.callout(words)
    html += markup.table(["Variable", "State", "Alone"], rows[:_MOST_ROWS], labels=2)
    if len(rows) > _MOST_ROWS:
        html += markup.aside(f"The canvas shows the other {len(rows) - _MOST_ROWS:,}.")
    if summed:
        html += markup.aside("The other variables are summed out.")
    return html
