"""Practice explains truly, asks nothing twice on a sheet, and marks each question once."""

import re

import pytest
from tests.ui.reading import after, plain

from board.pages.lessons.practice import worksheet
from board.pages.lessons.practice.exercise import Exercise, current
from board.pages.lessons.practice.settings import PracticeSettings
from board.view import op
from board.workspace import apply
from engine.formats import native
from engine.practice import KINDS
from tests.support import enumerate_posterior, example_scene


def practising(name="asia", **settings):
    scene = example_scene(name)
    return scene.with_settings(PracticeSettings.of(scene).replace(**settings))


def test_a_cause_that_became_likelier_is_not_explained_away():
    solved = Exercise.of(practising(kind="belief"), 10).solved()
    assert solved.answer == "It rises from 25.7% to 30.3%."
    assert "so A = yes is needed more" in plain(solved.reason)
    assert "away" not in solved.reason


@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_claim_about_rival_causes_matches_enumeration(level):
    rising = {"gains belief": True, "is needed more": True, "loses belief": False, "away": False}
    met = set()
    for number in range(1, 41):
        exercise = Exercise.of(practising(kind="belief", level=level), number)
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
    exercises = worksheet.exercises(practising(kind=kind, source=source, sheet=25))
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
    assert {each.question.node for each in worksheet.exercises(scene)} == {"A", "C"}
    workspace = after(scene, op("worksheet", key=True))
    assert workspace.download[2].count("<section>") == 2
    assert "2 questions, not 14" in workspace.notice.text


@pytest.mark.parametrize(
    ("field", "away", "back"),
    [("level", 2, 1), ("kind", "belief", "separation"), ("source", "network", "generated")],
)
def test_a_wrong_answer_stays_wrong_after_a_detour(field, away, back):
    workspace = after(practising())
    right = current(workspace)[0].question.solution
    wrong = "no" if right == "yes" else "yes"
    apply(workspace, op("practice_answer", answer=wrong))
    apply(workspace, op("practice", values={field: away}))
    apply(workspace, op("practice_answer", answer=current(workspace)[0].question.solution))
    reloaded = native.loads(native.dumps(workspace.scene))
    workspace = after(
        reloaded, op("practice", values={field: back}), op("practice_answer", answer=right)
    )
    settings = current(workspace)[1]
    assert (settings.answer, settings.right, settings.answered) == (wrong, 1, 2)
    apply(workspace, op("practice", values={"seed": settings.seed}))
    assert current(workspace)[1].answer is None


def test_a_question_on_an_intervened_network_says_so():
    workspace = after(
        practising("sprinkler", source="network"), op("intervene", node="Rain", state="true")
    )
    assert current(workspace)[0].posed.drawings[0].title == "Sprinkler, after do(Rain = true)"
