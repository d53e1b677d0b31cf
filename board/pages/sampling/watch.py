"""The Watch tool: one sample drawn on the canvas, an event at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from board.shared.beliefs import belief_drawing
from board.view import Blocks, Drawing, EdgeMark, NodeMark, View, markup, numerals, op, text
from board.workspace import Situation, Workspace
from engine.inference.sampling import METHODS, Method, walk
from engine.inference.sampling import events as ev

from . import cards, controls, narration
from .settings import SamplingSettings
from .verdict import obstacle

HINT = "Step through one sample. Click a state to observe it."
_MOST_EVENTS = 5_000
"""A sample is reached by replaying those before it, so only so many can be watched."""


@dataclass
class Reel:
    """The samples of one walk, wound forward to the one in view."""

    question: tuple[object, ...]
    source: Iterator[tuple[ev.Event, ...]]
    last: int
    number: int = -1
    events: tuple[ev.Event, ...] = ()
    rejected_before: int = 0

    @property
    def continues(self) -> bool:
        """Whether the samples are the sweeps of a chain."""
        return isinstance(start := self.events[0], ev.Started) and start.continues

    def wind_to(self, number: int) -> None:
        while self.number < min(number, self.last):
            self.rejected_before += ev.rejected(self.events)
            self.number, self.events = self.number + 1, next(self.source)


def view(workspace: Workspace) -> View:
    situation = workspace.situation
    if situation.target is None:
        return View(belief_drawing(situation), obstacle(situation))
    above = obstacle(situation), controls.choice(SamplingSettings.of(situation.scene), METHODS)
    reel = current_reel(workspace, situation)
    return View(drawing(situation, reel), above, _panel(situation, reel))


def method_of(situation: Situation) -> Method:
    return controls.single(SamplingSettings.of(situation.scene), METHODS)


def current_reel(workspace: Workspace, situation: Situation) -> Reel:
    settings, net, method = (
        SamplingSettings.of(situation.scene),
        situation.network,
        method_of(situation),
    )
    evidence, do = situation.evidence, situation.scene.interventions
    question = net, evidence, do, method, settings.seed, settings.proposal
    reel: Reel | None = workspace.scratch.get("sampling.watch")
    if reel is None or reel.question != question or reel.number > settings.sample:
        source = walk(net, evidence, method, settings.seed, do, proposal=settings.proposal)
        reel = Reel(question, source, last=_MOST_EVENTS // max(5, len(net)))
        workspace.scratch["sampling.watch"] = reel
    reel.wind_to(settings.sample)
    return reel


def so_far(reel: Reel, situation: Situation) -> tuple[ev.Event, ...]:
    return reel.events[: SamplingSettings.of(situation.scene).step + 1]


def drawing(situation: Situation, reel: Reel) -> Drawing:
    """Settled variables show their state; the one being drawn shows the chances it had."""
    past, net = so_far(reel, situation), situation.network
    event, world = past[-1], ev.world_after(past)
    rows: dict[str, cards.Rows] = {}
    for name, state in world.items():
        full = [float(i == state) for i in range(len(net[name].states))]
        rows[name] = full, ["●" if value else "" for value in full]
    if isinstance(event, ev.Drawn | ev.Resampled):
        rows[event.variable] = event.distribution, numerals.percents(event.distribution)

    base = belief_drawing(situation, hint=HINT)
    acting, consulted = _acting(situation, event), _consulted(event)
    nodes = {name: NodeMark(faded=True) for name in net if name not in world}
    nodes |= {name: NodeMark("target", "block") for name in getattr(event, "block", ())}
    nodes |= dict(base.nodes)
    blanket = isinstance(event, ev.Resampled | ev.Proposed)
    given = NodeMark("marked", "MB" if blanket else "given")
    nodes |= {name: given for name in consulted if name not in situation.scene.interventions}
    nodes |= {name: NodeMark("marked", "given") for name in getattr(event, "earlier", ())} | acting
    involved = {*acting, *consulted, *getattr(event, "block", ())}
    lit = {
        (parent, child): EdgeMark("marked")
        for child in (involved if blanket else acting)
        for parent in net[child].parents
        if parent in involved and {parent, child} - set(consulted)
    }
    return cards.with_rows(base, rows, nodes=nodes, edges=lit | dict(base.edges))


def _acting(situation: Situation, event: ev.Event) -> dict[str, NodeMark]:
    net = situation.network
    match event:
        case ev.Drawn(name, state) | ev.Resampled(name, state):
            return {name: NodeMark("active", "draw", f"comes up {net[name].states[state]}")}
        case ev.Checked(name, _, passed):
            return {name: NodeMark("active", "agrees") if passed else NodeMark("error", "rejected")}
        case ev.Weighed(name, _, log_factor):
            return {name: NodeMark("observed", "seen", f"weight × {numerals.from_log(log_factor)}")}
        case ev.Proposed(changes, _, accepted):
            mark = NodeMark("active", "accepted") if accepted else NodeMark("error", "refused")
            return {
                name: NodeMark(mark.tone, mark.badge, f"proposed {net[name].states[state]}")
                for name, state in changes.items()
            }
    return {}


def _consulted(event: ev.Event) -> ev.World:
    match event:
        case ev.Drawn() | ev.Weighed():
            return event.given
        case ev.Resampled() | ev.Proposed():
            return event.blanket or {}
    return {}


def _panel(situation: Situation, reel: Reel) -> Blocks:
    past = so_far(reel, situation)
    at_end = len(past) == len(reel.events)
    behind, ahead = reel.number > 0 or len(past) > 1, reel.number < reel.last or not at_end
    yield markup.controls(
        markup.button("Back", op("watch", steps=-1) if behind else None, repeats=True),
        markup.button("Next", op("watch", steps=1) if ahead else None, repeats=True),
        markup.button("Whole sample", op("watch_sample") if ahead else None, repeats=True),
        markup.button("Restart", op("watch_again"), tip="From the first sample, with a new seed"),
    )
    place = f"{'Sweep' if reel.continues else 'Sample'} {reel.number + 1}"
    yield markup.heading(f"{place}, step {len(past)} of {len(reel.events)}")
    yield narration.sentence(situation, past, method_of(situation))
    yield narration.table(situation.network, past[-1])
    yield narration.weight(ev.log_factors(past))
    if at_end:
        yield markup.aside(ending(reel, method_of(situation)))


def ending(reel: Reel, method: Method) -> str:
    if -math.inf in ev.log_factors(reel.events):
        return "The sample has weight 0, so it adds nothing to the estimate."
    if method in controls.WEIGHTED:
        return "The sample is complete, and counts by its weight."
    if reel.continues:
        return "The sweep is complete. After the burn-in, each counts as one sample."
    if method not in ("prior", "rejection"):
        return "The sample is complete, and is counted."
    seen = reel.number + 1
    kept = seen - reel.rejected_before - ev.rejected(reel.events)
    return f"{kept} of {text.plural(seen, 'sample')} kept so far."
