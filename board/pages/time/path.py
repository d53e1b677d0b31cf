"""Best path: the likeliest sequence on a trellis, beside each step's likeliest state."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from board.view import Blocks, Scrolling, View, markup, numerals, strokes, text
from board.workspace import Workspace
from engine import Scene
from engine.factors.factor import Array
from engine.inference.temporal import ImpossibleStep, track_work
from engine.inference.temporal.observations import Indices, Readings
from engine.model.dynamic import previous
from engine.model.nodes import Node
from engine.work import Work, part

from . import frame, plots, roll
from .plots import Line
from .settings import TimeSettings
from .study import Study

_MOST_ROWS = 12
_MOST_NAMED = 8
_TIE = 1e-9


class Paths(NamedTuple):
    best: Indices
    log_best: float
    likeliest: Indices
    """Each step's likeliest state. A tie goes to the best path."""
    broken: int | None
    """The step by which the likeliest states have become impossible together."""


def view(workspace: Workspace) -> View:
    study = Study.of(workspace)
    return frame.smoothed_view(workspace, _panel(workspace.scene, study))


def on_the_path(study: Study) -> list[str]:
    return [name for name in study.model.first if name not in study.leaves] or study.leaves


def paths_work(study: Study, node: Node) -> Work[Paths]:
    """Up to the last finding. Sensors that were not read are summed out, and not guessed."""
    model, count = study.model, study.seen_until or study.count
    seen = yield from part(study.observations_work(count), 0, 0.2)
    done = dict(seen.done)
    for name in set(study.leaves).difference(on_the_path(study)):
        # Setting a variable that nothing depends on is the same as summing it out.
        read = seen.seen[name].codes >= 0 if name in seen.seen else np.zeros(count, bool)
        done[name] = Readings.of(model.first[name], np.where(read, -1, 0))
    run = yield from part(track_work(model, replace(seen, done=done)), 0.2, 0.4)
    positions, log_best = yield from part(run.path_work(), 0.4, 0.6)
    smoothed = yield from part(run.smoothed.table_work(node.name), 0.6, 0.8)
    best = positions[list(model.first).index(node.name)]
    tied = smoothed[np.arange(count), best] >= smoothed.max(axis=1) - _TIE
    likeliest = np.where(tied, best, smoothed.argmax(axis=1))
    together = replace(seen, seen={**seen.seen, node.name: Readings.of(node, likeliest)})
    try:
        yield from part(track_work(model, together), 0.8, 1)
    except ImpossibleStep as error:
        return Paths(best, log_best, likeliest, error.step)
    return Paths(best, log_best, likeliest, None)


def _panel(scene: Scene, study: Study) -> Blocks:
    settings, among = TimeSettings.of(scene), on_the_path(study)
    node, count = study.followed(settings, among), study.seen_until or study.count
    step = min(study.step(settings), count - 1)
    choice = frame.subject(settings, node, [study.model.first[name] for name in among])
    if controls := choice + roll.pager(step, count):
        yield frame.compact(controls)
    smoothed = study.table("smoothed", node.name)
    paths = study.worked_out("path", "Finding the best path", lambda: paths_work(study, node), node)
    yield Scrolling(_trellis(study, node, paths, smoothed, step))
    chance = markup.name(numerals.probability(float(np.exp(paths.log_best))))
    if paths.log_best < -9:
        chance = markup.name(numerals.from_log(paths.log_best))
    named = f" is {markup.name(named_path(node, paths.best))}. It" * (count <= _MOST_NAMED)
    others = [study.model.first[name].title for name in among if name != node.name]
    others += [study.model.first[name].title for name in _softly_seen(study)]
    jointly = f", together with that of {markup.escape(text.listing(others, 3))}" * bool(others)
    summed = " A sensor that was not read is summed out." * _has_unread(study, count)
    yield markup.callout(
        markup.paragraph(
            f"The best path of {markup.name(node.title)} up to step {count - 1:,}{named} has "
            f"probability {chance}{jointly}.{summed}{frame.assumed(scene)}"
        )
    )
    yield _comparison(node, paths)


