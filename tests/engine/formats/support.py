"""One asymmetric network that every format's fixture spells, and ways to compare."""

import numpy as np
import pytest

from engine import Network, UnreadableFile, Variable
from engine.formats import read_bytes

# Parents of unequal size and no two rows alike, so that a transposed table shows.
GARDEN = Network(
    [
        Variable("Rain", ["no", "yes"], table=[0.25, 0.75]),
        Variable("Hose", ["off", "low", "high"], table=[0.5, 0.3, 0.2]),
        Variable(
            "Grass",
            ["dry", "wet"],
            ["Rain", "Hose"],
            [[[0.9, 0.1], [0.8, 0.2], [0.7, 0.3]], [[0.6, 0.4], [0.45, 0.55], [0, 1]]],
        ),
    ]
)


def opened(text, filename="model"):
    return read_bytes(text.encode(), filename)


def network(text, filename="model"):
    return opened(text, filename)[0].network


def refusal(text, filename="model"):
    with pytest.raises(UnreadableFile) as caught:
        opened(text, filename)
    return str(caught.value)


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


def assert_same_model(found, expected):
    assert set(found) == set(expected)
    for name, node in expected.items():
        other = found[name]
        assert (other.kind, other.states, other.parents) == (node.kind, node.states, node.parents)
        np.testing.assert_allclose(other.table, node.table, atol=1e-12)
