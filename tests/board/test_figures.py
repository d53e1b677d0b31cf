"""Tables beside nodes, long names, and LaTeX tables that stay on the paper."""

import random
from itertools import combinations

import numpy as np
import pytest

from board import layout
from board.layout.names import shortened
from board.layout.sizes import card_size, text_width
from board.menus.figures.tables import latex_tables
from board.shared import node_tables
from board.view.numerals import Style
from engine import Graph, Network, Scene, Variable
from engine.work import finish
from tests.support import compiles, example_scene

DECIMALS = Style(percentages=False)


def tables(scene, style=DECIMALS):
    return node_tables.tables(scene, scene.network, style)


def test_the_alarm_table_is_russell_and_norvigs():
    table = tables(example_scene("burglary"))["Alarm"]
    assert table.header == ["Burglary", "Earthquake", "true"]
    assert table.rows == [
        ["true", "true", "0.950"],
        ["true", "false", "0.940"],
        ["false", "true", "0.290"],
        ["false", "false", "0.0010"],
    ]


def test_a_binary_variable_keeps_the_column_that_its_name_means():
    cause = Variable("A", ["low", "mid", "high"], [], [0.2, 0.3, 0.5])
    effect = Variable("B", ["no", "yes"], ["A"], [[0.9967, 0.0033], [0.4, 0.6], [1e-20, 1]])
    shown = tables(Scene(Network([cause, effect])))
    assert shown["A"].rows == [["low", "0.200"], ["mid", "0.300"], ["high", "0.500"]]
    assert (shown["B"].caption, shown["B"].header) == ("P(B | A)", ["A", "yes"])
    assert shown["B"].rows == [["low", "0.0033"], ["mid", "0.600"], ["high", ">0.9999"]]


def test_an_intervention_replaces_one_table():
    scene = example_scene("burglary")
    before, after = tables(scene), tables(scene.replace(interventions={"Alarm": "false"}))
    assert [name for name in before if before[name] != after[name]] == ["Alarm"]
    assert (after["Alarm"].caption, after["Alarm"].rows) == (
        "do(Alarm = false)",
        [["false", "1.000"]],
    )


def test_a_utility_has_a_table_and_a_decision_has_none():
    shown = tables(example_scene("wildcatter"))
    assert shown["Cost"].rows == [["yes", "−10"], ["no", "0"]]
    assert "Test" not in shown


def test_a_large_table_is_summarised():
    net = Network.uniform(
        Graph(list("ABCDEZ"), [(parent, "Z") for parent in "ABCDE"]), {"Z": list("xyz")}
    )
    assert tables(Scene(net))["Z"].rows[0] == ["32 rows of 3 states"]


@pytest.mark.parametrize("differing", [("MIDDLE", "centre"), ("1", "2"), ("左", "右")])
@pytest.mark.parametrize("place", range(0, 61, 6))
def test_long_names_show_where_they_differ(differing, place):
    stem = "blood pressure of the patient after ten minutes lying at rest"
    names = [stem[:place] + part + stem[place:] for part in differing]
    for short, part in zip(shortened(names, 20), differing, strict=True):
        assert part[0] in short or part[-1] in short
        assert text_width(short, 1) <= 23


def test_no_two_names_are_cut_alike():
    rng = random.Random(0)
    for size in (2, 5, 60):
        names = {"".join(rng.choices("ab", (40, 1), k=rng.randint(70, 73))) for _ in range(size)}
        names |= {"a" * 80, "a" * 81, "short"}
        assert len(set(shortened(names, 9))) == len(names)


@pytest.mark.parametrize(("parents", "states"), [(1, 2), (3, 9), (9, 3)])
@pytest.mark.parametrize("stem", ["Pressure of the left ventricle at rest " * 2, "WM_" * 20, "X"])
def test_latex_tables_stay_on_the_paper(parents, states, stem, tmp_path):
    causes = [Variable(f"{stem}{i}", [stem + "a"], [], [1]) for i in range(parents)]
    row = np.arange(1, states + 1.0) ** 7
    table = (row / row.sum()).reshape(*[1] * parents, -1)
    labels = [f"{stem}{i}" for i in range(states)]
    effect = Variable(f"{stem}effect", labels, [cause.name for cause in causes], table)
    assert compiles(finish(latex_tables(Network([*causes, effect]), [effect.name])), tmp_path)
    assert "Overfull" not in (tmp_path / "figure.log").read_text("latin-1")


def test_latex_rounds_nothing_to_certainty():
    net = Network([Variable("A", ["yes", "no"], [], [1e-9, 1 - 1e-9])])
    assert "{1e-09} & {0.999999999}" in finish(latex_tables(net, ["A"]))


def test_another_tools_layout_leaves_room_for_edges():
    net = Network.uniform(Graph(list("ABCD"), map(tuple, ["AB", "AC", "BD", "CD"])))
    touching = {"A": (0, 0), "B": (134, 0), "C": (0, 91), "D": (134, 91)}
    at = layout.for_file(Scene(net, positions=touching), "square.dne").positions
    for a, b in combinations(net, 2):
        assert (np.abs(np.subtract(at[a], at[b])) - card_size(net, a)).max() >= 30
    assert at["A"][0] == at["C"][0] < at["B"][0] == at["D"][0]
