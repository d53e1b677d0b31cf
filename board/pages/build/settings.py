"""Settings of the Build page."""

from typing import Self

import msgspec

from engine.model.network import Network
from board.workspace.settings import Rename
from board.workspace import Settings


class Draft(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A table row as typed, kept until it is a distribution. The last valid row stays in force."""

    node: str
    given: dict[str, str]
    """The state of each parent."""
    cells: dict[str, str]
    """The text under each state."""

    def fits(self, network: Network) -> bool:
        node = network.get(self.node)
        return (
            node is not None
            and set(self.given) == set(node.parents)
            and all(state in network[parent].states for parent, state in self.given.items())
            and set(self.cells) == set(node.states or ("",))
        )

    def following(self, rename: Rename, network: Network) -> "Draft | None":
        """The row after an edit, if it has a place. It takes a new parent's first state."""
        node = network.get(rename(self.node) or "")
        if node is None or node.kind == "decision":
            return None
        known = {rename(parent): state for parent, state in self.given.items()}
        given = {parent: known.get(parent, network[parent].states[0]) for parent in node.parents}
        draft = Draft(node.name, given, self.cells)
        return draft if draft.fits(network) else None


class BuildSettings(Settings, frozen=True):
    NODE_FIELDS = ("selected",)

    selected: tuple[str, ...] = ()
    drafts: tuple[Draft, ...] = ()

    def following(self, rename: Rename, network: Network) -> Self:
        rows: dict[object, Draft] = {}
        for old in self.drafts:
            if draft := old.following(rename, network):
                # Rows merge when a parent goes.
                rows.setdefault((draft.node, *draft.given.values()), draft)
        return super().following(rename, network).replace(drafts=tuple(rows.values()))
