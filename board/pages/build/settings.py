"""Settings of the Build page."""

from board.workspace import Settings


class BuildSettings(Settings, frozen=True):
    KEY = "build"
    NODE_FIELDS = ("selected",)

    selected: tuple[str, ...] = ()
