"""Settings of the Evidence page."""

from board.workspace import Settings


class EvidenceSettings(Settings, frozen=True):
    KEY = "observing"
    NODE_FIELDS = ("weighing", "joint", "explained")

    state: str | None = None
    """The state of the target that the chart follows."""
    weighing: str | None = None
    """The variable whose soft evidence the Findings tool is editing."""
    joint: tuple[str, ...] | None = None
    """The variables of the Joint tool. None: the target and one more."""
    explained: tuple[str, ...] = ()
    """The variables of the Best tool (MAP). With none, it explains all that are unknown."""
