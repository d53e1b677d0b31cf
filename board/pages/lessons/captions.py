"""The caption under the canvas, for web/chrome/caption.js."""

import re
from contextlib import suppress
from typing import Any

from board.shared.quantities import computed, pending
from board.view import Unfinished, numerals, text
from board.workspace import LessonSettings, clamped, without_lesson
from board.workspace.jobs import Jobs
from board.workspace.settings import personal
from engine import Scene
from engine.model.scene import Lesson, LessonStep

# Stars inside a word, as in a*b_c, are part of it.
_BOLD = re.compile(r"(?<![\w*])\*(?=\S)([^*]+)(?<=\S)\*(?![\w*])")

Words = list[tuple[str, bool]]
"""Runs of text, each marked bold or not."""


def current_step(scene: Scene) -> int:
    return (
        clamped(LessonSettings.of(scene).step, len(scene.lesson.steps) - 1) if scene.lesson else 0
    )


def as_step(scene: Scene) -> Scene:
    """What a step keeps of the screen. The practice score stays with the visitor."""
    return without_lesson(scene).with_settings(*(type(own)() for own in personal(scene)))


def can_retake(scene: Scene, step: LessonStep) -> bool:
    """One goes to the Lessons page to arrange the steps, not to show it in one."""
    return scene.page != "lessons" or step.scene.page == "lessons"


def _runs(words: str) -> Words:
    return [(run, i % 2 == 1) for i, run in enumerate(_BOLD.split(words)) if run]


def worded(words: str, scene: Scene, jobs: Jobs | None = None) -> Words:
    """`words` with their numbers computed on `scene`."""
    return [(computed(run, scene, jobs), bold) for run, bold in _runs(words)]


def _remembered(lesson: Lesson, index: int, words: str, jobs: Jobs | None) -> Words:
    memo: dict[object, Words] = vars(lesson).setdefault("words", {})
    key = index, words, numerals.style.get()
    if key not in memo:
        memo[key] = worded(words, lesson.steps[index].scene, jobs)
    return memo[key]


def _isolated(runs: Words) -> Words:
    """As one text, so that a right-to-left sentence keeps its order around a bold word."""
    parts = text.isolated("\0".join(run.replace("\0", "") for run, _ in runs)).split("\0")
    return [(part, bold) for part, (_, bold) in zip(parts, runs, strict=False)]


def step_captions(lesson: Lesson, jobs: Jobs) -> list[str]:
    """Each step's caption as plain text. Their numbers are worked out one after another."""
    captions = [_runs(pending(step.caption)) for step in lesson.steps]
    with suppress(Unfinished):
        for index, step in enumerate(lesson.steps):
            captions[index] = _remembered(lesson, index, step.caption, jobs)
    return ["".join(run for run, _ in runs) for runs in captions]


def caption(scene: Scene, jobs: Jobs | None = None) -> dict[str, Any]:
    """Inside a slice of `jobs`, the words come at once and slow numbers follow."""
    teaching, lesson = LessonSettings.of(scene), scene.lesson
    data: dict[str, Any] = {"presenting": teaching.presenting, "concealed": teaching.concealed}
    if lesson is None or not lesson.steps:
        return data
    index = current_step(scene)
    step = lesson.steps[index]
    # The answer takes the question's place, so that both can be large.
    words = step.caption if teaching.concealed else step.answer or step.caption
    try:
        runs = _remembered(lesson, index, words, jobs)
    except Unfinished:
        runs = _runs(pending(words))
    strayed = as_step(scene).replace(positions=step.scene.positions) != as_step(step.scene)
    return data | {
        "lesson": {
            "title": lesson.title,
            "step": index,
            "steps": len(lesson.steps),
            "words": _isolated(runs),
            "strayed": strayed,
            "retake": strayed and can_retake(scene, step),
        }
    }
