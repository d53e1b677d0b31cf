"""The stationary distribution: the belief that a step with no findings leaves as it is."""

import numpy as np

from ...errors import TooLarge
from ...factors.factor import Array
from ...model.dynamic import Dynamic, previous
from ...model.network import Network
from ...model.nodes import Variable
from ...names import fresh_name
from ..queries import posteriors
from .observations import Observations
from .passes import batches
from .semirings import PLAIN
from .step import StepElimination, carried_size

MAX_STATIONARY_STATES = 300


def stationary(model: Dynamic) -> dict[str, dict[str, float]] | None:
    """For every variable, or None if there are several, so that the long run depends on the start.

    A chain that cycles has one, though its beliefs may never settle to it.
    """
    nothing = Observations.of(model, [{}])
    model.first.require_discrete()
    if (size := carried_size(model)) > MAX_STATIONARY_STATES:
        raise TooLarge(
            f"The stationary distribution is found for up to {MAX_STATIONARY_STATES} joint "
            f"states, and this network carries {size:,}."
        )
    step = StepElimination(
        model, nothing, PLAIN, model.carried, first=False, past=True, future=False
    )
    certain, columns = np.eye(size), batches(np.arange(size), step.width)
    transition = np.hstack([step(np.zeros_like(some), certain[:, some]) for some in columns]).T
    reaches = np.eye(size) + (transition > 0)
    for _ in range(size.bit_length()):
        reaches = np.minimum(reaches @ reaches, 1)
    # There is just one if some states can be reached from everywhere. It lives on those.
    recurrent = reaches.all(axis=0)
    if not recurrent.any():
        return None
    joint = np.zeros(size)
    joint[recurrent] = _fixed_point(transition[np.ix_(recurrent, recurrent)])
    found = posteriors(_after(model, joint))
    return {name: dict(found[name]) for name in model.first}


def _after(model: Dynamic, joint: Array) -> Network:
    """One step, under a root whose states are the joint states of the step before."""
    pair, names = model.pair, [previous(name) for name in model.carried]
    root = Variable(fresh_name("Before", pair), [*map(str, range(len(joint)))], [], joint)
    shape = pair.shape(names)
    earlier = (
        pair[name].replace(parents=[root.name], table=np.eye(size)[states.ravel()])
        for name, size, states in zip(names, shape, np.indices(shape), strict=True)
    )
    return Network([root, *earlier, *(pair[name] for name in model.first)])


def _fixed_point(transition: Array) -> Array:
    """Grassmann, Taksar and Heyman's elimination. It never subtracts, so rare moves stay exact."""
    for last in range(len(transition) - 1, 0, -1):
        transition[:last, last] /= transition[last, :last].sum()
        transition[:last, :last] += np.outer(transition[:last, last], transition[last, :last])
    weights = np.ones(len(transition))
    for state in range(1, len(transition)):
        weights[state] = weights[:state] @ transition[:state, state]
        weights[: state + 1] /= weights[: state + 1].sum()
    return weights
