"""The Ask tool: what to observe next, for the next decision or else about the target."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from board.shared.decisions.cards import awaited
from board.shared.decisions.settings import DecisionSettings
from board.view import NodeMark, markup, numerals, op, text
from board.view.markup import escape
from board.view.numerals import amount
from board.workspace import Situation, Workspace, set_op
from board.workspace.situation import beliefs
from engine.inference.decisions import Policy, action_values
from engine.inference.decisions.problem import DecisionProblem
from engine.inference.impact import cannot_matter
from engine.inference.information import Ranking, mutual_information, value_of_information

from ..follow import followed_state
from ..premises import after_doing
from .ranking import Ranked, ranked

_MAX_LISTED, _MAX_CASES = 7, 6
_VALUE = (
    r"\textstyle\sum_x P(x \mid e) \max_a \mathrm{EU}(a \mid e, x) - \max_a \mathrm{EU}(a \mid e)"
)
_INFORMATION = r"\textstyle H(T \mid e) - \sum_x P(x \mid e)\, H(T \mid e, x)"


def drawing(workspace: Workspace, situation: Situation) -> dict[str, Any]:
    if not _deciding(situation):
        return {}
    asked = DecisionSettings.of(situation.scene).asked
    return {
        "nodes": {asked: NodeMark("marked")} if asked else {},
        "gestures": {"click": op("ask")},
        "hint": "Click a name to see what observing it is worth, or a state to observe it.",
    }


def show(workspace: Workspace, situation: Situation) -> None:
    if situation.posteriors is None or situation.flaw:
        return
    if policy := _deciding(situation):
        _for_decision(situation, policy.problem)
    elif situation.target:
        _about_target(situation, situation.target)
    if premise := after_doing(situation.scene):
        st.html(premise)


def _deciding(situation: Situation) -> Policy | None:
    policy = situation.policy
    return policy if policy and policy.problem.open else None


def _for_decision(situation: Situation, problem: DecisionProblem) -> None:
    net, decision = problem.net, problem.open[0]
    ranking = situation.remembered("values", lambda: value_of_information(problem))
    choice, asked = markup.name(net[decision].title), _asked(situation, ranking)
    if asked is None:
        st.html(markup.callout(f"Nothing more can be observed before {choice} is decided."))
        return
    value, seen = ranking.values[asked], markup.name(net[asked].title, "marked")
    words = f"Seeing {seen} before deciding {choice} is worth " + (
        f"<b>{amount(value)}</b>: the expected utility rises from {amount(ranking.baseline)} to "
        f"{amount(ranking.baseline + value)}."
        if value
        else "nothing: no answer would lead to a better action."
    )
    if names := awaited(situation, decision):
        waits = text.listing(map(markup.name, names), 3)
        words += f" This compares with deciding at once, without waiting for {waits}."

    def case(state: str) -> list[str]:
        informed = DecisionProblem.of(net, {**situation.evidence, asked: state}, problem.forced)
        values = action_values(informed, decision)
        return [markup.name(net[decision].states[values.argmax()], "active"), amount(values.max())]

    heading = "Value of perfect information"
    listed = _list(situation, heading, ranking, lambda name: amount(ranking.values[name]))
    st.html(markup.callout(words) + listed)
    st.latex(_VALUE)
    st.html(_cases(situation, asked, ["Best action", "EU"], case))


def _about_target(situation: Situation, target: str) -> None:
    net, evidence = situation.network, situation.evidence
    followed = markup.name(net[target].title, "target")
    ranking = situation.remembered(("bits", target), lambda: _informative(situation, target))
    asked = _asked(situation, ranking)
    if not ranking.baseline:
        st.html(markup.callout(f"{followed} is certain. Click the name of another variable."))
        return
    if asked is None:
        st.html(markup.callout(f"Nothing is left to observe but {followed} itself."))
        return
    wanted = followed_state(situation, target)

    def case(state: str) -> list[str]:
        chances = beliefs(net, {**evidence, asked: state}).vector(target).tolist()
        return [escape(numerals.percents(chances)[net[target].index(wanted)])]

    def bits(name: str) -> str:
        value = ranking.values[name]
        return amount(value) if value or cannot_matter(net, name, target, evidence) else "≈0"

    listed = _list(situation, "Mutual information, in bits", ranking, bits)
    st.html(markup.callout(what_it_tells(situation, asked, target, ranking)) + listed)
    st.latex(_INFORMATION)
    st.html(_cases(situation, asked, [f"{net[target].title} = {wanted}"], case))


def what_it_tells(situation: Situation, asked: str, target: str, ranking: Ranking) -> str:
    net = situation.network
    seen, followed = (
        markup.name(net[asked].title, "marked"),
        markup.name(net[target].title, "target"),
    )
    if bits := ranking.values[asked]:
        return (
            f"Seeing {seen} would remove, on average, <b>{amount(bits)}</b> of the "
            f"{amount(ranking.baseline)} bits of uncertainty about {followed}."
        )
    if cannot_matter(net, asked, target, situation.evidence):
        return f"Seeing {seen} would tell nothing about {followed}: they are d-separated."
    return (
        f"Seeing {seen} would tell nothing about {followed}, or too little to measure. "
        "They are not d-separated."
    )


def _informative(situation: Situation, target: str) -> Ranking:
    ranking = mutual_information(situation.network, target, situation.evidence)
    forced = situation.scene.interventions
    return ranking._replace(values={n: v for n, v in ranking.values.items() if n not in forced})


def _asked(situation: Situation, ranking: Ranking) -> str | None:
    wanted = DecisionSettings.of(situation.scene).asked
    return wanted if wanted in ranking.values else next(iter(ranking.values), None)


def _list(situation: Situation, heading: str, ranking: Ranking, shown: Callable[[str], str]) -> str:
    scene, asked = situation.scene, _asked(situation, ranking)
    rows = [
        Ranked(
            scene.network[n].title,
            v,
            shown(n),
            set_op(DecisionSettings.of(scene), asked=n),
            n == asked,
        )
        for n, v in list(ranking.values.items())[:_MAX_LISTED]
    ]
    notes = []
    if more := len(ranking.values) - len(rows):
        notes.append(f"{more:,} more rank lower.")
    if ranking.untried:
        notes.append(f"{len(ranking.untried):,} others would take too long, and were not tried.")
    return markup.heading(heading) + ranked(rows) + (markup.aside(" ".join(notes)) if notes else "")


def _cases(
    situation: Situation, asked: str, header: Sequence[str], case: Callable[[str], list[str]]
) -> str:
    """What would follow from each answer, or from the likeliest few."""
    assert situation.posteriors is not None
    chances = {state: p for state, p in situation.posteriors[asked].items() if p}
    shown = sorted(chances, key=chances.__getitem__, reverse=True)[:_MAX_CASES]
    rows = [
        [escape(state), escape(numerals.percent(chance)), *case(state)]
        for state, chance in chances.items()
        if state in shown
    ]
    table = markup.table([f"If {situation.network[asked].title}", "Chance", *header], rows)
    if len(chances) > len(shown):
        table += markup.aside(f"These are the likeliest {len(shown)} of {len(chances):,} answers.")
    return table
