import itertools
import random

import numpy as np
import pytest

from board.pages.build.sheet import Sheet
from board.workspace.typed_rows import TypedRows
from engine import Graph, InvalidNetwork, Network, Scene, Utility, Variable
from engine.editing.pasting import matched
from tests.support import example_scene

TRUTH = ("false", "true")
BLANK = Network.uniform(
    Graph(["Cloudy", "Sprinkler", "Rain", "Wet"], [("Sprinkler", "Wet"), ("Rain", "Wet")]),
    dict.fromkeys(["Cloudy", "Sprinkler", "Rain", "Wet"], TRUTH),
)
WET = [[0.1, 0.7], [0.8, 0.95]]
"""P(Wet = true | Sprinkler, Rain)."""


def placed(scene, name, row, column, text):
    return Sheet(scene, name).placed(row, column, matched(scene.network, name, text))


def pasted(text, net=BLANK, name="Wet", at=(0, 0)):
    scene = placed(Scene(net), name, *at, text)
    assert not TypedRows.of(scene).rows
    return scene.network[name].table


def lines(text):
    return text.replace(" / ", "\n").replace("_", "\t")


@pytest.mark.parametrize(
    "text",
    [
        "Rain, Sprinkler, false, true / false, false, .9, .1 / false, true, .2, .8"
        " / true, false, .3, .7 / true, true, .05, .95",
        "Rain_Sprinkler_P(Wet) / T_T_.95 / T_F_.7 / F_T_.8 / F_F_.1",
        "R S P(W) / t t .95 / t f .7 / f t .8 / f f .1",
        "rain;sprinkler;Wet = true / yes;yes;0,95 / yes;no;0,7 / no;yes;0,8 / no;no;0,1",
        "Rain,Sprinkler,P(Wet=F | Rain, Sprinkler) / T,T,5% / T,F,30% / F,T,20% / F,F,90%",
        "Rain_Sprinkler_P(¬Wet) / T_T_.05 / _F_.3 / F_T_.2 / _F_.9",
        "Table 3 / __ / Rain_Sprinkler_P(Wet) / T_T_.95 / T_F_.7 / __ / F_T_.8 / F_F_.1",
        "Rain_Sprinkler_Wet_ / __T_F / T_T_.95_.05 / T_F_.7_.3 / F_T_.8_.2 / F_F_.1_.9",
        "_Rain_Sprinkler_T_F_Sum / 0_T_T_.95_.05_1 / 1_T_F_.7_.3_1 / 2_F_T_.8_.2_1 / 3_F_F_.1_.9_1",
        "Rain=T_Sprinkler=T_.05 / Rain=T_Sprinkler=F_.3 / Rain=F_Sprinkler=T_.2"
        " / Rain=F_Sprinkler=F_.9",
        "| Rain | Sprinkler | P(Wet|Rain) | / |---|:-:|--| / | T | T | .95 | / | T | F | .7 |"
        " / | F | T | .8 | / | F | F | .1 |",
        "Rain_T__F_ / Sprinkler_T_F_T_F / true_.95_.7_.8_.1 / false_.05_.3_.2_.9",
        "Wet_Rain_Sprinkler_P / T_T_T_.95 / F_T_T_.05 / T_T_F_.7 / F_F_T_.2 / T_F_F_.1",
        "P(Wet)_Rain_Sprinkler / .95_T_T / .7_T_F / .8_F_T / .1_F_F",
        "```csv / Rain_Sprinkler_T / -_-_(%) / T_T_95% / T_F_70% / F_T_80% / F_F_10% / ```",
        "My table, / , / .9,.1 / .3,.7 / .2,.8 / .05,.95",
        "F_F_.9 / F_T_.3 / T_F_.2 / T_T_.05",
        "P(Wet) / .1 / .7 / .8 / .95",
        "Probability / .9 / .3 / .2 / .05",
        "_.1 / _.7 / _.8 / _.95",
    ],
)
def test_one_table_however_it_is_headed(text):
    assert np.allclose(pasted(lines(text))[..., 1], WET)


