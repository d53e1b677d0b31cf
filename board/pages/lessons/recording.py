"""Your lesson: the open lesson's steps, to reorder, reword and save."""

from board.shared.beliefs import belief_drawing
from board.view import Blocks, Op, Scrolling, View, inputs, markup, op, text
from board.workspace import Workspace
from engine.model.scene import Lesson, LessonStep

from .captions import step_captions
from .steps import current_step

_CAPTION = (
    "Caption. {P(Rain=yes | evidence)} computes the belief on show, *stars* make bold, "
    "and $x^2$ is mathematics."
)
_ANSWER = "Answer, if the caption asks a question. Results stay hidden until you reveal it."


def step_button(label: str, operation: Op, step: LessonStep | None = None) -> str:
    caption, answer = (step.caption, step.answer) if step else ("", "")
    return markup.asking_button(
        label, operation, caption=(_CAPTION, caption), answer=(_ANSWER, answer)
    )


def view(workspace: Workspace) -> View:
    drawing, lesson = belief_drawing(workspace.situation, workspace.before), workspace.scene.lesson
    if lesson:
        return View(drawing, _steps(workspace, lesson))
    return View(
        drawing,
        markup.paragraph(
            "To make a lesson, set up any page as the class should see it, press "
            "<b>Add this step</b> at the top, and write a caption."
        ),
        markup.aside("A saved lesson opens like any other file, from <b>Open</b>."),
    )


def _step(index: int, inner: str, current: bool) -> str:
    own = markup.attributes(data_op=op("step", to=index), aria_pressed=str(current).lower())
    return f'<button class="bb-button bb-step" {own}>{index + 1}. {inner}</button>'


def _steps(workspace: Workspace, lesson: Lesson) -> Blocks:
    retitle = op("name_lesson", title=inputs.typed("lesson"))
    yield inputs.text_field("lesson", "Title of the lesson", lesson.title, retitle)
    current, last = current_step(workspace.scene), len(lesson.steps) - 1
    rows = (
        markup.row(
            _step(i, words, i == current),
            markup.button("↑", op("move_step", step=i, to=i - 1) if i else None, tip="Earlier"),
            markup.button(
                "↓", op("move_step", step=i, to=i + 1) if i < last else None, tip="Later"
            ),
            step_button("Edit", op("reword_step", step=i), lesson.steps[i]),
            markup.button("×", op("remove_step", step=i), tip="Remove"),
        )
        for i, words in enumerate(step_captions(lesson, workspace.jobs))
    )
    yield Scrolling(markup.stack(rows))
    yield markup.row(
        markup.button("Play from the start", op("step", to=0)),
        markup.button("Save the lesson", op("save_lesson")),
    )
    yield markup.aside(f"{text.plural(last + 1, 'step')}. New ones go after the current one.")
