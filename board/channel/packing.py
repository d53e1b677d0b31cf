"""A large network's bars as arrays of bytes, which web/drawing/unpacking.js reads.

As JSON they are over twice as long, and slower to write and to read.
"""

from typing import Any

from board.view import Drawing
from board.view.bar_rows import RowBars

MOST_UNPACKED = 100
_FINEST_MARK = 2**16 - 1


def bars_of(drawing: Drawing) -> dict[str, Any]:
    """The fields of a pane. A card in `bars` takes nothing from `packed`."""
    bars = drawing.bars
    if not (isinstance(bars, RowBars) and _packs(bars)):
        return {"bars": None if bars is None else dict(bars)}
    now, before = bars.now, bars.before
    packed = {
        "starts": [now.spans.get(name, [None])[0] for name in drawing.graph.nodes],
        "values": now.values.astype("<f8").tobytes(),
        "texts": now.texts,
        "textNumbers": now.text_numbers.astype("<u2").tobytes(),
        "before": (before.values * _FINEST_MARK).round().astype("<u2").tobytes(),
    }
    others = (bars.names.keys() - now.spans.keys()) | bars.special.keys()
    return {"bars": {name: bars[name] for name in sorted(others)}, "packed": packed}


def _packs(bars: RowBars) -> bool:
    now, before = bars.now, bars.before
    aligned = not before.spans or before.spans == now.spans
    return aligned and len(now.spans) > MOST_UNPACKED and len(now.texts) <= 2**16
