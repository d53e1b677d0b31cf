"""The canvas of the Sampling page."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from board.shared.beliefs import CURVES_HINT, belief_drawing
from board.shared.densities import curve
from board.view import Curve, Drawing, NodeMark, op, text
from board.view.axes import Axis
from board.view.numerals import rough, spread
from board.workspace import Situation
from engine.inference.gaussian import Mixture
from engine.inference.sampling import Sampled

from .controls import LOOKS
from .question import sampled
from .runs import Run

HINT = "Click a name to estimate that variable, or a state to observe it."
_BINS = 40

Rows = tuple[Sequence[float], Sequence[str]]
"""The lengths of a card's bars, and their texts."""


def beliefs(situation: Situation) -> Drawing:
    followed = {situation.target: NodeMark("target")} if situation.target else {}
    hint = CURVES_HINT if situation.scene.network.continuous else HINT
    return belief_drawing(situation, nodes=followed, gestures={"click": op("target")}, hint=hint)


def estimated(situation: Situation, runs: Sequence[Run]) -> Drawing:
    """For want of exact beliefs, those of the run with the largest effective size."""
    drawing = beliefs(situation)
    answers = {r.method: r.answer for r in runs if r.answer is not None and not r.answer.stuck}
    if not answers:
        return drawing
    best = max(answers, key=lambda method: answers[method].effective_size)
    vectors = {name: answers[best].vector(name).tolist() for name in drawing.bars or ()}
    rows = {name: (v, [*map(rough, v)]) for name, v in vectors.items()}
    samples = text.plural(answers[best].samples, "sample")
    curves = {
        name: _smoothed(sampled(answers[best], name), old) for name, old in drawing.curves.items()
    }
    hint = f"Estimates by {LOOKS[best].name}, from {samples}."
    return with_rows(drawing, rows, curves=curves, hint=hint)


def _smoothed(found: Sampled, old: Curve) -> Curve:
    """The samples' histogram, with a narrow bell for each bin."""
    if old.value is not None:
        return old
    edges = np.linspace(
        *Axis.covering([(found.mean - 4 * found.sd, found.mean + 4 * found.sd)]), _BINS + 1
    )
    shares, width = found.histogram(edges), edges[1] - edges[0]
    bells = Mixture(shares / shares.sum(), edges[:-1] + width / 2, np.full(_BINS, 0.6 * width))
    shape = bells if found.sd else Mixture.normal(found.mean, 0)
    return replace(curve(shape, None, None, None), text=f"≈{spread(found.mean, found.sd)}")


def with_rows(drawing: Drawing, rows: Mapping[str, Rows], **changes: Any) -> Drawing:
    """`drawing` with other bars, empty where `rows` has none. Observed states stay pressed."""
    bars = {}
    for name, old in (drawing.bars or {}).items():
        values, texts = rows.get(name, ((), ()))
        bars[name] = replace(old, values=values, texts=texts)
    return replace(drawing, bars=bars, **changes)
