"""The Watch tool: one sample drawn on the canvas, an event at a time."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from board.shared import solutions
from board.shared.beliefs import belief_drawing
from board.view import (
    Blocks,
    Drawing,
    EdgeMark,
    NodeMark,
    Unfinished,
    View,
    markup,
    numerals,
    op,
    text,
)
from board.workspace import Situation, Workspace
from engine import InvalidQuery
from engine.inference.sampling import METHODS, Method
from engine.inference.sampling import events as ev
from engine.inference.sampling.arguments import seeded
from engine.inference.sampling.problem import SamplingProblem
from engine.inference.sampling.walk import Samples, walk_work
from engine.work import Progress, Work

from . import cards, controls, narration
from .runs import KEPT_BYTES
from .settings import SamplingSettings
from .verdict import obstacle

HINT = "Step through one sample. Click a state to observe it."
_MOST_EVENTS = 5_000
"""A sample is reached by drawing those before it, so only so many can be watched."""


class Recording:
    """The samples of one walk, as far as anyone has looked."""

    def __init__(self, prepare: Callable[[], Work[Samples]], last: int) -> None:
        self.samples: list[tuple[ev.Event, ...]] = []
        self.job = object()
        self._prepare, self._last = prepare, last
        self._recorder, self._heavy = self._record(), False

    def _record(self) -> Work[None]:
        self.samples = []
        for events in (yield from self._prepare()):
            sample = []
            for event in events:
                sample.append(event)
                yield Progress(0)
            self.samples.append(tuple(sample))
            yield Progress(0)

    def has(self, number: int) -> bool:
        return len(self.samples) > (self._last if self._heavy else number)

    def reach(self, number: int) -> Work[None]:
        """A sampler with large tables must not outlive its job, so it records all at once."""
        held = 0
        try:
            while not self.has(number):
                held = max(held, next(self._recorder).memory)
                self._heavy |= held > KEPT_BYTES
                yield Progress(0, held)
        finally:
            if self._heavy:
                self._recorder, self._heavy = self._record(), False


class Reel(NamedTuple):
    """The samples up to the one in view, and the number of the last that can be watched."""

    samples: Sequence[tuple[ev.Event, ...]]
    last: int

    @property
    def number(self) -> int:
        return len(self.samples) - 1

    @property
    def events(self) -> tuple[ev.Event, ...]:
        return self.samples[-1]

    @property
    def continues(self) -> bool:
        """Whether the samples are the sweeps of a chain."""
        return isinstance(start := self.events[0], ev.Started) and start.continues

    @property
    def place(self) -> str:
        return f"{'Sweep' if self.continues else 'Sample'} {self.number + 1}"


def view(workspace: Workspace) -> View:
    situation = workspace.situation
    if situation.target is None:
        return View(belief_drawing(situation), obstacle(situation))
    above = obstacle(situation), controls.choice(SamplingSettings.of(situation.scene), METHODS)
    try:
        reel = current_reel(workspace, situation)
    except Unfinished:
        return View(cards.with_rows(belief_drawing(situation), {}), above)
    return View(drawing(situation, reel), above, _panel(situation, reel))


def method_of(situation: Situation) -> Method:
    return controls.single(SamplingSettings.of(situation.scene), METHODS)


def current_reel(workspace: Workspace, situation: Situation) -> Reel:
    settings, method = SamplingSettings.of(situation.scene), method_of(situation)
    question = situation.network, situation.evidence, situation.scene.interventions

    def prepare() -> Work[Samples]:
        problem, random = SamplingProblem(*question), seeded(settings.seed)
        return walk_work(problem, method, random, settings.proposal)

    key = question, method, settings.seed, settings.proposal
    last = _MOST_EVENTS // max(5, len(situation.network))
    recording = workspace.kept("sampling.watch", key, lambda: Recording(prepare, last))
    number = min(settings.sample, last)
    if not recording.has(number):
        job = recording.job, number
        workspace.jobs.result(job, "Sampling", lambda: recording.reach(number))
    return Reel(recording.samples[: number + 1], last)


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
        rows[event.variable] = event.distribution, numerals.probabilities(event.distribution)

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
        if parent in involved and not (parent in consulted and child in consulted)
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
    yield markup.heading(f"{reel.place}, step {len(past)} of {len(reel.events)}")
    yield from _step(situation, reel, past)
    yield solutions.buttons("sample_solution")


def solution(workspace: Workspace) -> solutions.Document:
    """The whole of the sample in view."""
    situation = workspace.situation
    if situation.target is None:
        raise InvalidQuery("The network has no chance variable to sample.")
    reel, seed = current_reel(workspace, situation), SamplingSettings.of(situation.scene).seed
    solutions.require_short(len(reel.events))
    setting = markup.paragraph(f"{reel.place}, with seed {seed}."), *solutions.givens(situation)
    sections = [solutions.section("The question", setting, belief_drawing(situation))]
    for count in range(1, len(reel.events) + 1):
        blocks = _step(situation, reel, reel.events[:count])
        sections.append(solutions.section(f"Step {count}", blocks))
    title = controls.LOOKS[method_of(situation)].name
    return solutions.Document(title, situation.scene.title, sections)


def _step(situation: Situation, reel: Reel, past: Sequence[ev.Event]) -> Blocks:
    yield narration.sentence(situation, past, method_of(situation))
    yield narration.table(situation.network, past[-1])
    yield narration.weight(ev.log_factors(past))
    if len(past) == len(reel.events):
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
    kept = sum(not ev.rejected(events) for events in reel.samples)
    return f"{kept} of {text.plural(len(reel.samples), 'sample')} kept so far."