@pytest.mark.parametrize("seed", range(30))
def test_any_order_of_parents_rows_and_states(seed):
    rng = random.Random(seed)
    pool = [("0", "1"), ("true", "false"), ("lo", "mid", "hi"), ("2", "1", "0")]
    states = {name: rng.choice(pool) for name in ("Age", "Tar", "Fire", "Ill")}
    net = Network.uniform(Graph.parse("Age, Tar, Fire -> Ill"), states)
    parents = net["Ill"].parents
    table = np.random.default_rng(seed).dirichlet(
        np.ones(len(states["Ill"])), net["Ill"].table.shape[:-1]
    )
    order, own = rng.sample(parents, 3), rng.sample(states["Ill"], len(states["Ill"]))
    block = []
    for labels in itertools.product(*(states[parent] for parent in order)):
        row = table[tuple(states[p].index(labels[order.index(p)]) for p in parents)]
        block.append([*labels, *(str(row[states["Ill"].index(state)]) for state in own)])
    block = [[*order, *own], *rng.sample(block, len(block))]
    for cells in (block, zip(*block, strict=True)):
        assert np.allclose(pasted("\n".join(map("\t".join, cells)), net, "Ill"), table)


@pytest.mark.parametrize(
    ("text", "falses"),
    [
        (".9\n\n.2\n.05\n", [0.9, 0.5, 0.2, 0.05]),
        ("\r\n.3\r\n\r\n.05", [0.5, 0.3, 0.5, 0.05]),
        (".9\t.1\n\t\n.2\t\n\t.95", [0.9, 0.5, 0.2, 0.05]),
        ("false\n\n.3", [0.5, 0.3, 0.5, 0.5]),
        ("F\tF\t\nF\tT\t.3\nT\tF\t\nT\tT\t.05", [0.5, 0.3, 0.5, 0.05]),
    ],
)
def test_a_blank_cell_keeps_its_place(text, falses):
    assert np.allclose(pasted(text)[..., 0].ravel(), falses)


def test_a_cell_that_is_no_number_waits_in_its_own_row():
    text = lines("Rain_Sprinkler_T / T_F_n.a. / T_T_.95")
    sheet = Sheet(placed(Scene(BLANK), "Wet", 0, 0, text), "Wet")
    assert (sheet.drafts, sheet.texts(3)) == ({1: ["0.5", "n.a."]}, ["0.05", "0.95"])


def test_any_block_gives_a_scene_or_a_message():
    rng, taken = random.Random(0), 0
    cells = ["", "", "T", "F", "0", "1", ".3", ".7", "Rain", "Sprinkler", "Wet", "P(Wet)", "x"]
    net = BLANK.replace(Utility("Joy", ["Rain"], [1, 2]), Variable("N", ["1"], [], [1]))
    for _ in range(3000):
        width = rng.randint(1, 4)
        text = "\n".join("\t".join(rng.choices(cells, k=width)) for _ in range(rng.randint(1, 4)))
        try:
            placed(Scene(net), rng.choice(["Wet", "Rain", "Joy", "N"]), 0, 0, text)
            taken += 1
        except InvalidNetwork:
            continue
    assert 0 < taken < 3000


def test_a_root_and_a_utility():
    assert pasted(lines("Rain_P(Rain) / T_.2 / F_.8"), name="Rain").tolist() == [0.8, 0.2]
    assert pasted(lines("yes_.2 / no_.8"), name="Rain").tolist() == [0.8, 0.2]
    net = BLANK.replace(Utility("Joy", ["Sprinkler", "Rain"], np.zeros((2, 2))))
    text = lines("Rain_Sprinkler_Payoff / T_F_-20 / F_T_$1,250.50")
    assert pasted(text, net, "Joy").tolist() == [[0, -20], [1250.5, 0]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Cloudy_Rain_P(Wet) / T_F_.1", "Cloudy, which is no parent"),
        ("X_Y_P(Wet) / T_F_.1", "“X” names no parent"),
        ("Rain_P(Wet) / T_.1", "not for Sprinkler"),
        ("Rain_Sprinkler_P(Wet) / T_maybe_.1", "“maybe” is not one of the states of Sprinkler"),
        ("Rain_Sprinkler_P(Wet) / 1_0_.1", "“1” is not one of the states of Rain"),
        ("Rain_Sprinkler_P(Wet) / T_F_.1 / yes_no_.2", "same labels"),
        ("P(Rain) / .1 / .2", "“P.Rain.” names no state of Wet"),
        ("dry_wet / .1_.9", "“dry” names no state of Wet"),
        ("T_yes / .1_.9", "one state"),
        (" \n", "nothing"),
    ],
)
def test_what_cannot_be_matched_is_named(text, words):
    with pytest.raises(InvalidNetwork, match=words):
        pasted(lines(text))