def _has_unread(study: Study, count: int) -> bool:
    sensors = set(study.leaves).difference(on_the_path(study))
    steps = enumerate(islice(study.steps, count))
    return any(not sensors <= {*step, *study.done.get(t, ())} for t, step in steps)


def _softly_seen(study: Study) -> list[str]:
    soft = (n for step in study.steps for n, own in step.items() if not isinstance(own, str))
    return [name for name in dict.fromkeys(soft) if name not in on_the_path(study)]


def named_path(node: Node, positions: Indices) -> str:
    return ", ".join(node.states[at] for at in positions)


def _comparison(node: Node, paths: Paths) -> str:
    differ = np.flatnonzero(paths.best != paths.likeliest)
    if not len(differ):
        return markup.paragraph("Here it passes through each step’s likeliest state.")
    where = text.listing((f"{step:,}" for step in differ.tolist()), 4)
    words = f"Each step’s likeliest state differs from it at step{'s' * (len(differ) > 1)} {where}."
    if paths.broken is None:
        return markup.paragraph(f"{words} That sequence can occur too.")
    steps = range(max(paths.broken - 1, 0), paths.broken + 1)
    moves = " and then ".join(
        f"{markup.name(node.states[paths.likeliest[t]])} at step {t:,}" for t in steps
    )
    words += f" <b>That sequence cannot occur</b>: it breaks down with {moves}."
    offer = markup.button("Show", frame.look_at(paths.broken)) * (len(paths.best) > roll.PAGE)
    return markup.callout(markup.paragraph(f"{words} {offer}"), "error")


def _trellis(study: Study, node: Node, paths: Paths, smoothed: Array, step: int) -> str:
    count = len(paths.best)
    steps, columns = roll.page(step, count), roll.columns(count)
    shown = slice(steps.start, steps.stop)
    rows = np.arange(len(node.states))
    if len(rows) > _MOST_ROWS:
        rows = np.union1d(paths.best[shown], paths.likeliest[shown])
    heights = np.zeros(len(node.states))
    heights[rows] = 1 - (np.arange(len(rows)) + 0.5) / len(rows)
    lines = [
        Line("Best path", heights[paths.best[shown]], "active", "broad"),
        Line("Each step’s likeliest state", heights[paths.likeliest[shown]], "y", "dashed"),
    ]
    later, moves = study.model.later[node.name], []
    if (past := previous(node.name)) in later.parents:
        own = np.moveaxis(later.table, later.parents.index(past), 0)
        possible = own.reshape(len(own), -1, len(own)).sum(axis=1)[np.ix_(rows, rows)]
        width, y = 1000 / columns, 100 - 100 * heights[rows]
        moves = [
            f"M{(t - 0.5) * width:.0f} {y[a]:.1f}L{(t + 0.5) * width:.0f} {y[b]:.1f}"
            for t in range(1, len(steps))
            if node.name not in study.done.get(steps[t], ())
            for a, b in np.argwhere(possible)
        ]
    drawn = [strokes.path("".join(moves), "blocked", "faint")]
    drawn += [plots.drawn(line, columns) for line in lines]

    def cell(t: int, at: int) -> str:
        own = markup.attributes(
            data_best=bool(paths.best[t] == at), data_likeliest=bool(paths.likeliest[t] == at)
        )
        return f"<span {own}>{markup.escape(numerals.rough(smoothed[t, at]).lstrip('≈'))}</span>"

    lanes = "".join(
        roll.lane(
            f"<span>{markup.escape(node.states[at])}</span>",
            "".join(cell(t, at) for t in steps),
            count,
        )
        for at in rows.tolist()
    )
    picture = strokes.picture(drawn, "The best path, and each step’s likeliest state")
    key = [*lines, *[Line("Possible move", heights, "blocked", "faint")] * bool(moves)]
    return plots.figure(
        f'<div class="bb-roll">{roll.numbers(steps, step, count)}</div>',
        f'<div class="bb-trellis">{picture}{lanes}</div>',
        plots.axis("", "The numbers are the smoothed beliefs.", ""),
        plots.legend(key),
    )
