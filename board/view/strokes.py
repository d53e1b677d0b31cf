"""Lines and areas as SVG paths, in a picture that stretches over whatever room it is given."""

import math
from collections.abc import Iterable
from typing import Literal

from engine.factors.factor import Array

from . import markup
from .drawing import Tone

Look = Literal["solid", "thin", "dashed", "broad", "rule", "dots", "faint", "shade"]


def points(across: Array, up: Array) -> list[str]:
    """From shares of the width and of the height. A point with a NaN is left out."""
    pairs = zip((1000 * across).tolist(), (100 - 100 * up).tolist(), strict=True)
    return [f"{x:.1f} {y:.1f}" for x, y in pairs if not math.isnan(x + y)]


def path(moves: str, tone: Tone, look: Look) -> str:
    return f'<path d="{moves}" data-tone="{tone}" data-look="{look}"></path>'


def joined(points: list[str], tone: Tone, look: Look) -> str:
    """A line through the points, or the area inside them."""
    return path("M" + "L".join(points), tone, look) if points else ""


def picture(paths: Iterable[str], label: str) -> str:
    """It is 1000 wide and 100 high, and is stretched over its parent."""
    own = markup.attributes(role="img", aria_label=label)
    return f'<svg viewBox="0 0 1000 100" preserveAspectRatio="none" {own}>{"".join(paths)}</svg>'


def legend(entries: Iterable[tuple[str, Tone, Look]]) -> str:
    def entry(label: str, tone: Tone, look: Look) -> str:
        sample = path("M500 50h0" if look == "dots" else "M0 50H1000", tone, look)
        return (
            f'<span><i class="bb-sample">{picture([sample], look)}</i>{markup.escape(label)}</span>'
        )

    return f'<div class="bb-key">{"".join(entry(*each) for each in entries)}</div>'
