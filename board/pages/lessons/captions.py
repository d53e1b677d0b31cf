"""The caption under the canvas, for web/caption.js."""

import re
from typing import Any

from board.shared.quantities import computed
from board.workspace import LessonSettings, clamped, without_lesson
from engine import Scene
from engine.model.scene import Lesson, LessonStep

from .practice.settings import PracticeSettings

# Stars inside a word, as in a*b_c, are part of it.
_BOLD = re.compile(r"(?<![\w*])\*(?=\S)([^*]+)(?<=\S)\*(?![\w*])")

Words = list[tuple[str, bool]]


def current_step(scene: Scene) -> int:
    return (
        clamped(LessonSettings.of(scene).step, len(scene.lesson.steps) - 1) if scene.lesson else 0
    )


def as_step(scene: Scene) -> Scene:
    """What a step keeps of the screen. The practice score stays with the visitor."""
    return without_lesson(scene).with_settings(PracticeSettings())


def can_retake(scene: Scene, step: LessonStep) -> bool:
    """One goes to the Lessons page to arrange the steps, not to show it in one."""
    return scene.page != "lessons" or step.scene.page == "lessons"


def worded(words: str, scene: Scene) -> Words:
    """Runs of text with their numbers computed on `scene`, each marked bold or not."""
    runs = enumerate(_BOLD.split(words))
    return [(computed(run, scene), i % 2 == 1) for i, run in runs if run]


def _remembered(lesson: Lesson, index: int, words: str) -> Words:
    memo: dict[tuple[int, str], Words] = vars(lesson).setdefault("words", {})
    if (index, words) not in memo:
        memo[index, words] = worded(words, lesson.steps[index].scene)
    return memo[index, words]


def caption(scene: Scene) -> dict[str, Any]:
    teaching, lesson = LessonSettings.of(scene), scene.lesson
    data: dict[str, Any] = {"presenting": teaching.presenting, "concealed": teaching.concealed}
    if lesson is None or not lesson.steps:
        return data
    index = current_step(scene)
    step = lesson.steps[index]
    # The answer takes the question's place, so that both can be large.
    words = step.caption if teaching.concealed else step.answer or step.caption
    strayed = as_step(scene).replace(positions=step.scene.positions) != as_step(step.scene)
    return data | {
        "lesson": {
            "title": lesson.title,
            "step": index,
            "steps": len(lesson.steps),
            "words": _remembered(lesson, index, words),
            "strayed": strayed,
            "retake": strayed and can_retake(scene, step),
        }
    }
