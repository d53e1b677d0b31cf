import itertools

import numpy as np
import pytest

from engine import InvalidQuery
from engine.learning import fit, samples_csv
from tests.engine.formats.support import GARDEN
from tests.engine.learning.test_cases import CLEAN, cases
from tests.support import random_graph, random_network


def test_a_case_counts_for_the_families_that_it_covers():
    counts = fit(GARDEN, cases(CLEAN)).counts
    assert (counts["Rain"].tolist(), counts["Hose"].tolist()) == ([2, 2], [1, 1, 1])
    assert counts["Grass"].tolist() == [[[1, 0], [0, 0], [0, 0]], [[0, 0], [0, 0], [0, 1]]]


@pytest.mark.parametrize(
    ("prior", "strength", "dry"), [("none", 5, 1), ("laplace", 1, 2 / 3), ("bdeu", 6, 1.5 / 2)]
)
def test_priors(prior, strength, dry):
    fitted = fit(GARDEN, cases(CLEAN), prior, strength)
    assert fitted.network["Grass"].table[0, :2, 0].tolist() == pytest.approx([dry, 0.5])
    assert fitted.empty_rows == 4


def test_a_family_without_cases_keeps_its_table():
    fitted = fit(GARDEN, cases("Rain,Grass\nno,dry\n"), "none")
    assert fitted.kept == ("Hose", "Grass")
    assert fitted.network == GARDEN.replace(GARDEN["Rain"].replace(table=[1, 0]))


@pytest.mark.parametrize(("prior", "strength"), [("flat", 1), ("bdeu", -1), ("bdeu", np.nan)])
def test_a_bad_prior_is_refused(prior, strength):
    with pytest.raises(InvalidQuery, match="prior"):
        fit(GARDEN, cases(CLEAN), prior, strength)


@pytest.mark.parametrize("seed", range(5))
def test_counts_agree_with_counting_by_hand(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, 5, 0.6), max_states=4)
    header, *lines = samples_csv(net, 200, seed).decode().split()
    rows = [[cell * (rng.random() > 0.2) for cell in line.split(",")] for line in lines]
    fitted = fit(net, cases("\n".join([header, *map(",".join, rows)]), net))
    records = [dict(zip(net, row, strict=True)) for row in rows]
    for name, node in net.items():
        seen = [tuple(record[member] for member in node.family) for record in records]
        entries = itertools.product(*(net[member].states for member in node.family))
        assert fitted.counts[name].ravel().tolist() == [seen.count(entry) for entry in entries]
