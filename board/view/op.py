"""An operation as a button, a field or a gesture sends it."""

from typing import Any

Op = dict[str, Any]


def op(kind: str, /, **arguments: object) -> Op:
    """The operation that `@operation(kind)` handles. A gesture adds arguments of its own."""
    return {"op": kind, **arguments}
