"""Rankings and curves on a chain long enough to yield, against the product of its matrices."""

from functools import reduce

import numpy as np
from pytest import approx

from engine import Decision, Network, Utility, best_policy
from engine.inference.information import mutual_information_work, value_of_information_work
from engine.inference.sensitivity import Entry, Sweep, belief_slopes_work, utility_slopes_work
from tests.engine.exact.test_work import assert_rising, watched
from tests.support import binary

LENGTH = 300
LAST = f"X{LENGTH}"
PRIOR = np.array([0.7, 0.3])
LINK = np.array([[0.999, 0.001], [0.003, 0.997]])
THROUGH = reduce(np.matmul, [LINK] * LENGTH)
"""P(last | first)."""
WORTH = np.array([[5.0, -4.0], [1.0, 3.0]])


def chain(*more):
    links = [binary(f"X{i + 1}", LINK[:, 1], [f"X{i}"]) for i in range(LENGTH)]
    return Network([binary("X0", [PRIOR[1]]), *links, *more])


def diagram():
    return chain(Decision("D", ["a", "b"]), Utility("U", ["D", LAST], WORTH))


def result(work):
    settings = np.geterr()

    def checked():
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                return end.value
            assert np.geterr() == settings
            yield progress

    seen, found = watched(checked())
    assert_rising(seen)
    return found


def test_mutual_information():
    joint = PRIOR[:, None] * THROUGH
    bits = (joint * np.log2(joint / np.outer(PRIOR, joint.sum(0)))).sum()
    assert result(mutual_information_work(chain(), "X0")).values[LAST] == approx(bits)


def test_value_of_information():
    informed = PRIOR @ (THROUGH @ WORTH.T).max(1)
    ranking = result(value_of_information_work(best_policy(diagram()).problem))
    assert ranking.baseline == approx((PRIOR @ THROUGH @ WORTH.T).max())
    assert ranking.baseline + ranking.values["X0"] == approx(informed)


def test_slopes():
    def by_the_prior(slopes):
        return next(value for entry, value in slopes if entry == Entry("X0", 0))

    moved = THROUGH[0] - THROUGH[1]
    assert by_the_prior(result(belief_slopes_work(chain(), LAST, "1", count=999))) == approx(
        moved[1]
    )
    best = (PRIOR @ THROUGH @ WORTH.T).argmax()
    slopes = result(utility_slopes_work(best_policy(diagram()), count=999))
    assert by_the_prior(slopes) == approx(moved @ WORTH[best])


def test_a_curve_and_its_switch():
    sweep = result(Sweep.work(diagram(), Entry("X0", 1)))
    at_0, at_1 = THROUGH @ (WORTH[0] - WORTH[1])
    (switch,) = sweep.switches()
    assert (switch.at, switch.below, switch.above) == (approx(at_0 / (at_0 - at_1)), "a", "b")
    assert result(sweep.belief_work(LAST, "1")).values[[0, -1]] == approx(THROUGH[:, 1])
