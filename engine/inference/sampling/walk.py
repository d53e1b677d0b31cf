"""One sample in slow motion: the samplers' own draws and moves, on a batch of one."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ...factors.factor import Factor
from ...model.evidence import Evidence
from ...model.network import Network
from .arguments import check_method, seeded
from .blocks import Block
from .chains import first_states
from .events import Checked, Drawn, Event, Proposed, Resampled, Started, Weighed, World
from .forward import agreement
from .kernels import KERNELS, Jump, Kernel, Move
from .problem import SamplingProblem
from .proposals import Proposal, proposal_for
from .sites import Flip, accepted
from .tables import Draw, Random, normalise, possible


def walk(
    net: Network,
    evidence: Evidence | None,
    method: str,
    seed: int = 0,
    do: Mapping[str, str] | None = None,
    *,
    proposal: str = "look-ahead",
) -> Iterator[tuple[Event, ...]]:
    """The events of one sample after another, without end. For a chain, a sample is a sweep."""
    check_method(method, proposal)
    problem = SamplingProblem(net, evidence, do)
    walker = _Walker(problem, seeded(seed))
    if method in KERNELS:
        return walker.sweeps(KERNELS[method](problem))
    if method in ("prior", "rejection"):
        return iter(lambda: tuple(walker.filtered(early=method == "rejection")), None)
    chosen = proposal_for(problem, method, proposal)
    return iter(lambda: tuple(walker.weighted(chosen)), None)


class _Walker:
    def __init__(self, problem: SamplingProblem, random: Random) -> None:
        self.problem, self.random, self.graph = problem, random, problem.net.graph
        self.states = problem.blank(1)
        self.in_chain = problem.ancestors

    def world(self, names: Iterable[str]) -> World:
        return {name: int(self.states[self.problem.row[name], 0]) for name in names}

    def entry(self, log_factor: Factor) -> float:
        value = log_factor.restrict(self.world(log_factor.scope)).values
        return float(value) if possible(value) else -math.inf

    def row(self, table: Factor) -> tuple[float, ...]:
        return tuple(table.restrict(self.world(table.scope[:-1])).values.tolist())

    def drawn(self, draw: Draw, correction: Factor | None = None) -> Drawn:
        draw(self.states, self.random)
        *given, name = draw.table.scope
        log_correction = None if correction is None else self.entry(correction)
        state = self.world([name])[name]
        return Drawn(name, state, self.world(given), self.row(draw.table), log_correction)

    def filtered(self, *, early: bool) -> Iterator[Event]:
        problem = self.problem
        # A finding on a forced variable may contradict it, which only a draw shows.
        forced = {n: state for n, state in problem.forced.items() if n not in problem.findings.hard}
        yield Started(forced)
        waiting, observed = [], set(problem.findings.names)
        for draw in problem.draws(self.graph.topological_order):
            if draw.variable not in forced:
                yield self.drawn(draw)
            if draw.variable in observed:
                waiting.append(self.checked(draw.variable))
            if early and waiting:
                yield (check := waiting.pop())
                if not check.passed:
                    return
        for check in waiting:
            yield check
            if not check.passed:
                return

    def checked(self, name: str) -> Checked:
        passed = bool(agreement(self.problem, name, self.states, self.random)[0])
        likelihood = self.problem.findings.soft.get(name)
        if likelihood is None or not likelihood.any():
            return Checked(name, float(passed), passed)
        return Checked(name, likelihood[self.world([name])[name]] / likelihood.max(), passed)

    def weighted(self, proposal: Proposal) -> Iterator[Event]:
        problem = self.problem
        draws = {d.variable: d for d in (*proposal.draws, *problem.draws(problem.barren))}
        likelihoods = dict(problem.log_likelihoods)
        yield Started(problem.fixed)
        for name in self.graph.topological_order:
            if name in draws:
                yield self.drawn(draws[name], proposal.corrections.get(name))
            if name in likelihoods:
                state = problem.findings.hard.get(name)
                given = [name] if state is None else self.graph.parents_of[name]
                yield Weighed(name, self.world(given), self.entry(likelihoods[name]), state)

    def sweeps(self, kernel: Kernel) -> Iterator[tuple[Event, ...]]:
        problem, number = self.problem, 0
        continues = bool(kernel.moves)
        if continues:
            self.states = first_states(kernel, 1, self.random)[:, :1]
        if kernel.one_start:
            self.in_chain = set(problem.net)
        whole = problem.relevant if kernel.whole else []
        blanket = self.blanket(whole)
        while True:
            events: list[Event] = [
                Started(self.world(problem.net if continues else problem.fixed), continues)
            ]
            for move in kernel.sweep(number):
                events.extend(self.moved(move))
            events.extend(self.redrawn(kernel.then[: len(whole)], blanket))
            events.extend(self.drawn(draw) for draw in kernel.then[len(whole) :])
            yield tuple(events)
            number += 1

    def blanket(self, block: Sequence[str]) -> World:
        """A chain that draws the barren variables last has summed them out."""
        graph, inside = self.graph, set(block)
        children = {c for name in block for c in graph.children_of[name] if c in self.in_chain}
        near = children.union(*(graph.parents_of[name] for name in inside | children)) - inside
        return self.world(sorted(near, key=self.problem.row.__getitem__))

    def redrawn(self, draws: Sequence[Draw], blanket: World) -> Iterator[Resampled]:
        block = tuple(draw.variable for draw in draws)
        for event in map(self.drawn, draws):
            yield Resampled(event.variable, event.state, event.distribution, block, blanket)

    def moved(self, move: Move) -> Iterator[Event]:
        if isinstance(move, Block):
            yield from self.redrawn(move.draws(self.states), self.blanket(move.names))
        elif isinstance(move, Jump):
            new, log_ratio = move.propose(self.states, self.random)
            changes = {name: int(new[self.problem.row[name], 0]) for name in move.names}
            yield self.proposed(changes, log_ratio[0], None)
        elif isinstance(move, Flip):
            new, log_ratio = move.propose(self.states, self.random)
            for i, name in enumerate(move.names):
                yield self.proposed({name: int(new[i, 0])}, log_ratio[i, 0], self.blanket([name]))
        else:
            rows = normalise(move.log_scores(self.states))[0][:, :, 0].T.tolist()
            move(self.states, self.random)
            for (name, state), row in zip(self.world(move.names).items(), rows, strict=True):
                yield Resampled(name, state, tuple(row), (name,), self.blanket([name]))

    def proposed(self, changes: World, log_ratio: float, blanket: World | None) -> Proposed:
        taken = bool(accepted(np.array(log_ratio), self.random))
        if taken:
            self.states[[self.problem.row[name] for name in changes], 0] = [*changes.values()]
        return Proposed(changes, math.exp(min(0, log_ratio)), taken, blanket)
