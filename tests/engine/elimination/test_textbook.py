"""The plain algorithms, and the tuned one against them."""

import numpy as np
import pytest

from benchmarks.networks import grid
from engine import ImpossibleEvidence, InvalidQuery, Network, TooLarge, eliminate, posteriors
from engine.inference.elimination import elimination_ask, enumeration_ask
from tests.support import binary, enumerate_joint, example, random_graph, random_network

ASKS = [enumeration_ask, elimination_ask]


@pytest.mark.parametrize("ask", ASKS)
def test_the_books_burglary(ask):
    answer = ask(example("burglary"), "Burglary", {"JohnCalls": "true", "MaryCalls": "true"})
    assert answer.values == pytest.approx([0.284172, 0.715828], abs=1e-6)


@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize("seed", range(40))
def test_posteriors_agree_with_the_textbook(ask, seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 6), zeros=0.25)
    evidence = {name: str(rng.integers(2)) for name in list(net)[: rng.integers(4)]}
    possible = enumerate_joint(net, evidence).any()
    for name in list(net)[len(evidence) :]:
        if possible:
            expected = ask(net, name, evidence).values
            assert posteriors(net, evidence).vector(name) == pytest.approx(expected)
            assert eliminate(net, name, evidence).vector(name) == pytest.approx(expected)
        else:
            with pytest.raises(ImpossibleEvidence):
                ask(net, name, evidence)


@pytest.mark.parametrize("ask", ASKS)
def test_impossible_evidence_is_refused(ask):
    net = Network([binary("A", 0.0), binary("B", [0.3, 0.6], "A")])
    with pytest.raises(ImpossibleEvidence):
        ask(net, "B", {"A": "1"})


@pytest.mark.parametrize("ask", ASKS)
@pytest.mark.parametrize("evidence", [{"Burglary": "true"}, {"Alarm": [1, 3]}, {"Alarm": "loud"}])
def test_what_the_book_does_not_cover_is_refused(ask, evidence):
    with pytest.raises(InvalidQuery):
        ask(example("burglary"), "Burglary", evidence)


def test_an_elimination_past_the_limit_is_refused_before_it_starts():
    with pytest.raises(TooLarge, match="2 GB"):
        elimination_ask(grid(1600), "V0", {})
