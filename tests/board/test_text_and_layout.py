import html
import json
import math
from itertools import combinations, pairwise

import numpy as np
import pytest

from board import layout
from board.layout.sizes import card_size
from board.shared import examples
from board.view import markup, numerals, text
from engine import Graph, Network, Scene
from tests.support import example_scene, random_graph


@pytest.mark.parametrize(
    ("p", "shown"),
    [
        (0, "0.0%"),
        (1, "100.0%"),
        (0.373551, "37.4%"),
        (4e-4, "0.04%"),
        (1e-30, "<0.01%"),
        (0.9996, "99.96%"),
        (1 - 1e-12, ">99.99%"),
    ],
)
def test_percent(p, shown):
    assert numerals.probability(p) == shown


def test_a_rounded_one_is_not_certainty():
    assert numerals.probabilities([1.0, 1e-20]) == [">99.99%", "<0.01%"]


@pytest.mark.parametrize("style", [(True, 3), (False, 2), (True, 5), (False, 6)])
def test_many_probabilities_read_as_each_does_alone(style):
    rng, step = np.random.default_rng(0), 10.0 ** -style[1]
    borders = np.r_[0, 0.05, 0.099, 0.1, 0.5, 1, 1.5, 37.5] * step
    near = (borders[:, None] * (1 + np.r_[0, 1e-15, -1e-15, 1e-9, -1e-9, 0.02, -0.02])).ravel()
    small = np.r_[near, rng.random(500), 10 ** rng.uniform(-20, 0, 500), 5e-324]
    values = np.r_[small, 1 - small]
    with numerals.styled(numerals.Style(*style)):
        texts, places = numerals.tabulated(values)
        assert [texts[place] for place in places] == [*map(numerals.probability, values.tolist())]


def test_numbers_too_small_for_a_float():
    assert numerals.from_log(math.log(2) - 740 * math.log(10)) == "2.00 × 10⁻⁷⁴⁰"
    assert numerals.from_log(math.log(0.0020841)) == "0.002084"


def overlapping(scene):
    boxes = [
        (np.array(at), np.array(card_size(scene.network, n))) for n, at in scene.positions.items()
    ]
    return sum((abs(p - q) < (v + w) / 2).all() for (p, v), (q, w) in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("size", "density"), [(0, 0), (1, 0), (9, 0), (8, 0.4), (35, 0.08), (150, 0.015)]
)
def test_tidy_layouts_repeat_and_do_not_overlap(size, density):
    net = Network.uniform(random_graph(np.random.default_rng(size), size, density))
    scene = layout.placed(Scene(net))
    assert (set(scene.positions), overlapping(scene)) == (set(net), 0)
    assert scene.positions == layout.tidy(net)


def test_examples_do_not_overlap():
    assert [name for name, scene in examples.catalogue().items() if overlapping(scene)] == []


def test_another_tools_cramped_layout_keeps_its_shape():
    scene = example_scene("asia")
    cramped = {name: (x / 900, y / 400) for name, (x, y) in scene.positions.items()}
    opened = layout.for_file(scene.replace(positions=cramped), "asia.txt")
    assert overlapping(opened) == 0
    assert (
        np.corrcoef(*(np.array(list(p.values()))[:, 0] for p in (cramped, opened.positions)))[0, 1]
        > 0.99
    )


def test_a_chain_of_ten_thousand():
    names = [f"V{i}" for i in range(10_000)]
    positions = layout.tidy(Network.uniform(Graph(names, pairwise(names))))
    assert positions["V0"][1] < positions["V9999"][1]


@pytest.mark.parametrize(
    "marked",
    [
        "P(«גשם» | «ענן כבד», «مطر»)",
        "«גשם» = «כן», «ענן 2» = 1",
        "«גשם (חזק)» → «ענן_1» 37.4%",
        "«גשם» 37.4% is a belief.",
        "«יורד גשם, והדשא רטוב.»",
        "下雨 → Größe",
    ],
)
def test_right_to_left_names_are_isolated_from_the_signs_between_them(marked):
    plain = marked.replace("«", "").replace("»", "")
    isolated = marked.replace("«", "\u2067").replace("»", "\u2069")
    assert markup.escape(plain) == text.plotly(plain) == isolated


def test_a_right_to_left_name_is_sent_back_as_it_is():
    button = markup.button("גשם", {"op": "pick", "node": "גשם"})
    sent = html.unescape(button.split('data-op="')[1].split('"')[0])
    assert json.loads(sent)["node"] == "גשם"
