"""The Best tool: the most probable explanation, or the most probable state of chosen variables."""

from contextlib import suppress

import msgspec

from board.layout.names import shortened
from board.shared.beliefs import belief_bars
from board.shared.conditions import set_states
from board.view import Blocks, NodeMark, Unfinished, View, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace, set_op
from engine import EngineError
from engine.factors.factor import TIE
from engine.inference.elimination import MostProbable, most_probable_work

from . import premises
from .chosen import chips, chosen
from .frame import framed
from .settings import EvidenceSettings

_MOST_ROWS = 200
_BADGE_EMS = 10


def view(workspace: Workspace) -> View:
    situation = workspace.situation
    names, bars = chosen(situation, "explained"), belief_bars(situation)
    marks = dict.fromkeys(names, NodeMark("active"))
    with suppress(EngineError, Unfinished):  # The panel tells of these.
        for name, state in _explanation(situation, names).assignment.items():
            node = situation.network[name]
            winner = node.index(state)
            marks[name] = NodeMark("active", shortened(node.states, _BADGE_EMS)[winner])
            texts = ["★ " * (i == winner) + shown for i, shown in enumerate(bars[name].texts)]
            bars.special[name] = msgspec.structs.replace(bars[name], texts=texts)
    return framed(
        workspace,
        _panel(situation, names),
        nodes=marks,
        bars=bars,
        gestures={"click": op("include", field="explained")},
        hint="★ marks the explanation. Click names to explain only those, summing out the rest.",
    )


def _explanation(situation: Situation, names: tuple[str, ...]) -> MostProbable:
    if situation.working:  # Until then, it is not known which findings are set aside.
        raise Unfinished
    network, evidence, do = situation.network, situation.evidence, set_states(situation.scene)
    return situation.worked_out(
        ("explanation", names),
        "Finding the best explanation",
        lambda: most_probable_work(network, evidence, do, variables=names or None),
    )


def _panel(situation: Situation, names: tuple[str, ...]) -> Blocks:
    if names:
        everything = set_op(EvidenceSettings.of(situation.scene), explained=())
        buttons = *chips(situation, "explained", names), markup.button("Explain all", everything)
        yield markup.row(markup.heading("MAP of"), *buttons)
    else:
        yield markup.row(markup.heading("Most probable explanation"))
    best = _explanation(situation, names)
    if best.assignment:
        yield _result(situation, best, summed=bool(names)) + premises.after_doing(situation.scene)
    else:
        yield markup.callout("Nothing is unknown, so there is nothing to explain.")


def _result(situation: Situation, best: MostProbable, summed: bool) -> str:
    network, posteriors = situation.network, situation.posteriors
    chance = numerals.probability(best.probability)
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
            own = numerals.probabilities(vector.tolist())[i]
            if vector[i] < vector.max() - TIE:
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
