"""Errors and shares, against sums worked out in the test."""

import numpy as np
import pytest

from engine import Network, estimate
from engine.inference.sampling.measures import Truth, running_shares, standard_error
from tests.support import binary, enumerate_posterior

NET = Network([binary("A", 0.3), binary("B", [0.1, 0.8], "A"), binary("C", 0.6)])


def test_the_error_leaves_out_states_that_are_certain():
    found, a = estimate(NET, {"B": "1"}, "likelihood", 50), 0.24 / 0.31
    truth = Truth(enumerate_posterior(NET, [name], {"B": "1"}) for name in NET)
    squares = (found["A"]["1"] - a) ** 2 + (found["C"]["1"] - 0.6) ** 2
    assert truth.rms_error(found) == pytest.approx((squares / 2) ** 0.5)
    assert truth.error_of_one_sample == pytest.approx(((a * (1 - a) + 0.24) / 2) ** 0.5)


def test_the_standard_error_of_independent_samples_is_the_binomial_one():
    found = estimate(NET, {}, "prior", 10_000)
    assert standard_error(found, "A", "1") == pytest.approx((0.21 / 10_000) ** 0.5, rel=0.03)


def test_running_shares():
    assert running_shares(np.array([True, False, False, True])).tolist() == [1, 0.5, 1 / 3, 0.5]
