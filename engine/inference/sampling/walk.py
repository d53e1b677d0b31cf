"""One sample after another in slow motion, from the samplers of plain.py."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ...model.evidence import Evidence
from ...model.network import Network
from ...work import Effort, Work, finish
from . import plain
from .arguments import check_method, seeded
from .blocks import Block
from .events import Event, Resampled, Started
from .kernels import KERNELS, Jump, TransitionKernel
from .problem import SamplingProblem
from .proposals import PROPOSALS
from .starts import first_states
from .tables import Draw, Random

Samples = Iterator[Iterator[Event]]
"""Take all the events of a sample before the next sample."""

_FORWARD = {
    "prior": plain.prior_sample,
    "rejection": plain.rejection_sample,
    "likelihood": plain.likelihood_sample,
}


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
    return map(tuple, finish(walk_work(problem, method, seeded(seed), proposal)))


def walk_work(
    problem: SamplingProblem, method: str, random: Random, proposal: str
) -> Work[Samples]:
    """What `walk` prepares. Each event is worked out only when it is taken."""
    return problem.paced(_samples(problem, method, random, proposal))


def _samples(
    problem: SamplingProblem, method: str, random: Random, proposal: str
) -> Effort[Samples]:
    if method in _FORWARD:
        return (_FORWARD[method](problem, random) for _ in count())
    yield from problem.prepare(problem.ancestors)
    if method == "importance":
        q = (yield from PROPOSALS[proposal](problem)).tables
        return (plain.importance_sample(problem, q, random) for _ in count())
    kernel = yield from KERNELS[method](problem)
    if not kernel.moves:
        return (_afresh(kernel, random) for _ in count())
    states = yield from first_states(kernel, 1, random)
    world = dict(zip(problem.net, states[:, 0].tolist(), strict=True))
    return (_sweep(kernel, method, number, world, random) for number in count())


def _afresh(kernel: TransitionKernel, random: Random) -> Iterator[Event]:
    """An exact sample, where no chain is needed."""
    problem, world = kernel.problem, dict(kernel.problem.fixed)
    in_block = len(problem.relevant)
    yield Started(problem.fixed)
    yield from _redraw_block(problem, kernel.then[:in_block], world, random)
    for draw in kernel.then[in_block:]:
        yield plain.draw(draw.table, world, random)


def _sweep(
    kernel: TransitionKernel, method: str, number: int, world: dict[str, int], random: Random
) -> Iterator[Event]:
    yield Started(dict(world), continues=True)
    match method, kernel.moves[0]:
        case "gibbs-single-site", _:
            yield from plain.gibbs_sweep(kernel.problem, world, random)
        case "metropolis", Jump(proposal=proposal):
            yield from plain.metropolis_sweep(kernel.problem, proposal.tables, world, random)
        case _:
            yield from _blocked_sweep(kernel, number, world, random)


def _blocked_sweep(
    kernel: TransitionKernel, number: int, world: dict[str, int], random: Random
) -> Iterator[Event]:
    """The kernel chooses the blocks and eliminates each. The draws and other moves are plain."""
    problem = kernel.problem
    for move in kernel.sweep(number):
        if isinstance(move, Block):
            states = problem.blank(1)
            states[:, 0] = [world[name] for name in problem.net]
            yield from _redraw_block(problem, finish(move.draws(states)), world, random)
        elif isinstance(move, Jump):
            yield plain.jump(problem, move.proposal.tables, world, random)
        else:
            for name in move.names:
                yield plain.redraw(problem, name, world, random, problem.ancestors)
    for draw in kernel.then:
        yield plain.draw(draw.table, world, random)


def _redraw_block(
    problem: SamplingProblem, draws: Sequence[Draw], world: dict[str, int], random: Random
) -> Iterator[Resampled]:
    block = tuple(draw.variable for draw in draws)
    blanket = plain.blanket(problem, block, world, problem.ancestors)
    for draw in draws:
        drawn = plain.draw(draw.table, world, random)
        yield Resampled(drawn.variable, drawn.state, drawn.distribution, block, blanket)
