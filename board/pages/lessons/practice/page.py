"""The Practice tool: a question on the canvas, the answer, and the score."""

from collections.abc import Callable, Sequence

import msgspec
import streamlit as st

from board.view import Drawing, NodeMark, markup, op
from board.workspace import Workspace, apply
from engine import EngineError
from hosts.streamlit.component import draw

from . import controls
from .exercise import Exercise, current
from .settings import PracticeSettings
from .stage import Solved


def show(workspace: Workspace, tabs: Callable[[], None]) -> None:
    workspace.focus = None
    try:
        exercise, settings = current(workspace)
    except EngineError as error:
        draw(workspace, Drawing.of(workspace.scene))
        tabs()
        controls.show(workspace)
        offer = markup.button("Use generated graphs", controls.change_op(source="generated"))
        st.html(markup.callout(markup.escape(str(error)) + markup.row(offer)))
        return
    solved = None if settings.answer is None else exercise.solved(settings.answer)
    _draw(workspace, _drawings(exercise, settings, solved))
    tabs()
    controls.show(workspace)
    prompt = markup.callout(f"<b>{settings.number:,}.</b> {exercise.posed.prompt}")
    if solved:
        st.html(prompt + _result(exercise, settings, solved))
    else:
        _ask(workspace, exercise, settings, prompt)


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


def _draw(workspace: Workspace, drawings: Sequence[Drawing]) -> None:
    # The canvas refits whenever the framing differs: for a new graph, and on leaving this tool.
    usual = workspace.framing
    workspace.framing = hash((*(d.graph for d in drawings), *drawings[0].positions.values()))
    try:
        draw(workspace, *drawings)
    finally:
        workspace.framing = usual


def _ask(workspace: Workspace, exercise: Exercise, settings: PracticeSettings, prompt: str) -> None:
    posed = exercise.posed
    buttons = [
        markup.button(label, op("practice_answer", answer=answer), tone="target")
        for answer, label in posed.choices.items()
    ]
    if posed.clickable is not None:
        prompt += markup.paragraph(f"Your answer: {exercise.stage.set(settings.picked, 'marked')}")
        buttons.insert(0, markup.button("Check", op("practice_answer"), tone="target"))
    data = posed.data and f'<div style="overflow:auto;max-height:37vh">{posed.data}</div>'
    if not posed.typed:
        st.html(prompt + markup.row(*buttons) + data + _footer(settings, "Skip"))
    else:
        st.html(prompt + data)
        _number_field(workspace, f"practice_weight_{settings.about}")
        st.html(_footer(settings, "Skip"))


def _number_field(workspace: Workspace, key: str) -> None:
    def submit() -> None:
        workspace.notice = None
        apply(workspace, op("practice_answer", answer=st.session_state[key]))

    # In a form, so that leaving the field does not hand in half a number.
    with st.form("practice_weight", border=False), st.container(horizontal=True):
        st.text_input(
            "Weight",
            key=key,
            placeholder="Two significant figures will do",
            label_visibility="collapsed",
            autocomplete="off",
        )
        st.form_submit_button("Check", on_click=submit)


def _result(exercise: Exercise, settings: PracticeSettings, solved: Solved) -> str:
    assert settings.answer is not None
    right = exercise.question.is_right(settings.answer)
    head = "✓ Right." if right else "✕ Not quite."
    if not right and exercise.posed.typed:
        head = f"✕ Not {markup.escape(str(settings.answer).strip())}."
    words = f"<b>{head}</b> {solved.answer} {solved.reason}"
    return markup.callout(words, "active" if right else "error") + _footer(settings, "Next")


def _footer(settings: PracticeSettings, onward: str) -> str:
    following = controls.change_op(number=settings.number + 1)
    return markup.row(
        markup.button(onward, following, tone=None if settings.answer is None else "target"),
        markup.button("Start again", controls.change_op(seed=settings.seed)),
        markup.paragraph(f"Score: <b>{settings.right:,} of {settings.answered:,}</b>"),
    )
