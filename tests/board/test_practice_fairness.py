"""Practice explains truly, asks nothing twice on a sheet, and marks each question once."""

import re
from itertools import islice

import pytest

from board.pages.lessons.practice.exercise import current, staged
from board.pages.lessons.practice.settings import PracticeSettings
from board.screen import screen
from board.workspace import jobs
from engine.formats import native
from engine.practice import KINDS, distinct, distinct_work
from engine.work import finish
from tests.board.support import Html, do, finished, opened, press, said
from tests.support import enumerate_posterior, example_scene


def practising(name="asia", **settings):
    scene = example_scene(name)
    return scene.with_settings(PracticeSettings.of(scene).replace(**settings))


def at_practice(scene):
    return opened(scene, "lessons", "practice")


def exercise_of(**settings):
    return current(opened(practising(**settings)))[0]


def plain(inner):
    return Html([inner]).text


def test_a_cause_that_became_likelier_is_not_explained_away():
    solved = exercise_of(kind="belief", number=10).solved()
    assert solved.answer == "It rises from 25.7% to 30.3%."
    assert "so A = yes is needed more" in plain(solved.reason)
    assert "away" not in solved.reason


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_claim_about_rival_causes_matches_enumeration(level):
    rising = {"gains belief": True, "is needed more": True, "loses belief": False, "away": False}
    met = set()
    for number in range(1, 41):
        exercise = exercise_of(kind="belief", level=level, number=number)
        question, reason = exercise.question, plain(exercise.solved().reason)
        for name, claim in re.findall(rf"(\w) = yes ({'|'.join(rising)})", reason):
            before, now = (
                enumerate_posterior(question.network, [name], known)[0]
                for known in (question.known, dict([*question.known.items(), question.finding]))
            )
            assert (now > before) == rising[claim], reason
            met.add(claim)
    assert met == set(rising)


@pytest.mark.parametrize("source", ["generated", "network"])
@pytest.mark.parametrize("kind", ["mixed", *KINDS])
def test_a_worksheet_asks_nothing_twice(kind, source):
    example = {"utility": "umbrella", "action": "umbrella", "mean": "linear-sum"}.get(kind, "asia")
    example = "machine" if kind in ("filtering", "path") else example
    scene = practising(example, kind=kind, source=source, sheet=25)
    net = scene.network if source == "network" else None
    questions = finish(distinct_work(kind, 1, 1, net, 25))
    first = [each.gist for each in questions[:3]]
    assert first == [each.gist for each in islice(distinct(kind, 1, 1, net), len(first))]
    exercises = [staged(scene, net, each) for each in questions]
    # Sorted words, so that "A from B" and "B from A" count as one where the order is idle.
    symmetric = sorted if kind in ("separation", "separator") else list
    seen = set()
    for each in exercises:
        pair = symmetric(getattr(each.question, end, "") for end in "xy")
        asked = getattr(each.question, "given", ()) if any(pair) else each.digest
        seen.add((each.question.KIND, each.question.network.graph, *pair, asked))
    assert len(seen) == len(exercises)
    assert len(exercises) == 25 or source == "network"


def test_a_sheet_that_runs_out_says_so():
    # In A → B → C only the ends have a blanket that leaves something out.
    scene = practising("chain", kind="blanket", source="network")
    assert {each.node for each in distinct("blanket", 1, 1, scene.network)} == {"A", "C"}
    workspace = at_practice(scene)
    press(workspace, "Download the key")
    finished(workspace)
    assert workspace.download[2].count("<section>") == 2
    assert "2 questions, not 14" in workspace.notice.text


@pytest.mark.parametrize(
    ("field", "away", "back"),
    [("level", 2, 1), ("kind", "belief", "separation"), ("source", "network", "generated")],
)
def test_a_wrong_answer_stays_wrong_after_a_detour(field, away, back):
    workspace = at_practice(practising())
    right = current(workspace)[0].question.solution
    wrong = "no" if right == "yes" else "yes"
    do(workspace, "practice_answer", answer=wrong)
    do(workspace, "practice", values={field: away})
    do(workspace, "practice_answer", answer=current(workspace)[0].question.solution)
    reloaded = native.loads(native.dumps(workspace.scene))
    workspace = at_practice(reloaded)
    do(workspace, "practice", values={field: back})
    do(workspace, "practice_answer", answer=right)
    settings = current(workspace)[1]
    assert (settings.answer, settings.right, settings.answered) == (wrong, 1, 2)
    do(workspace, "practice", values={"seed": settings.seed})
    assert current(workspace)[1].answer is None


def test_a_question_on_an_intervened_network_says_so():
    workspace = at_practice(practising("sprinkler", source="network"))
    do(workspace, "intervene", node="Rain", state="true")
    assert current(workspace)[0].posed.drawings[0].title == "Sprinkler, after do(Rain = true)"


def test_a_network_that_allows_no_question_says_what_it_needs_and_prints_nothing():
    workspace = at_practice(practising("burglary", kind="equivalence", source="network"))
    assert "It needs an edge that can be reversed" in said(workspace)
    press(workspace, "Download the worksheet")
    finished(workspace)
    assert workspace.download is None
    assert "It needs an edge that can be reversed" in workspace.notice.text
    press(workspace, "Use generated graphs")
    assert "Are these two graphs equivalent" in said(workspace)


def test_the_weight_is_handed_in_by_check():
    workspace = at_practice(practising(kind="weight"))
    exercise, settings = current(workspace)
    key = f"answer {settings.about}"
    assert "is not a number" in press(workspace, "Check", **{key: "a half"})
    press(workspace, "Check", **{key: exercise.question.solution})
    assert "Right" in said(workspace) and "Score: 1 of 1" in said(workspace)


def test_a_sheet_can_be_stopped_and_comes_once(monkeypatch):
    workspace = at_practice(practising(sheet=3))
    press(workspace, "Download the worksheet")
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    assert "Writing the sheet" in screen(workspace).panel[-1]
    do(workspace, "stop", stopped=True)
    finished(workspace)
    assert workspace.download is None
    press(workspace, "Continue")
    finished(workspace)
    assert workspace.download[2].count("<section>") == 3
    workspace.download = None
    finished(workspace)
    assert workspace.download is None
