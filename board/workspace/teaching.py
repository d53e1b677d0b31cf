"""Where a lesson stands, and how it is shown."""

from .settings import Settings


class LessonSettings(Settings, frozen=True):
    step: int = 0
    presenting: bool = False
    concealed: bool = False
    """Whether results are hidden, for a show of hands."""
