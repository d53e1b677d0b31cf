"""The Follow tool: one belief, finding by finding, and a sentence on explaining away."""

from collections.abc import Iterable
from itertools import repeat

from board.view import Blocks, Tone, View, markup, numerals, op, text
from board.view.axes import Axis
from board.view.markup import escape
from board.workspace import Situation, Workspace, state_choice
from engine.factors.factor import Array
from engine.independence.impact import course_work
from engine.inference.explaining_away import ExplainingAway, explaining_away_work
from engine.model.evidence import describe

from . import premises
from .frame import framed
from .settings import EvidenceSettings

_MAX_STEPS = 6
_THINNEST = 0.012


def view(workspace: Workspace) -> View:
    return framed(workspace, _panel(workspace.situation))


def _panel(situation: Situation) -> Blocks:
    scene, target = situation.scene, situation.target
    if target is None or situation.posteriors is None:
        return
    yield state_row(situation, target)
    yield _course(situation, target)
    if case := situation.worked_out(
        ("explaining away", target),
        "Looking for explaining away",
        lambda: explaining_away_work(situation.network, situation.evidence, target),
    ):
        yield markup.callout(_sentence(case, situation))
    yield premises.policy_change(situation, target) + premises.after_doing(scene)
    if scene.evidence or scene.interventions:
        yield markup.row(markup.button("Retract all", op("retract")), _weight(situation))
    else:
        yield markup.aside(escape(scene.description))


def _weight(situation: Situation) -> str:
    """An intervention is no event, so only findings have a probability."""
    if not situation.evidence or situation.posteriors is None:
        return ""
    measure = "P(evidence) ="
    if any(isinstance(finding, tuple) for finding in situation.evidence.values()):
        measure = "Weight of the evidence:"
    elif not situation.evidence.keys().isdisjoint(situation.network.continuous):
        measure = "Density of the evidence:"
    return markup.aside(f"{measure} {numerals.from_log(situation.posteriors.log_evidence)}")


def followed_state(situation: Situation, target: str) -> str:
    return text.usual_state(
        situation.network[target].states, EvidenceSettings.of(situation.scene).state
    )


def followed_index(situation: Situation, target: str) -> int:
    return situation.network[target].index(followed_state(situation, target))


def state_row(situation: Situation, target: str, *more: str) -> str:
    node = situation.network[target]
    if node.continuous:
        return markup.row(
            markup.heading(f"Belief in {node.title}"), markup.aside("mean ± sd"), *more
        )
    state = followed_state(situation, target)
    buttons = state_choice(EvidenceSettings.of(situation.scene), node.states, state)
    return markup.row(markup.heading(f"Belief in {node.title} ="), *buttons, *more)


def shown(situation: Situation, target: str, belief: Array) -> str:
    """The followed state's share of a `belief` in the target, or its mean and sd, for a card."""
    if situation.network[target].continuous:
        return numerals.spread(*belief.tolist())
    return numerals.probabilities(belief.tolist())[followed_index(situation, target)]


def bars(
    situation: Situation, target: str, rows: Iterable[tuple[str, Array | None, Tone | None]]
) -> str:
    """A labelled bar for each belief in the target's followed state, or for where it lies."""
    rows, lines = list(rows), []
    for label, belief, tone in rows:
        figure = "undefined" if belief is None else shown(situation, target, belief)
        if belief is None:
            bar = markup.bar(0, tone)
        elif situation.network[target].continuous:
            bar = _stretch(belief, [each for _, each, _ in rows if each is not None], tone)
        else:
            bar = markup.bar(belief[followed_index(situation, target)], tone)
        lines.append(f"<span>{escape(label)}</span> <b>{escape(figure)}</b>{bar}")
    return f'<div class="bb-steps">{"".join(lines)}</div>'


def _stretch(belief: Array, among: list[Array], tone: Tone | None) -> str:
    """From one sd below the mean to one above. The axis is the first belief's, if the rest fit."""
    reach = [4, *[1.2] * (len(among) - 1)]
    axis = Axis.covering((m - k * sd, m + k * sd) for (m, sd), k in zip(among, reach, strict=True))
    mean, sd = belief.tolist()
    start = min(axis.share(mean - sd), 1 - _THINNEST)
    return markup.bar(max(axis.share(mean + sd) - start, _THINNEST), tone, start)


def _course(situation: Situation, target: str) -> str:
    network, evidence = situation.network, situation.evidence
    first = max(0, len(evidence) - _MAX_STEPS + 1)
    labels = [f"The first {text.plural(first, 'finding')}" if first else "No evidence"]
    labels += [f"+ {describe(network[name], evidence[name])}" for name in list(evidence)[first:]]
    beliefs = situation.worked_out(
        ("course", target),
        "Following the findings",
        lambda: course_work(situation.in_force, evidence, target, first),
    )
    return bars(situation, target, zip(labels, beliefs, repeat(None)))


def _sentence(case: ExplainingAway, situation: Situation) -> str:
    network = situation.network

    def finding(name: str) -> str:
        return markup.name(describe(network[name], situation.evidence[name]), "observed")

    if network[case.cause].continuous:
        size = abs(case.raised - case.prior) / 100
        prior, raised, lowered = (
            numerals.measure(m, size) for m in (case.prior, case.raised, case.lowered)
        )
        return (
            f"{text.listing(map(finding, case.effects), 3)} moved the mean of "
            f"{markup.name(network[case.cause].title, 'target')} from {prior} to {raised}. "
            f"{finding(case.rival)} explains that away, and takes it to {lowered}."
        )
    cause = markup.name(describe(network[case.cause], case.state), "target")
    prior, raised, lowered = (
        escape(numerals.probability(p)) for p in (case.prior, case.raised, case.lowered)
    )
    return (
        f"{finding(case.rival)} explains away {cause}. "
        f"{text.listing(map(finding, case.effects), 3)} raised it from {prior} to {raised}; "
        f"with another cause to account for that, it falls to {lowered}."
    )