def test_f_is_false_only_beside_true():
    net = Network([Variable("Sex", ["M", "F"], [], [0.5, 0.5])])
    with pytest.raises(InvalidNetwork, match="“no” names no state"):
        pasted("no\n0.2", net, "Sex")


@pytest.mark.parametrize(
    "text",
    [
        "0.25\t0.75\r\n0.4\t0.6\r\n",
        "0,25;0,75\n\n0,4;0,6",
        "0.25, 0.75\n0.4, 0.6",
        "0,25 0,75\n0,4 0,6",
        '"25%"\t"75%"\n40%\t60%',
        "0.25\n0.4",
        "\t0.25\t\n\t0.4\t",
        "false\t0.4\ntrue\t0.25",
        "Alarm\tfalse\ntrue\t0.75\nfalse\t0.6",
        "0,25\n0,4",
        "FALSE\tTRUE\n0.75\t0.25\n0.6\t0.4",
        "Alarm\ttrue\tfalse\nFALSE\t0.4\t0.6\nTRUE\t0.25\t0.75",
    ],
)
def test_pasted_blocks(text):
    scene = placed(example_scene("burglary"), "JohnCalls", 0, 0, text)
    assert scene.network["JohnCalls"].table.tolist() == [[0.25, 0.75], [0.4, 0.6]]


def test_a_block_with_the_states_down_the_side():
    text = "Grade\tg3\tg1\tg2\nl0\t0.3\t0.1\t0.2\nl1\t0.7\t0.9\t0.8"
    scene = placed(example_scene("student"), "Letter", 0, 0, text)
    assert scene.network["Letter"].table[:, 0].tolist() == [0.1, 0.2, 0.3]


@pytest.mark.parametrize("text", ["0,1\n1,0", "\ttrue\tfalse\ntrue\t0.2\t0.9\nfalse\t0.8\t0.1"])
def test_an_ambiguous_block_is_not_guessed(text):
    with pytest.raises(InvalidNetwork, match=r"could be|across and down"):
        placed(example_scene("burglary"), "JohnCalls", 0, 0, text)


def test_a_block_that_does_not_fit_is_refused_whole():
    with pytest.raises(InvalidNetwork, match="3 × 1 cells does not fit"):
        placed(example_scene("burglary"), "JohnCalls", 0, 0, "0.1\n0.2\n0.3")


@pytest.mark.parametrize(
    "text", ["0.5\n" * 10**6, "0.5\t" * 10**6, "0.5\t0.5\n" * 500_000, "\n" * 10**6 + "1"], ids=len
)
def test_a_block_far_too_large_is_refused_before_its_cells_are_matched(text, monkeypatch):
    monkeypatch.delattr("engine.editing.pasting._untitled")
    with pytest.raises(InvalidNetwork, match=r"does not fit\. The table of Wet is 4 × 2"):
        pasted(text)


def test_a_large_block_fits_upright_or_sideways():
    rows = [f"r{i}" for i in range(300)]
    net = Network.uniform(Graph.parse("A -> B"), {"A": rows, "B": "xy"})
    table = np.random.default_rng(0).dirichlet([1, 1], 300)
    block = [["A", "x", "y"], *([r, *map(str, p)] for r, p in zip(rows, table, strict=True))]
    for cells in (block, zip(*block, strict=True)):
        assert np.allclose(pasted("\n".join(map("\t".join, cells)), net, "B"), table)
