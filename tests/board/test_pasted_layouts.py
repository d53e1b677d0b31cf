"""The compact ways in which books lay out a table."""

import numpy as np
import pytest

from engine import InvalidNetwork, Utility
from tests.board.test_pasting import BLANK, WET, lines, pasted
from tests.support import example


def table(network, name, text):
    return pasted(lines(text), example(network), name)


@pytest.mark.parametrize(
    "text",
    [
        "_g1_g2_g3 / i0,d1_.1_.2_.7",
        "_g3_g1_g2 / (d1, i0)_.7_.1_.2",
        "D, I_g1_g2_g3 / d1, i0_.1_.2_.7",
        "i⁰ d¹_.1_.2_.7",
        "_i0,d1 / g1_.1 / g2_.2 / g3_.7",
    ],
)
def test_the_parents_states_in_one_label(text):
    wanted = example("student")["Grade"].table.copy()
    wanted[0, 1] = [0.1, 0.2, 0.7]
    assert np.array_equal(table("student", "Grade", text), wanted)


@pytest.mark.parametrize(
    "text",
    [
        "Rain=T, Sprinkler=F_.3_.7 / Sprinkler=T, Rain=F_.2_.8 / Rain=T and Sprinkler=T_.05_.95"
        " / Rain = F, Sprinkler = F_.9_.1",
        "RS_P(Wet) / TT_.95 / TF_.7 / FT_.8 / FF_.1",
        "Rain, Sprinkler_P / T,T_.95 / T,F_.7 / F,T_.8 / F,F_.1",
        "Rain_Sprinkler_Probability / T_T_.95 / T_F_.7 / F_T_.8 / F_F_.1",
        "P(Wet)_Sprinkler=T_Sprinkler=F / Rain=T_.95_.7 / Rain=F_.8_.1",
        "P / .1 / .7 / .8 / .95",
    ],
)
def test_one_table_in_every_layout(text):
    assert np.allclose(pasted(lines(text))[..., 1], WET)


@pytest.mark.parametrize("corner", ["JohnCalls", "", "P(JohnCalls | Alarm)", "Alarm"])
def test_the_parent_across_the_top(corner):
    text = f"{corner}_Alarm=false_Alarm=true / false_.99_.2 / true_.01_.8"
    assert table("burglary", "JohnCalls", text).tolist() == [[0.8, 0.2], [0.01, 0.99]]


@pytest.mark.parametrize(
    "text",
    [
        "_leave_take / rain_1_2 / dry_3_4",
        "Comfort_dry_rain / take_4_2 / leave_3_1",
        "Weather \\ Umbrella_leave_take / rain_1_2 / dry_3_4",
        "rain, leave_1 / rain, take_2 / dry, leave_3 / dry, take_4",
    ],
)
def test_a_utility_as_a_grid(text):
    assert table("umbrella", "Comfort", text).tolist() == [[2, 1], [4, 3]]


def test_a_grid_of_parents_with_the_same_states_needs_its_corner():
    net = BLANK.replace(Utility("Joy", ["Sprinkler", "Rain"], np.zeros((2, 2))))
    text = lines("_F_T / F_1_2 / T_3_4")
    assert pasted(f"Rain{text}", net, "Joy").tolist() == [[1, 3], [2, 4]]
    with pytest.raises(InvalidNetwork, match="fit both Sprinkler and Rain"):
        pasted(text, net, "Joy")


@pytest.mark.parametrize("heading", ["P", "P(C)", "Pr", "probability", "C"])
def test_a_bare_heading_is_the_chance_of_one(heading):
    text = f"B A {heading} / 0 0 .1 / 0 1 .2 / 1 0 .3 / 1 1 .4"
    assert np.allclose(table("collider", "C", text)[..., 1], [[0.1, 0.3], [0.2, 0.4]])


def test_labels_that_look_like_numbers():
    assert table("collider", "C", "B,A_0_1 / 0,1_.3_.7")[1, 0].tolist() == [0.3, 0.7]
    assert table("collider", "C", "0,1_0,9")[0, 0].tolist() == [0.1, 0.9]


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("Grade", "_g1_g2_g3 / i0,d7_.1_.2_.7", "“d7” is not one of the states of Difficulty"),
        ("Letter", "Grade_P / g1_.1", "“P” names no state of Letter"),
    ],
)
def test_the_cause_is_named(name, text, words):
    with pytest.raises(InvalidNetwork, match=words):
        table("student", name, text)
