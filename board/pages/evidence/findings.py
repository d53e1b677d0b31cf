"""The Findings tool: how much each finding moved the target, and the editor of soft evidence."""

import streamlit as st

from board.view import markup, numerals, op
from board.view.markup import escape
from board.workspace import Situation, Workspace
from board.workspace.situation import Findings
from engine import joint_posterior
from engine.inference.impact import Impact, cannot_matter, impact
from engine.model.evidence import describe
from engine.model.nodes import Array

from . import premises, soft
from .follow import followed_state, state_row
from .settings import EvidenceSettings

_MOST_FINDINGS = 20
_MOST_VISITS = 20_000
"""Findings times variables: each finding takes two queries of its own."""
_ROUNDING = 1e-13


def show(workspace: Workspace, situation: Situation) -> None:
    target, weighing = situation.target, EvidenceSettings.of(situation.scene).weighing
    if weighing in soft.observable(situation):
        soft.show(workspace, situation, weighing)
    elif target is not None and situation.posteriors is not None:
        st.html(panel(situation, target))


def panel(situation: Situation, target: str) -> str:
    notes = premises.policy_change(situation, target) + premises.after_doing(situation.scene)
    return state_row(situation, target) + _impacts(situation, target) + notes


def _belief(situation: Situation, target: str, evidence: Findings) -> Array:
    return joint_posterior(situation.network_for(target, evidence), target, evidence).values


def _impact(situation: Situation, finding: str, target: str) -> Impact:
    evidence = situation.evidence
    if not situation.deciders(target):
        return impact(situation.network, evidence, finding, target)
    # A finding can matter by changing an action, whatever the graph separates.
    others = {name: found for name, found in evidence.items() if name != finding}
    alone = _belief(situation, target, {finding: evidence[finding]})
    return Impact(alone, _belief(situation, target, others), separated=False)


def _impacts(situation: Situation, target: str) -> str:
    network, evidence = situation.network, situation.evidence
    if not evidence:
        return markup.callout("Observe something, to see how far it moves this belief.") + (
            markup.aside("A node's menu (right-click) rules a state out, or gives soft evidence.")
        )
    latest = list(evidence)[-min(_MOST_FINDINGS, _MOST_VISITS // len(network)) :]

    def measure() -> dict[str, Impact]:
        return {name: _impact(situation, name, target) for name in latest}

    impacts = situation.remembered(("impacts", target, tuple(evidence)), measure)
    state = followed_state(situation, target)
    i = network[target].index(state)
    prior, now = (_belief(situation, target, given) for given in ({}, evidence))
    moved = {name: float(now[i] - each.without[i]) for name, each in impacts.items()}
    ranked = sorted(latest, key=lambda name: -abs(moved[name]))
    rows = [
        [
            _finding(situation, name),
            "0" if _idle(situation, name, target) else _points(impacts[name].alone[i] - prior[i]),
            "d-separated" if impacts[name].separated else _points(moved[name]),
        ]
        for name in ranked
    ]
    start, end, without = (
        markup.name(numerals.percents(vector.tolist())[i])
        for vector in (prior, now, impacts[ranked[0]].without)
    )
    event = markup.name(describe(network[target], state), "target")
    move = f"leaves {event} at {end}" if start == end else f"takes {event} from {start} to {end}"
    words = f"The evidence {move}."
    if len(ranked) > 1 and abs(moved[ranked[0]]) > _ROUNDING:
        strongest = markup.name(describe(network[ranked[0]], evidence[ranked[0]]), "observed")
        words += f" Without {strongest} it would be {without}."
    note = "In percentage points: the move from the prior that a finding makes alone, and what it "
    note += "adds to all the others."
    if len(evidence) > len(latest):
        note += f" These are the latest {len(latest)} of {len(evidence):,} findings."
    table = markup.table(["Finding", "Alone", "Added last"], rows)
    return markup.callout(words) + table + markup.aside(note)


def _idle(situation: Situation, finding: str, target: str) -> bool:
    """Whether a finding alone is sure to leave the target as it was."""
    return not situation.deciders(target) and cannot_matter(situation.network, finding, target, {})


def _finding(situation: Situation, name: str) -> str:
    finding = situation.evidence[name]
    words = escape(describe(situation.network[name], finding))
    if isinstance(finding, str):
        return words
    return f"{words} {markup.button('Edit', op('weigh', node=name))}"


def _points(change: float) -> str:
    """A change of probability. Rounding cannot tell a very small one from none."""
    if abs(change) <= _ROUNDING:
        return "≈0"
    size = f"{100 * abs(change):.1f}" if abs(change) >= 0.001 else f"{100 * abs(change):.1g}"
    return f"{'+' if change > 0 else '−'}{size}"
