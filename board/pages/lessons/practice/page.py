"""The Practice tool: a question on the canvas, the answer, and the score."""

import msgspec

from board.view import Blocks, Drawing, NodeMark, Scrolling, Unfinished, View, inputs, markup, op
from board.workspace import LessonSettings, Workspace
from engine import EngineError

from . import controls, worksheet
from .exercise import Exercise, current, refusal
from .settings import PracticeSettings
from .stage import Solved


def view(workspace: Workspace) -> View:
    workspace.focus = None  # A question's graph is shown whole, whatever its nodes are called.
    settings = PracticeSettings.of(workspace.scene)
    rows = controls.rows(settings)
    worksheet.print_ordered(workspace)
    try:
        exercise, settings = current(workspace)
    except Unfinished:
        return View(Drawing.of(workspace.scene), rows)
    except EngineError as error:
        offer = markup.button("Use generated graphs", controls.change_op(source="generated"))
        return View(
            Drawing.of(workspace.scene), rows, markup.problem(refusal(error, settings), offer)
        )
    if LessonSettings.of(workspace.scene).concealed:
        settings = settings.replace(answer=None)
    solved = None if settings.answer is None else exercise.solved(settings.answer)
    drawings = _drawings(exercise, settings, solved)
    return View(
        drawings,
        rows,
        markup.callout(f"<b>{settings.number:,}.</b> {exercise.posed.prompt}"),
        _result(exercise, settings, solved) if solved else _answering(exercise, settings),
        _footer(settings),
        framing=(*(drawing.graph for drawing in drawings), *drawings[0].positions.values()),
    )


def _drawings(
    exercise: Exercise, settings: PracticeSettings, solved: Solved | None
) -> list[Drawing]:
    """Nothing can be dragged, because a move would go to the user's own network."""
    changes: dict[str, object] = {"gestures": {}, "menu": (), "hint": ""}
    if not solved and exercise.posed.clickable is not None:
        picked = dict.fromkeys(settings.picked, NodeMark("marked", "✓"))
        changes["nodes"] = picked | dict(exercise.posed.drawings[0].nodes)
        changes["gestures"] = {"click": op("practice_pick")}
        changes["hint"] = "Click a node to put it in your answer, and again to take it out."
    return [msgspec.structs.replace(d, **changes) for d in (solved or exercise.posed).drawings]


def _answering(exercise: Exercise, settings: PracticeSettings) -> Blocks:
    posed = exercise.posed
    data = posed.data and Scrolling(posed.data)
    if posed.typed:
        # Only Check and Enter read the field, so that leaving it does not hand in half a number.
        key = f"weight {settings.about}"
        yield data
        yield markup.controls(
            inputs.text_field(key, "Weight", "", placeholder="To two significant figures"),
            markup.button("Check", op("practice_answer", answer=inputs.typed(key)), tone="target"),
        )
        return
    buttons = [
        markup.button(label, op("practice_answer", answer=answer), tone="target")
        for answer, label in posed.choices.items()
    ]
    if posed.clickable is not None:
        yield markup.paragraph(f"Your answer: {exercise.stage.set(settings.picked, 'marked')}")
        buttons.insert(0, markup.button("Check", op("practice_answer"), tone="target"))
    yield markup.controls(*buttons)
    yield data


def _result(exercise: Exercise, settings: PracticeSettings, solved: Solved) -> str:
    assert settings.answer is not None
    right = exercise.question.is_right(settings.answer)
    head = "✓ Right." if right else "✕ Not quite."
    if not right and exercise.posed.typed:
        head = f"✕ Not {markup.escape(str(settings.answer).strip())}."
    words = f"<b>{head}</b> {solved.answer} {solved.reason}"
    return markup.callout(words, "active" if right else "error")


def _footer(settings: PracticeSettings) -> str:
    following = controls.change_op(number=settings.number + 1)
    return markup.controls(
        markup.button("Next", following, tone="target")
        if settings.answer is not None
        else markup.button("Skip", following),
        markup.button("Start again", controls.change_op(seed=settings.seed)),
        markup.paragraph(f"Score: <b>{settings.right:,} of {settings.answered:,}</b>"),
    )
