"""What the tools of the Evidence page say, against the cards and against enumeration."""

from itertools import permutations

import pytest

from board.pages.evidence.settings import EvidenceSettings
from board.view import Chart, numerals, op
from board.workspace import Situation, apply
from engine import Decision, Network, Scene, Utility
from tests.board import support
from tests.board.support import do, enter, finished, opened, panel, press
from tests.support import binary, enumerate_posterior, example_scene


def seeing(node, state):
    return op("observe", node=node, state=state)


def setting(node, state):
    return op("intervene", node=node, state=state)


def after(example, *operations):
    workspace = opened(example)
    for operation in operations:
        apply(workspace, operation)
    return workspace


def said(tool, workspace, target):
    do(workspace, "target", node=target)
    press(workspace, tool=tool)
    return support.said(workspace)


def test_a_finding_that_changes_the_action_is_measured_from_the_card_before_it():
    # Two hours early: .8 × .98 + .2 × .83 = .95. In light traffic one hour is best, with .9.
    workspace = after("airport", seeing("Traffic", "light"))
    followed, ranked = said("follow", workspace, "Flight"), said("findings", workspace, "Flight")
    assert "No evidence 95.0% + Traffic = light 90.0%" in followed
    assert "takes Flight = caught from 95.0% to 90.0%" in ranked
    assert "Traffic = light −5.0 −5.0" in ranked
    for words in followed, ranked:
        assert "changes Leave from 2 hours early to 1 hour early" in words
    assert "policy for its own findings" not in said("follow", workspace, "Radio")


@pytest.mark.parametrize(
    "clicks", [*permutations([("Radio", "jams"), ("Traffic", "light")]), [("Radio", "clear")]]
)
def test_each_row_of_follow_is_what_the_card_showed(clicks):
    operations = [seeing(*click) for click in clicks]
    words = said("follow", after("airport", *operations), "Flight")
    for count, (node, state) in enumerate(clicks, 1):
        card = Situation(after("airport", *operations[:count]).scene).posteriors["Flight"]["caught"]
        assert f"+ {node} = {state} {numerals.probability(card)}" in words


def test_a_finding_that_acts_only_through_the_policy_is_not_called_separated():
    net = Network(
        [
            binary("Taste", [0.2]),
            Decision("Go", ["0", "1"]),
            binary("Wet", [0.1, 0.7], ["Go"]),
            Utility("Fun", ["Taste", "Go"], [[1, 0], [0, 1]]),
        ]
    )
    words = said("findings", opened(Scene(net, evidence={"Taste": "1"})), "Wet")
    assert "Taste = 1 +60.0 +60.0" in words


@pytest.mark.parametrize("tool", ["follow", "findings"])
def test_figures_after_an_intervention_name_it(tool):
    workspace = after("sprinkler", setting("Sprinkler", "true"))
    words = said(tool, workspace, "WetGrass")
    assert "after do(Sprinkler = true)" in words
    assert "P(evidence)" not in words


@pytest.mark.parametrize(
    "clicks",
    [
        [("Test", "no"), ("Result", "open")],
        [("Test", "yes"), ("Result", "open"), ("Test", "no")],
    ],
)
def test_a_conflict_with_an_action_names_the_action(clicks):
    workspace = after("wildcatter", *(seeing(*click) for click in clicks))
    assert workspace.notice.text == "Result = open is impossible after do(Test = no)."


def test_so_does_a_diagram_with_no_best_policy():
    net = Network([Decision("D", ["0", "1"]), binary("A", [0, 0.6], ["D"])])
    situation = Situation(Scene(net, evidence={"A": "1"}, interventions={"D": "0"}))
    assert str(situation.problem) == "A = 1 is impossible after do(D = 0)."


def test_do_gives_the_true_reason_why_a_state_cannot_be_seen():
    words = said("do", after("airport", setting("Flight", "caught")), "Traffic")
    assert "Flight depends on the decision Leave" in words
    dry = seeing("Rain", "false"), seeing("Sprinkler", "false"), setting("WetGrass", "true")
    assert "cannot hold together" in said("do", after("sprinkler", *dry), "Cloudy")


def test_seeing_is_no_news_about_a_cause_that_is_known():
    workspace = after("sprinkler", seeing("Rain", "true"), setting("WetGrass", "true"))
    assert "news about Sprinkler, and that reaches Cloudy" in said("do", workspace, "Cloudy")


