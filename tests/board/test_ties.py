"""What is shown must not depend on the route by which a number was worked out."""

import math
from decimal import Decimal

import numpy as np
import pytest

from board.pages.evidence.settings import EvidenceSettings
from board.view import numerals
from engine import Network, Scene, posteriors
from engine.inference.information import mutual_information
from tests.board.support import opened, said
from tests.support import binary


@pytest.mark.parametrize("style", [numerals.Style(), numerals.Style(False, 4)])
@pytest.mark.parametrize(
    "write",
    [
        numerals.probability,
        numerals.chance,
        numerals.points,
        numerals.amount,
        lambda p: numerals.from_log(math.log(p)),
    ],
)
def test_rounding_error_changes_no_digit(write, style):
    typed = [*range(1, 2000), *range(2000, 98_000, 25), *range(98_000, 100_000, 5)]
    with numerals.styled(style):
        for p in (each / 100_000 for each in typed):
            assert write(math.nextafter(p, 0)) == write(p) == write(math.nextafter(p, 1)), p


@pytest.mark.parametrize("count", [6, 12, 27])
def test_equal_sensors_are_ranked_in_the_order_of_the_network(count):
    sensors = [binary(f"S{i}", [0.1, 0.8], ["Cause"]) for i in range(count)]
    net = Network([binary("Cause", [0.7]), *sensors, binary("Best", [0.05, 0.9], ["Cause"])])
    for turn in range(12):  # Enough for the network to be tuned.
        evidence = {f"S{at % count}": str(at % 2) for at in range(turn, turn + turn % 3)}
        posteriors(net, evidence)
        unseen = [sensor.name for sensor in sensors if sensor.name not in evidence]
        assert list(mutual_information(net, "Cause", evidence).values) == ["Best", *unseen]


def test_the_first_of_equally_probable_joint_states_is_named():
    for ones in np.random.default_rng(0).choice([0.1, 0.2, 0.3, 0.4], (12, 2)):
        # Both states of B have a chance of one half.
        rows = [[p, 1 - p] for p in ones]
        net = Network([binary("A", [0.3]), binary("C", [0.5]), binary("B", rows, ["A", "C"])])
        scene = Scene(net).with_settings(EvidenceSettings(joint=("B",)))
        assert "Most probable: B = 0" in said(opened(scene, tool="joint"))


@pytest.mark.parametrize("places", range(2, 7))
def test_a_probability_has_the_digits_of_decimal_rounding(places):
    with numerals.styled(numerals.Style(False, places)):
        for p in np.random.default_rng(places).uniform(0.01, 0.99, 500).tolist():
            assert numerals.probability(p) == str(round(Decimal(p), places))
