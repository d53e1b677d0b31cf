"""The events of one sample, in words and as rows of tables."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from board.shared import conditions
from board.view import Tone, markup, numerals, text
from board.workspace import Situation
from engine import Network
from engine.inference.sampling import Method
from engine.inference.sampling import events as ev

from .controls import CHAINS, WEIGHTED

_MOST_ROWS = 4
_MOST_COLUMNS = 4


def sentence(situation: Situation, past: Sequence[ev.Event], method: Method) -> str:
    """A callout that says what happens in the last of a sample's events so far."""
    tone: Tone = "target"
    net, event = situation.network, past[-1]
    match event:
        case ev.Started():
            words = _started(situation, event, method)
        case ev.Drawn():
            words = _drawn(situation, event)
        case ev.Checked():
            words, tone = _checked(net, event), "active" if event.passed else "error"
        case ev.Weighed(variable, given, log_factor):
            where = f" given {_facts(situation, given, 'marked')}" if given else ""
            words = (
                f"The finding on {_names(net, [variable], 'observed')} has likelihood "
                f"{numerals.from_log(log_factor)}{where}. That multiplies the weight."
            )
        case ev.Resampled():
            words = _resampled(situation, event, past)
        case ev.Proposed():
            words, tone = _proposed(situation, event), "active" if event.accepted else "error"
    return markup.callout(words, tone)


def _names(net: Network, names: Iterable[str], tone: Tone) -> str:
    return text.listing((markup.name(net[name].title, tone) for name in names), 4)


def _facts(situation: Situation, world: ev.World, tone: Tone) -> str:
    def fact(name: str, state: int) -> str:
        words = conditions.fact(situation, name, situation.network[name].states[state])
        return markup.name(words, "intervened" if name in situation.scene.interventions else tone)

    return text.listing(map(fact, world, world.values()), 4)


def _started(situation: Situation, event: ev.Started, method: Method) -> str:
    if event.continues:
        fixed = "Observed and set" if situation.scene.interventions else "Observed"
        return f"A sweep starts from the previous sample. {fixed} states never change."
    fix = f"Fix {_facts(situation, event.states, 'observed')}. " if event.states else ""
    if method in WEIGHTED:
        return f"{fix}Start with weight 1, and draw parents first."
    if method in CHAINS:
        return f"{fix}No chain runs here: each sample is drawn exactly, whatever the last one was."
    return f"{fix}Draw each {'other ' * bool(fix)}variable after its parents."


def _outcome(net: Network, event: ev.Drawn | ev.Resampled) -> str:
    state = markup.name(net[event.variable].states[event.state], "active")
    chance = markup.escape(numerals.probabilities(event.distribution)[event.state])
    return f"It comes up {state}, which had a chance of {chance}."


def _drawn(situation: Situation, event: ev.Drawn) -> str:
    net = situation.network
    source = "its table" if event.log_correction is None else "the proposal"
    row = f", given {_facts(situation, event.given, 'marked')}" if event.given else ""
    words = f"Draw {_names(net, [event.variable], 'active')} from {source}{row}. "
    words += _outcome(net, event)
    if event.log_correction is not None:
        words += f" P / Q = {numerals.from_log(event.log_correction)} multiplies the weight."
    return words


def _checked(net: Network, event: ev.Checked) -> str:
    name = _names(net, [event.variable], "observed")
    if 0 < event.chance < 1:
        odds = (
            f"The soft finding on {name} keeps {markup.escape(numerals.probability(event.chance))}"
        )
        return f"{odds} of such samples. This one {'passes' if event.passed else 'is rejected'}."
    if event.passed:
        return f"{name} agrees with its finding."
    return f"{name} disagrees with its finding, so the sample is rejected."


