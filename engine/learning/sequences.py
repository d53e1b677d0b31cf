"""The tables of a network in time from sequences: by counting, or by EM (Baum and Welch).

Every step after the first has the same tables, so their counts are pooled. A continuous node is
fitted by regression, from sequences with no gaps.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.cases import Cases, Positions
from ..errors import InvalidQuery
from ..factors.factor import Array
from ..inference.temporal import Observations, track_work
from ..inference.temporal.observations import each_step, observations_work
from ..inference.temporal.tracking import Tracking
from ..model.dynamic import Dynamic, at_step, previous
from ..model.evidence import Evidence
from ..model.graph import spread
from ..model.lines import foretold, log_density
from ..model.network import Network
from ..model.nodes import Node
from ..work import Progress, Work, finish, in_turn, part
from .climbing import MOST_ITERATIONS, RESTARTS, Climber, Expectation, random_starts, without_zeros
from .counting import Counts, Prior, Tables, family_counts, weighted_logs
from .fitting import require_whole, with_fitted
from .regression import Regressor, family_triangles
from .step_counts import step_counts_work, worth_sweeping

Sequences = Iterable[Iterable[Evidence]] | Observations


@dataclass(frozen=True)
class SequenceFit:
    model: Dynamic
    log_likelihoods: list[float]
    """Of the start, and after each iteration. Counting is one iteration."""
    kept: tuple[str, ...]
    """The variables that keep their tables, as nothing that they bear on is ever seen."""
    counted: bool
    """Whether nothing was missing, so that EM was not needed."""
    converged: bool


class _Tied(NamedTuple):
    """One table, and whether it serves the first step, the later ones, or both."""

    node: Node
    at_first: tuple[bool, ...]
    net: Network
    """The node among its parents."""

    def counts(self, cases: Cases) -> Counts:
        if self.node.continuous:
            return family_triangles(self.net, self.node.name, cases)
        return family_counts(cases, self.node.family)

    def log_likelihood(self, cases: Cases, counts: Counts, table: Array) -> float:
        if self.node.discrete:
            return weighted_logs(counts, table)
        name, values = self.node.name, {**cases.states, **cases.numbers}
        mean, sd, size = foretold(self.net, name, values, table)
        return float(log_density(cases.numbers[name] - mean, sd, size)[0].sum())


def fit_sequences(
    model: Dynamic,
    sequences: Sequences,
    prior: Prior = "laplace",
    strength: float = 1.0,
    *,
    iterations: int | None = None,
    seed: int = 0,
) -> SequenceFit:
    """Like `fit`, from a list of sequences, each a list of steps as `track` takes them."""
    return finish(fit_sequences_work(model, sequences, prior, strength, iterations, seed))


def fit_sequences_work(
    model: Dynamic,
    sequences: Sequences,
    prior: Prior = "laplace",
    strength: float = 1.0,
    iterations: int | None = None,
    seed: int = 0,
) -> Work[SequenceFit]:
    estimator = Regressor(prior, strength)
    require_whole(seed, "The seed")
    require_whole(iterations or 0, "The number of iterations")
    seen = yield from part(_end_to_end(model, sequences), 0, 0.1)
    informed = _informed(model, seen)
    tied = dict(_tables(model, informed, later=seen.count > len(seen.starts)))
    lines = frozenset(key for key, each in tied.items() if each.node.continuous)
    estimator = replace(estimator, continuous=lines)
    cases = _cases(model, seen, tied, informed)
    counts = {key: tied[key].counts(own) for key, own in cases.items()}

    def expect(tables: Tables) -> Work[Expectation]:
        if cases:
            yield Progress(0)
            logs = (tied[k].log_likelihood(cases[k], counts[k], tables[k]) for k in tied)
            return Expectation(math.fsum(logs), counts)
        run = yield from part(track_work(_with_tables(model, tied, tables), seen), 0, 0.4)
        return Expectation(run.log_evidence, (yield from part(_expected(run, tied), 0.4, 1)))

    own = {key: each.node.table for key, each in tied.items()}
    climber = Climber(expect, estimator, own, seen.count)
    if iterations is None and not cases:
        work = climber.best(without_zeros(own), list(islice(random_starts(own, seed), RESTARTS)))
    else:
        work = climber.exactly(own, 1 if iterations is None else iterations)
    run = yield from part(work, 0.1, 1)
    return SequenceFit(
        _with_tables(model, tied, run.tables),
        list(run.log_likelihoods),
        tuple(name for name in model.first if name not in informed),
        bool(cases),
        iterations is not None or len(run.log_likelihoods) <= MOST_ITERATIONS,
    )


def _expected(run: Tracking, tied: dict[str, _Tied]) -> Work[dict[str, Counts]]:
    """Each table's expected counts, over the steps that it serves."""

    def at_steps(first: bool) -> Work[Mapping[str, Array]]:
        sweeping = worth_sweeping(len(run.model.first), run.observations.count)
        if sweeping and (swept := (yield from part(step_counts_work(run, first), 0, 0.5))):
            return swept
        names = [each.node.name for each in tied.values() if first in each.at_first]
        counting = in_turn([run.counts_work(name, first) for name in names])
        return dict(zip(names, (yield from part(counting, 0.5, 1)), strict=True))

    counts = yield from in_turn([at_steps(first) for first in (False, True)])
    return {
        key: np.sum([counts[first][node.name] for first in at_first], axis=0)
        for key, (node, at_first, _) in tied.items()
    }


