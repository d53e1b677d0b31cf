"""The expected counts of all the tables of a network in time, from a sweep for each step.

`Tracking.counts_work` takes many steps at once, but eliminates a whole step again for each table.
That is quadratic in the variables. Here one circuit holds a step's tables, its findings and both
messages, and an entry times its derivative is its share of that step's count.
"""

import math
from collections.abc import Mapping
from itertools import accumulate, pairwise

import numpy as np

from ..factors.factor import Array
from ..inference.exact.circuit import Circuit, stored
from ..inference.exact.contraction import cheapest_plan
from ..inference.exact.layout import Layout
from ..inference.temporal.tracking import Tracking
from ..model.dynamic import previous
from ..work import Progress, Work, part

# Rough costs in microseconds.
SWEEP_COST = 60
COMPILED_COST, SWEPT_COST = 150, 5
"""For each variable, once and at each step."""
ELIMINATED_COST, ELIMINATED_STEP_COST = 45, 0.02
"""For each variable and each table, likewise."""
_LEAST_LOG = -700
"""A message is lost as a float if its logarithm is this far below the greatest."""


def worth_sweeping(variables: int, steps: int) -> bool:
    sweeps = COMPILED_COST * variables + steps * (SWEEP_COST + SWEPT_COST * variables)
    return sweeps < variables**2 * (ELIMINATED_COST + ELIMINATED_STEP_COST * steps)


def step_counts_work(run: Tracking, first: bool) -> Work[Mapping[str, Array] | None]:
    """For the first steps or the later ones. None if a circuit cannot hold them."""
    model, seen = run.model, run.observations
    if seen.done:  # An intervention takes a table out of some steps.
        return None
    nodes = model.first if first else model.later
    before = () if first else tuple(map(previous, model.carried))
    families = [node.family for node in nodes.values()]
    scopes = [*families, *zip(nodes), before, model.carried]
    shapes = [model.pair.shape(scope) for scope in scopes]
    sizes = model.pair.shape(model.pair)
    number = {name: at for at, name in enumerate(model.pair) if sizes[at] > 1}
    numbered = [tuple(number[name] for name in scope if name in number) for scope in scopes]
    plan = yield from part(cheapest_plan(numbered, sizes, quick=False), 0, 0.1)
    if plan is None:
        return None
    circuit = Circuit((yield from part(Layout(plan, fixed=0).build(), 0.1, 0.2)))
    packed = yield from part(circuit.pack_work([]), 0.2, 0.2)
    messages_at = yield from part(run.messages_work(), 0.2, 0.4)

    inputs = np.ones(sum(map(math.prod, shapes)))
    spans = [slice(*ends) for ends in pairwise(accumulate(map(math.prod, shapes), initial=0))]
    table_spans = dict(zip(nodes, spans, strict=False))
    vector_spans = dict(zip(nodes, spans[len(nodes) :], strict=False))
    for name, span in table_spans.items():
        inputs[span] = nodes[name].table.ravel()
    places = np.arange(len(inputs))
    tables = (places[span].reshape(shape) for span, shape in zip(spans, shapes, strict=True))
    order = np.concatenate([*map(stored, tables, circuit.axes)], axis=None)

    steps = np.flatnonzero(np.isin(np.arange(seen.count), seen.starts) == first).tolist()
    counts = np.zeros(len(inputs))
    for done, step in enumerate(steps):
        start, stop = (0.4 + 0.6 * count / len(steps) for count in (done, done + 1))
        yield Progress(start, circuit.memory)
        for name, (likelihoods, codes) in seen.seen.items():
            inputs[vector_spans[name]] = likelihoods[:, codes[step]]
        past, future = np.zeros(1) if first else messages_at(step - 1)[0], messages_at(step)[1]
        for span, logs in (spans[-2], past - past.max()), (spans[-1], future - future.max()):
            if logs.min(where=logs > -np.inf, initial=0) < _LEAST_LOG:
                return None
            inputs[span] = np.exp(logs)
        _, weights = yield from part(circuit.run(packed, inputs[order], backward=True), start, stop)
        counts[order] += weights / weights[spans[0]].sum()
    return {n: counts[span].reshape(nodes[n].table.shape) for n, span in table_spans.items()}
