"""Settings of the Independence page."""

from typing import Literal

from board.workspace import Settings

Role = Literal["x", "y", "z"]


class IndependenceSettings(Settings, frozen=True):
    """The sets that are asked about, and the choices within each tool."""

    KEY = "independence"
    NODE_FIELDS = ("x", "y", "z", "soft", "gate")

    x: tuple[str, ...] = ()
    y: tuple[str, ...] = ()
    z: tuple[str, ...] | None = None
    """None while Z follows the observed nodes."""
    soft: tuple[str, ...] = ()
    """The soft findings that still count once Z is edited."""
    picking: Role | None = None
    """The set that a click changes. None: the first of X and Y that is empty, else Z."""
    search: Literal["ball", "moral"] = "ball"
    step: int = 0
    """How many visits of the Bayes-ball search are shown; past the last, all."""
    searched: int | None = None
    """A checksum of the question that `step` was reached on. Any other starts again."""
    find: Literal["separators", "separated", "blanket", "local", "minimal", "all"] = "separators"
    """`blanket` and `local` are about the Scene's target; `minimal` and `all` list statements."""
    pages: int = 1
    """How many pages of a long list are shown."""
    gate: str | None = None
    """The gate whose ε Noise varies. None: all, if they share one, else the first."""
