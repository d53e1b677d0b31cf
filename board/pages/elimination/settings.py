"""Settings of the Elimination page."""

from board.workspace import Settings
from engine.inference.elimination import Heuristic


class EliminationSettings(Settings, frozen=True):
    KEY = "elimination"
    NODE_FIELDS = ("also", "order", "rival")

    also: tuple[str, ...] = ()
    """The variables of the query besides the scene's target."""
    prune: bool = True
    order: tuple[str, ...] = ()
    """The variables that go first. They are never pruned."""
    heuristic: Heuristic = "min-fill"
    """How the rest are ordered."""
    step: int = 0
    """0: the sum. 1: the sums moved inward. Then one a variable; past those, normalising."""
    rival: tuple[str, ...] = ()
    """Like `order`, for the order that it is compared with."""
    rival_heuristic: Heuristic = "parents-first"