def _end_to_end(model: Dynamic, sequences: Sequences) -> Work[Observations]:
    if isinstance(sequences, Observations):
        return sequences
    if not isinstance(sequences, Iterable):
        raise InvalidQuery("Give a list of sequences, each a list of steps.")
    sequences = list(sequences)
    if any(isinstance(each, Mapping) for each in sequences):
        raise InvalidQuery("Give the sequences as a list of lists. For just one, write [steps].")
    listed = [steps for each in sequences if (steps := list(each_step(each)))]
    joined = yield from observations_work(model, list(chain.from_iterable(listed)))
    starts = tuple(accumulate(map(len, listed[:-1]), initial=0))
    return replace(joined, starts=starts)


def _informed(model: Dynamic, seen: Observations) -> Sequence[str]:
    """What is seen, and whatever bears on it in the same step or a later one."""
    causes = {
        name: [*node.parents, *(model.earlier(p) or p for p in model.later[name].parents)]
        for name, node in model.first.items()
    }
    recorded = [name for name, own in seen.seen.items() if (own.codes >= 0).any()]
    recorded += [name for name, own in seen.numbers.items() if not np.isnan(own).all()]
    if not recorded:
        raise InvalidQuery("Nothing is seen at any step, so there is nothing to learn from.")
    return model.first.ordered(spread(causes, recorded))


def _tables(model: Dynamic, names: Sequence[str], later: bool) -> Iterator[tuple[str, _Tied]]:
    for name in names:
        if name not in model.changing:
            yield at_step(name, 0), _Tied(model.first[name], (True, False), model.first)
            continue
        yield at_step(name, 0), _Tied(model.first[name], (True,), model.first)
        if later:
            yield at_step(name, 1), _Tied(model.later[name], (False,), model.pair)


def _cases(
    model: Dynamic, seen: Observations, tied: dict[str, _Tied], names: Sequence[str]
) -> dict[str, Cases]:
    """For each table the steps that it serves, or nothing if any of `names` has a gap."""
    states: dict[str, Positions] = {}
    numbers: dict[str, Array] = {}
    for name in names:
        if (column := _whole_column(model.first[name], seen)) is None:
            if model.first.continuous:
                raise InvalidQuery(
                    f"{name} is not known at every step. With continuous variables, fitting needs "
                    "sequences that have no gaps."
                )
            return {}
        columns = numbers if model.first[name].continuous else states
        columns.update({name: column, previous(name): np.roll(column, 1)})
    variables = {name: model.pair[name].states for name in (*states, *numbers)}
    steps, found = Cases(variables, states, numbers=numbers), {}
    first = np.isin(np.arange(seen.count), seen.starts)
    for key, (node, at_first, _) in tied.items():
        served = np.isin(first, at_first)
        if node.name in seen.done:
            served &= seen.done[node.name].codes < 0
        if node.name in seen.set_numbers:
            served &= np.isnan(seen.set_numbers[node.name])
        found[key] = steps.only(node.family).take(served)
    return found


def _whole_column(node: Node, seen: Observations) -> NDArray[Any] | None:
    """Its number or its state's position at every step, seen or set, unless one is not known."""
    if node.continuous:
        gaps = np.full(seen.count, np.nan)
        done = seen.set_numbers.get(node.name, gaps)
        numbers = np.where(np.isnan(done), seen.numbers.get(node.name, gaps), done)
        return None if np.isnan(numbers).any() else numbers
    known = [each[node.name].codes for each in (seen.seen, seen.done) if node.name in each]
    codes = np.max(known, axis=0) if known else np.array([-1])
    return codes if 0 <= codes.min() <= codes.max() < len(node.states) else None


def _with_tables(model: Dynamic, tied: dict[str, _Tied], tables: Tables) -> Dynamic:
    nodes = {True: dict(model.first), False: dict(model.later)}
    for key, (node, at_first, _) in tied.items():
        for first in at_first:
            nodes[first][node.name] = with_fitted(node, tables[key])
    return Dynamic(model.first.replace(*nodes[True].values()), nodes[False].values())
