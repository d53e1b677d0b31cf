"""The Do tool of the Evidence page: what is believed on seeing a state, beside on setting it."""

import streamlit as st

from board.view import MenuItem, Tone, markup, numerals, op, text
from board.view.markup import escape
from board.workspace import Situation, Workspace
from engine import Scene
from engine.inference.exact import Posteriors
from engine.model.evidence import describe

from . import follow, premises

_MAX_ROWS = 7
_SAME = 1e-12


def offered(situation: Situation) -> bool:
    return bool(premises.forced(situation.scene))


def menu_item(scene: Scene) -> MenuItem:
    chance = [n for n, node in scene.network.items() if node.random and not node.hidden]
    only = None if len(chance) == len(scene.network) else chance
    return MenuItem("Intervene", op("intervene"), per_state=True, only=only)


def _seeing(situation: Situation) -> Situation:
    """What it would be if the set states had been observed instead."""
    scene, forced = situation.scene, premises.forced(situation.scene)
    actions = {name: state for name, state in scene.interventions.items() if name not in forced}
    evidence = {**situation.evidence, **forced}
    return Situation(scene.replace(evidence=evidence, interventions=actions))


def show(workspace: Workspace, situation: Situation) -> None:
    if situation.target is not None and situation.posteriors is not None:
        st.html(panel(situation, situation.target, situation.posteriors))


def panel(situation: Situation, target: str, doing: Posteriors) -> str:
    scene, state, seen = (
        situation.scene,
        follow.followed_state(situation, target),
        _seeing(situation),
    )
    seeing = None if seen.set_aside else seen.posteriors
    forced = premises.forced(scene)
    event = text.listing((describe(scene.network[n], s) for n, s in forced.items()), 3)
    rest = ", evidence" if situation.evidence else ""
    bars = _bar(f"P( · | {event}{rest})", seeing, target, state, "observed") + _bar(
        f"P( · | do({event}){rest})", doing, target, state, "intervened"
    )
    if seeing is None:
        words = f"{markup.name(event)} can be set, but not compared with seeing it. "
        words += escape(str(seen.problem))
    else:
        words = _sentence(situation, seeing, doing, target, event)
    parts = [
        follow.state_row(situation, target),
        f'<div class="bb-steps">{bars}</div>',
        markup.callout(words, "intervened"),
        _others(situation, seeing, doing),
        markup.row(markup.button("Retract all", op("retract"))),
    ]
    return "".join(parts)


def _percent(beliefs: Posteriors | None, name: str, state: str) -> str:
    if beliefs is None:
        return "undefined"
    distribution = beliefs[name]
    return escape(numerals.percents(list(distribution.values()))[list(distribution).index(state)])


def _bar(label: str, beliefs: Posteriors | None, name: str, state: str, tone: Tone) -> str:
    bar = markup.bar(beliefs[name][state] if beliefs else 0, tone)
    return f"<span>{escape(label)}</span><b>{_percent(beliefs, name, state)}</b>{bar}"


def _gap(seeing: Posteriors, doing: Posteriors, name: str) -> float:
    return float(abs(seeing.vector(name) - doing.vector(name)).max())


def _sentence(
    situation: Situation, seeing: Posteriors, doing: Posteriors, target: str, event: str
) -> str:
    network, forced = situation.scene.network, premises.forced(situation.scene)
    said, followed = markup.name(event), markup.name(network[target].title, "target")
    if target in forced or isinstance(situation.evidence.get(target), str):
        return f"{followed} is known. Click another name to compare seeing with doing."
    if _gap(seeing, doing, target) < _SAME:
        return f"For {followed}, seeing {said} and setting it come to the same."
    causes = dict.fromkeys(parent for name in forced for parent in network[name].parents)
    known = {*situation.scene.interventions}
    known |= {name for name, found in situation.evidence.items() if isinstance(found, str)}
    about = text.listing((markup.name(network[n].title) for n in causes if n not in known), 3)
    onward = "" if target in causes else f", and that reaches {followed}"
    return (
        f"Seeing {said} is also news about {about}{onward}. "
        "Setting it cuts the edges from its causes, so only its effects remain."
    )


def _others(situation: Situation, seeing: Posteriors | None, doing: Posteriors) -> str:
    """The other variables on which seeing and doing differ most."""
    if seeing is None:
        return ""
    network = situation.scene.network
    gaps = {name: _gap(seeing, doing, name) for name in doing if name != situation.target}
    differing = sorted((name for name in gaps if gaps[name] >= _SAME), key=lambda n: -gaps[n])
    rows = []
    for name in differing[:_MAX_ROWS]:
        state = text.usual_state(network[name].states)
        cells = (_percent(beliefs, name, state) for beliefs in (seeing, doing))
        rows.append([escape(describe(network[name], state)), *cells])
    return markup.table(["They also differ on", "Seeing", "Doing"], rows) if rows else ""
