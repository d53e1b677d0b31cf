"""The Steps tool: the open lesson's steps, to reorder, reword and save."""

from board.view import Op, markup, op, text
from board.workspace import LessonSettings, Workspace, apply
from engine.model.scene import LessonStep

from .captions import worded

_CAPTION = "Caption. {P(Rain=yes | evidence)} computes the belief on show, and *stars* make bold."
_ANSWER = "Answer, if the caption asks a question. Results stay hidden until you reveal it."


def step_button(label: str, operation: Op, step: LessonStep | None = None) -> str:
    caption, answer = (step.caption, step.answer) if step else ("", "")
    return markup.asking_button(
        label, operation, caption=(_CAPTION, caption), answer=(_ANSWER, answer)
    )


def show(workspace: Workspace) -> None:
    scene = workspace.scene
    lesson = scene.lesson
    if lesson is None:
        st.html(
            markup.paragraph(
                "To make a lesson, set up any page as the class should see it, press "
                "<b>Add this step</b> at the top, and write a caption."
            )
            + markup.aside("A saved lesson opens like any other file, from <b>Open</b>.")
        )
        return

    def retitle(title: str) -> None:
        apply(workspace, op("name_lesson", title=title))

    st.text_input(
        "Title of the lesson", **widgets.bound(workspace, "lesson", lesson.title, retitle)
    )
    last = len(lesson.steps) - 1
    rows = (
        markup.row(
            markup.button(
                f"{i + 1}. {''.join(words for words, _ in worded(step.caption, step.scene))}",
                op("step", to=i),
                pressed=i == LessonSettings.of(scene).step,
            ),
            markup.button("↑", op("move_step", step=i, to=i - 1) if i else None, tip="Earlier"),
            markup.button(
                "↓", op("move_step", step=i, to=i + 1) if i < last else None, tip="Later"
            ),
            step_button("Edit", op("reword_step", step=i), step),
            markup.button("×", op("remove_step", step=i), tip="Remove"),
        )
        for i, step in enumerate(lesson.steps)
    )
    actions = markup.row(
        markup.button("Play from the start", op("step", to=0)),
        markup.button("Save the lesson", op("save_lesson")),
    )
    count = markup.aside(
        f"{text.plural(len(lesson.steps), 'step')}. New ones go after the current one."
    )
    st.html(markup.stack(rows) + actions + count)
