"""While an answer is hidden, the tab is not sent what would give it away."""

from board.channel.payload import payload
from tests.support import example_scene

from .support import do, finished, opened


def pane(workspace):
    return payload(workspace, finished(workspace), (), frozenset())["panes"][0]


def test_only_the_bars_of_what_is_given_are_sent():
    evidence = {"SAT": "s1", "Grade": (0.8, 0.3, 0.0)}
    scene = example_scene("student").replace(evidence=evidence, interventions={"Difficulty": "d1"})
    workspace = opened(scene)
    shown = pane(workspace)["bars"]
    do(workspace, "conceal")
    bars = pane(workspace)["bars"]
    assert {name for name, own in bars.items() if own.values or own.texts} == {"SAT", "Difficulty"}
    assert list(bars["Grade"].struck) == [2]
    do(workspace, "conceal")
    assert pane(workspace)["bars"] == shown


def test_identify_marks_a_proposed_set_but_neither_its_verdict_nor_the_set_that_works():
    workspace = opened("simpson", "hidden_causes", "identify")
    assert pane(workspace)["nodes"]["Severe"].badge == "Z"
    do(workspace, "conceal")
    assert set(pane(workspace)["nodes"]) == {"Drug", "Recovery"}
    workspace = opened("front-door", "hidden_causes", "identify")
    do(workspace, "propose", node="Tar")
    assert pane(workspace)["nodes"]["Tar"].tone == "error"
    do(workspace, "conceal")
    assert pane(workspace)["nodes"]["Tar"].tone == "observed"


def test_districts_are_not_coloured():
    workspace = opened("verma", "hidden_causes", "districts")
    assert pane(workspace)["nodes"]
    do(workspace, "conceal")
    assert not pane(workspace)["nodes"]
