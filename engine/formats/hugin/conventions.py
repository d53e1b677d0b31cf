"""What the reader and the writer of NET must agree on."""

from collections.abc import Mapping

from ...model.nodes import Kind
from ...model.scene import Point

KEYWORDS: dict[Kind, str] = {"chance": "node", "decision": "decision", "utility": "utility"}
NODE_IN_PROSE = "node\N{NO-BREAK SPACE}"
"""Other readers take "node " for a keyword even inside a string. This still reads well."""


def flipped(positions: Mapping[str, Point]) -> dict[str, Point]:
    """Hugin's y grows upwards. Mirroring within the same bounds is its own inverse."""
    heights = [y for _, y in positions.values()] or [0]
    mirror = min(heights) + max(heights)
    return {name: (x, mirror - y) for name, (x, y) in positions.items()}
