"""The samplers as a textbook writes them, one variable of one sample at a time.

Each function fills in a `world`, which maps variables to the positions of their states, and yields
what happens. Watch shows those events, and the vectorised samplers are tested against them.

>>> from engine import Network, Variable
>>> from engine.inference.sampling.arguments import seeded
>>> rain = Variable("Rain", ["yes", "no"], table=[0.2, 0.8])
>>> wet = Variable("Wet", ["yes", "no"], ["Rain"], [[0.9, 0.1], [0.1, 0.9]])
>>> problem = SamplingProblem(Network([rain, wet]), {"Wet": "yes"})
>>> (step,) = gibbs_sweep(problem, {"Rain": 1, "Wet": 0}, seeded(0))
>>> round(step.distribution[0], 3)  # 0.2 × 0.9 against 0.8 × 0.1
0.692
"""

import math
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np

from ...factors.factor import Array, Factor
from ...factors.logs import normalise
from .events import Checked, Drawn, Event, Proposed, Resampled, Started, Weighed, World
from .problem import SamplingProblem
from .tables import FORBIDDEN, Random, log

Tables = Mapping[str, Factor]
"""A proposal Q: for some variables, a table to draw from in place of their own."""


def prior_sample(problem: SamplingProblem, random: Random) -> Iterator[Event]:
    """Draw every variable after its parents. Keep the sample if it agrees with the findings."""
    world = _forced(problem)
    yield Started(dict(world))
    for name in problem.order:
        if name not in world:
            yield draw(problem.net.factor(name), world, random)
    for name in problem.order:
        if name in problem.observed:
            yield (check := _check(problem, name, world, random))
            if not check.passed:
                return


def rejection_sample(problem: SamplingProblem, random: Random) -> Iterator[Event]:
    """The same, but give up at the first disagreement."""
    world = _forced(problem)
    yield Started(dict(world))
    for name in problem.order:
        if name not in world:
            yield draw(problem.net.factor(name), world, random)
        if name in problem.observed:
            yield (check := _check(problem, name, world, random))
            if not check.passed:
                return


def likelihood_sample(problem: SamplingProblem, random: Random) -> Iterator[Event]:
    """Fix the findings and draw the rest. The weight is ∏ P(finding | its parents)."""
    world = dict(problem.fixed)
    yield Started(problem.fixed)
    for name in problem.order:
        if name not in world:
            yield draw(problem.net.factor(name), world, random)
        if name in problem.observed:
            yield _weigh(problem, name, world)


def importance_sample(problem: SamplingProblem, q: Tables, random: Random) -> Iterator[Event]:
    """The same, but each draw from Q also multiplies the weight by P / Q."""
    world = dict(problem.fixed)
    yield Started(problem.fixed)
    for name in problem.order:
        if name in q:
            drawn = draw(q[name], world, random)
            ratio = _entry(problem.net.factor(name), world) / _entry(q[name], world)
            yield Drawn(name, drawn.state, drawn.given, drawn.distribution, _ln(ratio))
        elif name not in world:
            yield draw(problem.net.factor(name), world, random)
        if name in problem.observed:
            yield _weigh(problem, name, world)


def gibbs_sweep(problem: SamplingProblem, world: dict[str, int], random: Random) -> Iterator[Event]:
    """Redraw each unknown variable in turn, given its Markov blanket."""
    for name in problem.free:
        yield redraw(problem, name, world, random, within=problem.net)


def metropolis_sweep(
    problem: SamplingProblem, q: Tables, world: dict[str, int], random: Random
) -> Iterator[Event]:
    """Propose a whole new sample, and then another state for each variable in turn.

    A proposal x' replaces x with probability min(1, P(x', e) Q(x | x') / P(x, e) Q(x' | x)).
    """
    yield jump(problem, q, world, random)
    for name in problem.relevant:
        scores = log_scores(problem, name, world, problem.ancestors)
        # Every other state is as likely to be proposed, so Q cancels.
        other = (world[name] + int(random.integers(1, len(scores)))) % len(scores)
        near = blanket(problem, [name], world, problem.ancestors)
        yield _accept({name: other}, scores[other] - scores[world[name]], near, world, random)
    for name in problem.barren:
        yield draw(problem.net.factor(name), world, random)


