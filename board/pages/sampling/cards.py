"""The canvas of the Sampling page."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from board.shared.beliefs import belief_drawing
from board.view import Drawing, NodeMark, op, text
from board.view.numerals import rough
from board.workspace import Situation

from .controls import LOOKS
from .runs import Run

HINT = "Click a name to estimate that variable, or a state to observe it."

Rows = tuple[Sequence[float], Sequence[str]]
"""The lengths of a card's bars, and their texts."""


def beliefs(situation: Situation) -> Drawing:
    followed = {situation.target: NodeMark("target")} if situation.target else {}
    return belief_drawing(situation, nodes=followed, gestures={"click": op("target")}, hint=HINT)


def estimated(situation: Situation, runs: Sequence[Run]) -> Drawing:
    """For want of exact beliefs, those of the run with the largest effective size."""
    drawing = beliefs(situation)
    answers = {r.method: r.answer for r in runs if r.answer is not None and not r.answer.stuck}
    if not answers:
        return drawing
    best = max(answers, key=lambda method: answers[method].effective_size)
    vectors = {name: answers[best].vector(name).tolist() for name in answers[best]}
    rows = {name: (v, [*map(rough, v)]) for name, v in vectors.items()}
    samples = text.plural(answers[best].samples, "sample")
    return with_rows(drawing, rows, hint=f"Estimates by {LOOKS[best].name}, from {samples}.")


def with_rows(drawing: Drawing, rows: Mapping[str, Rows], **changes: Any) -> Drawing:
    """`drawing` with other bars, empty where `rows` has none. Observed states stay pressed."""
    bars = {}
    for name, old in (drawing.bars or {}).items():
        values, texts = rows.get(name, ((), ()))
        bars[name] = replace(old, values=values, texts=texts)
    return replace(drawing, bars=bars, **changes)
