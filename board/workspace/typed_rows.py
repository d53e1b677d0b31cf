"""Table rows as typed, kept until they are valid. Meanwhile the last valid row stays in force."""

from collections.abc import Container
from typing import Self

import msgspec

from engine import Network, Scene
from engine.model.scene import Origins, Rename

from .settings import Settings


class TypedRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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
            and set(self.cells) == set(node.states if node.discrete else ("",))
        )

    def following(self, rename: Rename, network: Network) -> "TypedRow | None":
        """The row after an edit, if it has a place. It takes a new parent's first state."""
        node = network.get(rename(self.node) or "")
        if node is None or not node.tabular:
            return None
        known = {rename(parent): state for parent, state in self.given.items()}
        given = {parent: known.get(parent, network[parent].states[0]) for parent in node.parents}
        row = TypedRow(node.name, given, self.cells)
        return row if row.fits(network) else None

    def restated(self, name: str, origins: Origins) -> "TypedRow":
        if self.node == name:
            cells = {new: self.cells.get(old or "", "0") for new, old in origins}
            return TypedRow(name, self.given, cells)
        new_name = {old: new for new, old in origins}
        given = {p: new_name.get(s, "") if p == name else s for p, s in self.given.items()}
        return TypedRow(self.node, given, self.cells)


class TypedRows(Settings, frozen=True):
    KEY = "typed_rows"

    rows: tuple[TypedRow, ...] = ()

    def following(self, rename: Rename, network: Network) -> Self:
        rows: dict[object, TypedRow] = {}
        for old in self.rows:
            if row := old.following(rename, network):
                # Rows merge when a parent goes.
                rows.setdefault((row.node, *row.given.values()), row)
        return self.replace(rows=tuple(rows.values()))

    def restated(self, name: str, origins: Origins) -> Self:
        return self.replace(rows=tuple(row.restated(name, origins) for row in self.rows))


def without_typed_rows(scene: Scene, nodes: Container[str]) -> Scene:
    """For an edit that fills the whole tables of `nodes`."""
    rows = tuple(row for row in TypedRows.of(scene).rows if row.node not in nodes)
    return scene.with_settings(TypedRows(rows=rows))