def draw(table: Factor, world: dict[str, int], random: Random) -> Drawn:
    """Draw the last variable of a table from the row that the others select."""
    *parents, name = table.scope
    given = {parent: world[parent] for parent in parents}
    row = tuple(table.values[tuple(given.values())].tolist())
    world[name] = _pick(row, random)
    return Drawn(name, world[name], given, row)


def redraw(
    problem: SamplingProblem,
    name: str,
    world: dict[str, int],
    random: Random,
    within: Container[str],
) -> Resampled:
    """The Gibbs move, in a chain over the variables `within`."""
    conditional = tuple(normalise(log_scores(problem, name, world, within))[0].tolist())
    world[name] = _pick(conditional, random)
    near = blanket(problem, [name], world, within)
    return Resampled(name, world[name], conditional, (name,), near)


def log_scores(problem: SamplingProblem, name: str, world: World, within: Container[str]) -> Array:
    """For each state x, the log of P(x | parents) ∏ P(child | its parents, x among them)."""
    net = problem.net
    scores = log(problem.findings.soft.get(name, np.ones(len(net[name].states))))
    for member in name, *net.graph.children_of[name]:
        if member in within:
            others = {other: world[other] for other in net[member].family if other != name}
            scores += log(net.factor(member).restrict(others).values)
    return scores


def blanket(
    problem: SamplingProblem, block: Sequence[str], world: World, within: Container[str]
) -> World:
    """The states of a block's parents, its children `within` the chain, and their parents."""
    graph = problem.net.graph
    children = {child for name in block for child in graph.children_of[name] if child in within}
    near = children.union(*(graph.parents_of[name] for name in (*block, *children))) - set(block)
    return {name: world[name] for name in sorted(near, key=problem.row.__getitem__)}


def jump(problem: SamplingProblem, q: Tables, world: dict[str, int], random: Random) -> Proposed:
    """Propose a sample from Q, whatever the last was. The ratio is then one of weights."""
    new = dict(world)
    changes = {name: draw(table, new, random).state for name, table in q.items()}
    log_ratio = log_weight(problem, q, new) - log_weight(problem, q, world)
    return _accept(changes, log_ratio, None, world, random)


def log_weight(problem: SamplingProblem, q: Tables, world: World) -> float:
    """ln P(x, e) − ln Q(x). It is finite even for an impossible x, so that a chain can leave it."""
    logs = [_weigh(problem, name, world).log_factor for name in problem.findings.names]
    logs += [_ln(_entry(problem.net.factor(name), world)) for name in q]
    log_q = sum(math.log(_entry(table, world) or 1) for table in q.values())
    return max(sum(logs), FORBIDDEN) - log_q


def _accept(
    changes: World, log_ratio: float, near: World | None, world: dict[str, int], random: Random
) -> Proposed:
    chance = math.exp(min(0, log_ratio))
    if accepted := random.random() < chance:
        world.update(changes)
    return Proposed(changes, chance, accepted, near)


def _check(problem: SamplingProblem, name: str, world: World, random: Random) -> Checked:
    if name in problem.findings.hard:
        agrees = world[name] == problem.findings.hard[name]
        return Checked(name, float(agrees), agrees)
    likelihood = problem.findings.soft[name]
    chance = float(likelihood[world[name]] / (likelihood.max() or 1))
    return Checked(name, chance, random.random() < chance)


def _weigh(problem: SamplingProblem, name: str, world: World) -> Weighed:
    state = world[name]
    if name in problem.findings.soft:
        return Weighed(name, {name: state}, _ln(problem.findings.soft[name][state]), None)
    parents = {parent: world[parent] for parent in problem.net[name].parents}
    return Weighed(name, parents, _ln(_entry(problem.net.factor(name), world)), state)


def _forced(problem: SamplingProblem) -> dict[str, int]:
    """A finding on a variable that is set may contradict it, which only a draw shows."""
    return {n: state for n, state in problem.forced.items() if n not in problem.findings.hard}


def _pick(distribution: Sequence[float], random: Random) -> int:
    """The first state at which the cumulative probability passes a uniform number."""
    cumulative = list(accumulate(distribution))
    # The bits that `tables.Draw` takes, so that one seed gives both the same sample.
    uniform = int(random.bit_generator.random_raw()) % 2**32 / 2**32
    return bisect_right(cumulative, uniform * cumulative[-1])


def _entry(table: Factor, world: World) -> float:
    return float(table.values[tuple(world[name] for name in table.scope)])


def _ln(probability: float) -> float:
    return math.log(probability) if probability else -math.inf
