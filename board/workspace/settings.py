"""What the settings of every page share."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import msgspec

from engine.model.network import Network

Rename = Callable[[str], str | None]
"""A node's name after an edit, or None if it is gone."""


class Settings(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Typed choices that travel with the Scene. Every field has a default."""

    NODE_FIELDS: ClassVar[tuple[str, ...]] = ()
    """Fields that hold a node's name or a tuple of names, and so must follow edits."""

    tool: str = ""
    """The panel's tab; the first unless this names another."""

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def following(self, rename: Rename, network: Network) -> Self:
        """These settings after an edit that gave `network`. Names that are gone drop out."""
        changes: dict[str, object] = {}
        for field in self.NODE_FIELDS:
            value = getattr(self, field)
            if isinstance(value, str):
                changes[field] = rename(value)
            elif value is not None:
                changes[field] = tuple(new for name in value if (new := rename(name)))
        return self.replace(**changes)
