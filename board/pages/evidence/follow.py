"""The Follow tool: one belief, finding by finding, and a sentence on explaining away."""

import streamlit as st

from board.view import markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace, choices
from board.workspace.situation import beliefs
from engine.inference.explaining_away import ExplainingAway, explaining_away
from engine.model.evidence import describe

from . import premises
from .settings import EvidenceSettings

_MAX_STEPS = 6
_MAX_STATES = 12


def show(workspace: Workspace, situation: Situation) -> None:
    if situation.target is not None and situation.posteriors is not None:
        st.html(panel(situation, situation.target))


def panel(situation: Situation, target: str) -> str:
    scene, evidence, state = situation.scene, situation.evidence, followed_state(situation, target)
    parts = [state_row(situation, target), _chart(situation, target, state)]
    if case := explaining_away(situation.network, evidence, target, beliefs):
        parts.append(markup.callout(_sentence(case, situation)))
    parts += [premises.policy_change(situation, target), premises.after_doing(scene)]
    if scene.evidence or scene.interventions:
        parts.append(markup.row(markup.button("Retract all", op("retract")), _weight(situation)))
    else:
        parts.append(markup.aside(escape(scene.description)))
    return "".join(parts)


def _weight(situation: Situation) -> str:
    """An intervention is no event, so only findings have a probability."""
    if not situation.evidence or situation.posteriors is None:
        return ""
    soft = any(not isinstance(finding, str) for finding in situation.evidence.values())
    measure = "Weight of the evidence:" if soft else "P(evidence) ="
    return markup.aside(f"{measure} {numerals.from_log(situation.posteriors.log_evidence)}")


def followed_state(situation: Situation, target: str) -> str:
    return text.usual_state(
        situation.network[target].states, EvidenceSettings.of(situation.scene).state
    )


def state_row(situation: Situation, target: str, *more: str) -> str:
    node, state = situation.network[target], followed_state(situation, target)
    labels = {other: other for other in node.states[:_MAX_STATES]}
    choices = choices(EvidenceSettings.of(situation.scene), "state", labels, state)
    return markup.row(markup.heading(f"Belief in {node.title} ="), *choices, *more)


def _chart(situation: Situation, target: str, state: str) -> str:
    network, findings = situation.network, list(situation.evidence.items())
    first = max(0, len(findings) - _MAX_STEPS + 1)
    rows = []
    for count in range(first, len(findings) + 1):
        if count == first:
            label = f"The first {text.plural(count, 'finding')}" if count else "No evidence"
        else:
            name, finding = findings[count - 1]
            label = f"+ {describe(network[name], finding)}"
        known = dict(findings[:count])
        values = beliefs(situation.network_for(target, known), known).vector(target).tolist()
        i = network[target].index(state)
        shown = escape(numerals.percents(values)[i])
        rows.append(f"<span>{escape(label)}</span><b>{shown}</b>{markup.bar(values[i])}")
    return f'<div class="bb-steps">{"".join(rows)}</div>'


def _sentence(case: ExplainingAway, situation: Situation) -> str:
    network = situation.network

    def finding(name: str) -> str:
        return markup.name(describe(network[name], situation.evidence[name]), "observed")

    cause = markup.name(describe(network[case.cause], case.state), "target")
    prior, raised, lowered = (
        escape(numerals.percent(p)) for p in (case.prior, case.raised, case.lowered)
    )
    return (
        f"{finding(case.rival)} explains away {cause}. "
        f"{text.listing(map(finding, case.effects), 3)} raised it from {prior} to {raised}; "
        f"with another cause to account for that, it falls to {lowered}."
    )
