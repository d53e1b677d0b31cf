"""Where a lesson stands, and how it is shown."""

from engine import Scene

from .settings import Settings


class LessonSettings(Settings, frozen=True):
    KEY = "teaching"

    step: int = 0
    presenting: bool = False
    concealed: bool = False
    """Whether results are hidden, for a show of hands."""


def without_lesson(scene: Scene) -> Scene:
    return scene.replace(lesson=None).with_settings(LessonSettings())