def _resampled(situation: Situation, event: ev.Resampled, past: Sequence[ev.Event]) -> str:
    """It names all that the chance depends on."""
    net, world = situation.network, ev.world_after(past)
    words = f"Redraw {_names(net, [event.variable], 'active')}"
    if len(event.block) > 1:
        words += f", of the block {_names(net, event.block, 'target')},"
    given = []
    if earlier := {name: world[name] for name in event.earlier}:
        given.append(f"the block's new {_facts(situation, earlier, 'marked')}")
    if event.blanket:
        # Children with no finding at or below them are summed out, and drawn afterwards.
        near = {*event.block, *event.blanket}
        whole = all(near.issuperset(net.graph.children(name)) for name in event.block)
        which = "the Markov blanket (MB)" if whole else "part of the Markov blanket (MB):"
        given.append(f"{which} {_facts(situation, event.blanket, 'marked')}")
    if soft := [name for name in event.block[len(earlier) :] if name in situation.evidence]:
        given.append(f"the soft evidence on {_names(net, soft, 'observed')}")
    if given:
        words += f" given {', and '.join(given)}"
    return f"{words.rstrip(',')}. {_outcome(net, event)}"


def _proposed(situation: Situation, event: ev.Proposed) -> str:
    what = "a whole new sample:" if event.blanket is None else "changing to"
    why = "weights" if event.blanket is None else "probabilities"
    return (
        f"Propose {what} {_facts(situation, event.changes, 'active')}. The ratio of {why} gives it "
        f"a chance of {markup.escape(numerals.probability(event.chance))}, and it is "
        f"{'accepted' if event.accepted else 'refused'}."
    )


def table(net: Network, event: ev.Event) -> str:
    """The distribution that the event read, if it read one."""
    match event:
        case ev.Drawn(variable, state, given, log_correction=None):
            return _own_table(net, variable, given, state)
        case ev.Weighed(variable, given, _, state) if state is not None:
            return _own_table(net, variable, given, state)
        case ev.Drawn() | ev.Resampled():
            label = "proposal" if isinstance(event, ev.Drawn) else "conditional"
            return _rows(net, event.variable, "", [(label, event.distribution)], 0, event.state)
    return ""


def _own_table(net: Network, name: str, given: ev.World, state: int) -> str:
    node = net[name]
    rows = node.table.reshape(-1, len(node.states))
    used = int(np.ravel_multi_index([given[p] for p in node.parents], net.shape(node.parents)))
    near = _around(used, len(rows), _MOST_ROWS)
    shown = [(", ".join(net.row_states(name, row)), rows[row].tolist()) for row in near]
    parents = ", ".join(net[parent].title for parent in node.parents)
    return _rows(net, name, parents, shown, used - near[0], state)


def _rows(
    net: Network,
    name: str,
    corner: str,
    rows: Sequence[tuple[str, Sequence[float]]],
    used: int,
    state: int,
) -> str:
    columns = _around(state, len(net[name].states), _MOST_COLUMNS)
    lines = []
    for number, (label, distribution) in enumerate(rows):
        figures = numerals.probabilities(distribution)
        if number == used:
            cells = [markup.name(figures[i], "active" if i == state else None) for i in columns]
            lines.append([markup.name(f"▸ {label}", "marked"), *cells])
        else:
            lines.append([markup.escape(cell) for cell in (label, *(figures[i] for i in columns))])
    header = [corner, *(net[name].states[i] for i in columns)]
    chances = f"The chances of {markup.escape(net[name].title)}:"
    return markup.aside(chances) + markup.table(header, lines)


def _around(index: int, length: int, most: int) -> range:
    first = index // most * most
    return range(first, min(length, first + most))


def weight(log_factors: Sequence[float]) -> str:
    """The weight so far, as a product."""
    if not log_factors:
        return ""
    factors = ["…"] * (len(log_factors) > 3) + [numerals.from_log(f) for f in log_factors[-3:]]
    total = markup.name(numerals.from_log(math.fsum(log_factors)), "target")
    return markup.paragraph(f"weight = {' × '.join(['1', *factors])} = {total}")