@pytest.mark.parametrize("names", [("Cloudy",), ("Cloudy", "Rain"), ("Cloudy", "Sprinkler")])
def test_the_most_probable_joint_state_admits_its_ties(names):
    scene = example_scene("sprinkler")
    exact = enumerate_posterior(scene.network, names).round(12)
    tied = (exact == exact.max()).sum() > 1
    workspace = opened(scene.with_settings(EvidenceSettings(joint=names)), tool="joint")
    assert ("It ties with 1 other." in support.said(workspace)) == tied


def test_a_dependence_too_weak_to_measure_is_not_called_none():
    # Each link passes on a tenth of a change, so the ends differ by 10⁻¹⁵.
    links = [binary(f"X{i}", [0.4, 0.5], [f"X{i - 1}"]) for i in range(1, 16)]
    net = Network([binary("X0", [0.3]), *links, binary("Apart", [0.2])])
    workspace = opened(Scene(net))
    do(workspace, "set", settings="DecisionSettings", values={"asked": "X0"})
    assert "too little to measure" in said("ask", workspace, "X15")
    do(workspace, "set", settings="DecisionSettings", values={"asked": "Apart"})
    assert "nothing about X15: they are d-separated." in said("ask", workspace, "X15")
    words = said("findings", opened(Scene(net, evidence={"X0": "1", "Apart": "1"})), "X15")
    assert "X0 = 1 ≈0 ≈0" in words
    assert "Apart = 1 0 d-separated" in words


def test_only_tools_that_take_the_policy_as_given_say_how_it_is_fixed():
    workspace = opened("airport")
    tools = [button["data-tool"] for button in panel(workspace).buttons if "data-tool" in button]
    saying = [tool for tool in tools if "Decisions are fixed" in said(tool, workspace, "Flight")]
    assert saying == ["follow", "findings", "joint", "best"]
    assert "Decisions are fixed" not in support.said(opened("airport"))
    flawed = Network([Decision("D", ["0", "1"]), binary("A", [0.2, 0.6], ["D"])])
    assert "actions are picked at random" in support.said(opened(Scene(flawed)))


def test_an_intervention_opens_do_on_an_effect():
    workspace = opened(example_scene("sprinkler").replace(target="Sprinkler"), tool="joint")
    do(workspace, "intervene", node="Sprinkler", state="true")
    net, event = workspace.scene.network, {"Sprinkler": "true"}
    wet = net["WetGrass"].index("true")
    seen, done = (
        enumerate_posterior(net, ["WetGrass"], *how)[wet] for how in ([event], [{}, event])
    )
    words = support.said(workspace)
    assert f"P( · | Sprinkler = true) {seen:.1%} P( · | do(Sprinkler = true)) {done:.1%}" in words


def test_best_stars_the_explanation_that_it_names():
    workspace = after("burglary", seeing("JohnCalls", "true"), seeing("MaryCalls", "true"))
    names = ["Burglary", "Earthquake", "Alarm"]
    exact = enumerate_posterior(workspace.scene.network, names, workspace.scene.evidence)
    assert f"with probability {exact.max():.1%}." in said("best", workspace, "Burglary")
    bars = finished(workspace).view.drawings[0].bars
    starred = tuple([text[0] for text in bars[name].texts].index("★") for name in names)
    assert exact[starred] == exact.max()


def test_ask_says_what_each_answer_would_leave():
    workspace = opened("burglary")
    assert "If Alarm Chance Burglary = true true 0.3% 37.4%" in said("ask", workspace, "Burglary")
    do(workspace, "set", settings="EvidenceSettings", values={"state": "false"})
    assert "Burglary = false true 0.3% 62.6%" in support.said(workspace)


def test_the_pickers_of_sensitivity_choose_what_is_plotted():
    workspace = opened("burglary", tool="sensitivity")
    do(workspace, "target", node="Alarm")
    enter(workspace, "table", "Alarm")
    enter(workspace, "entry", "6")
    (chart,) = (block for block in finished(workspace).panel if isinstance(block, Chart))
    title = "P(Alarm = true | Burglary = false, Earthquake = false)"
    assert chart.layout["xaxis"]["title"]["text"] == title
    # The other three rows give .001 × (.002 × .95 + .998 × .94) + .999 × .002 × .29.
    rest, (first, *_, last) = 0.00151944, chart.traces[0]["y"]
    assert (first, last) == pytest.approx((rest, rest + 0.999 * 0.998))
    assert "not made" in enter(workspace, "entry", "six")
