"""Settings of the Evidence page's tools for decisions, information and sensitivity."""

from board.workspace import Settings


class DecisionSettings(Settings, frozen=True):
    KEY = "deciding"
    NODE_FIELDS = ("decision", "asked", "table")

    decision: str | None = None
    """The decision whose actions are compared; by default, the next one to be taken."""
    asked: str | None = None
    """The variable whose worth Ask spells out; by default, the one that ranks first."""
    belief: bool = False
    """Whether Sensitivity is about the target's belief, although there is an expected utility."""
    table: str | None = None
    """The node whose entry Sensitivity plots; by default, the entry that ranks first."""
    entry: int = 0
    """Its position in that table, counted along the rows from 0."""
