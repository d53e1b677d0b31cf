"""EM step by step: a case's responsibilities, the expected counts, and the new tables."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from board.view import (
    Blocks,
    Drawing,
    NodeMark,
    Scrolling,
    Unfinished,
    View,
    markup,
    numerals,
    op,
    text,
)
from board.view.notation import PLAIN
from board.workspace import Workspace, operation, set_op
from board.workspace.settings import clamped
from engine import EngineError, Network
from engine.data import Cases
from engine.learning import textbook
from engine.learning.climbing import Run
from engine.learning.replay import KEPT_RUNS, Replay
from engine.work import Work, in_turn, part

from .. import wording
from ..editing import with_learned
from ..settings import LearnSettings
from ..study import Study, study, with_cases, worked_out
from . import common, curves
from .common import MOST_ROWS, MOST_STATES, amount
from .estimates import fitted_tables
from .settings import MOST, FittingSettings, Whole

CASE, COUNTS, TABLES = STAGES = range(3)


@dataclass(frozen=True)
class Place:
    """Where the stepper stands: at a stage of the iteration that leads from `before` to `after`."""

    replay: Replay
    start: int
    number: int
    last: int
    before: Run
    after: Run
    earlier: list[Sequence[float]]
    """The log-likelihoods of earlier starts."""

    @property
    def stage(self) -> int:
        return self.number % len(STAGES)

    @property
    def key(self) -> Hashable:
        """Of the iteration."""
        return self.replay, self.start, self.number // len(STAGES)

    @property
    def shown(self) -> Run:
        """The latest tables that the class has seen."""
        return self.after if self.stage == TABLES else self.before


def _replay(workspace: Workspace, found: Study) -> Replay:
    net = workspace.scene.network
    key, label = (net, found.cases), "Preparing the cases"

    def start() -> Work[Replay]:
        return Replay(found.mechanisms(net), found.cases).prepare()

    return worked_out(workspace, "replay", key, label, start)


def em_place(workspace: Workspace, found: Study) -> Place:
    settings, replay = FittingSettings.of(workspace.scene), _replay(workspace, found)
    start = partial(_place_work, replay, settings.start, settings.place)
    return worked_out(workspace, "em", (replay, settings.start, settings.place), "EM", start)


def _place_work(replay: Replay, start: int, number: int) -> Work[Place]:
    def curve(own: int) -> Work[Sequence[float]]:
        try:
            return (yield from replay.run(own, replay.most))[-1].log_likelihoods
        except EngineError:
            return ()  # The network's own tables rule a case out.

    others = [curve(own) for own in range(max(0, start - KEPT_RUNS + 1), start)]
    share = len(others) / (len(others) + 1)
    earlier = yield from part(in_turn(others), 0, share)
    runs = yield from part(replay.run(start, number // len(STAGES) + 1), share, 1)
    last = len(STAGES) * (len(runs) - 1 if replay.ended(runs) else replay.most) - 1
    done = min(number, last) // len(STAGES)
    return Place(replay, start, min(number, last), last, runs[done], runs[done + 1], earlier)


@with_cases
def view(workspace: Workspace, found: Study) -> View:
    scene, name, marks = workspace.scene, "", {}
    if scene.network.continuous:
        return View(
            Drawing.of(scene.replace(interventions={})), _whole(workspace, found), wide=True
        )
    with suppress(EngineError, Unfinished):  # The panel meets the same, and says so.
        step = _replay(workspace, found).step
        name = common.chosen(
            scene, [n for n in step.inferred if scene.network[n].random and n not in found.forced]
        )
        if name and step.inferred and em_place(workspace, found).stage == CASE:
            case = step.cases.row(_row(workspace, step.cases, name))
            marks = dict.fromkeys(step.net, NodeMark("marked", "?"))
            marks |= {own: NodeMark("observed", "seen", state) for own, state in case.items()}
    return View(common.drawing(scene, name, marks), _panel(workspace, found, name), wide=True)


def _whole(workspace: Workspace, found: Study) -> Blocks:
    """With continuous nodes, only the run that Tables makes."""
    fitted, settings = fitted_tables(workspace, found), LearnSettings.of(workspace.scene)
    onward = markup.row(markup.button("Go to Tables", set_op(settings, tool="tables")))
    if not fitted.inferred:
        words = "EM has nothing to fill in here, so counting and regression fit all at once."
        yield markup.callout(words + onward)
        return
    curve = fitted.log_likelihoods
    yield markup.callout(
        f"EM fills in the missing states and numbers. Its best start reaches a log-likelihood of "
        f"<b>{wording.nats(curve[-1], 2)}</b> in {text.plural(len(curve) - 1, 'iteration')}, and "
        f"Tables shows the result. Single steps are shown only if all nodes have states.{onward}"
    )
    yield curves.climb(curve, [])


def _panel(workspace: Workspace, found: Study, name: str) -> Blocks:
    settings, replay = FittingSettings.of(workspace.scene), _replay(workspace, found)
    if not (replay.step.inferred and name):
        yield markup.callout(
            "EM has nothing to fill in here, so counting gives the tables at once. It is needed "
            "when cells are empty, or when a node with no column has children that have one."
        )
        return
    starts = (
        markup.button("Random start", op("restart_em", again=True), repeats=True),
        markup.button("Own tables", op("restart_em"), pressed=not settings.start, tip=_OWN),
    )
    try:
        place = em_place(workspace, found)
    except (EngineError, Unfinished):
        yield markup.stepper(op("step_em", last=settings.place), settings.place, settings.place)
        yield markup.controls(*starts)
        raise
    yield markup.stepper(op("step_em", last=place.last), place.number, place.last)
    use = op("use_em_tables") if settings.start or place.number >= TABLES else None
    yield markup.controls(
        *starts, markup.button(f"Use these {wording.fitted_part(workspace.scene.network)}s", use)
    )
    lead = f"<b>Iteration {place.number // len(STAGES) + 1}, {'EEM'[place.stage]}-step.</b>"
    if name not in replay.tables or name in found.forced:
        words, table = common.untold(workspace.scene.network, found, name), ""
    else:
        words, table = (_case, _counts, _tables)[place.stage](workspace, place, name)
    yield markup.callout(f"{lead} {words}")
    yield Scrolling(table)
    yield curves.climb(place.shown.log_likelihoods, place.earlier)


_OWN = "Start from the tables that the network has"


def _with_gaps(workspace: Workspace, cases: Cases, name: str) -> Sequence[int]:
    """The rows that lack a part of the family, or all if none does."""
    family = workspace.scene.network[name].family

    def rows() -> Sequence[int]:
        if not all(member in cases.states for member in family):
            return range(cases.count)
        return np.flatnonzero(~cases.complete(family)).tolist() or range(cases.count)

    return workspace.kept("learn.gaps", (cases, family), rows)


def _row(workspace: Workspace, cases: Cases, name: str) -> int:
    rows = _with_gaps(workspace, cases, name)
    return rows[FittingSettings.of(workspace.scene).case % len(rows)]


def _case(workspace: Workspace, place: Place, name: str) -> tuple[str, str]:
    cases, net = place.replay.step.cases, place.replay.step.net
    row, family = _row(workspace, cases, name), net[name].family
    case, weight = cases.row(row), 1.0 if cases.weights is None else float(cases.weights[row])
    gaps = [member for member in family if member not in case]
    several = len(_with_gaps(workspace, cases, name)) > 1
    moves = markup.controls(
        *(
            markup.button(label, op("next_em_case", by=by) if several else None, repeats=True)
            for label, by in (("Previous case", -1), ("Next case", 1))
        )
    )
    which = f"Case {row + 1:,}" + ("" if weight == 1 else f", which counts {amount(weight)} times,")
    if not gaps:
        return f"{which} has all that this table needs, so it counts as it is.", moves

    def work() -> Work[textbook.Share]:
        return textbook.share_of(place.replay.network(place.before), case, [name])

    key = place.key, row, name
    share = worked_out(workspace, "share", key, "The E-step", work)
    known = tuple(net[n].index(case[n]) if n in case else slice(None) for n in family)
    shares = share.responsibilities[name][known].ravel()
    shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_ROWS]).tolist()
    written = numerals.probabilities(shares[shown].tolist())
    lines = [
        [*map(markup.escape, (*net.states_at(gaps, at), chance, amount(weight * shares[at])))]
        for at, chance in zip(shown, written, strict=True)
    ]
    header = [*common.titles(net, gaps), "Responsibility", "Counts as"]
    lacking = " and ".join(markup.name(title) for title in common.titles(net, gaps))
    words = f"{which} lacks {lacking}. It is shared out by how probable each completion is."
    return words, moves + markup.table(header, lines, len(gaps)) + _cut(len(shares) > MOST_ROWS)


def _counts(workspace: Workspace, place: Place, name: str) -> tuple[str, str]:
    key, net = (place.key, name), place.replay.step.net
    start = partial(place.replay.counts, place.before, name)
    counts = worked_out(workspace, "counts", key, "The E-step", start)
    rows = counts.reshape(-1, counts.shape[-1])
    words = (
        f"The shares of all {wording.cases(place.replay.step.cases.total)} add up to the "
        f"expected counts for {markup.name(net[name].title)}."
    )
    return words, _grid(net, name, lambda at: [markup.escape(amount(n)) for n in rows[at]])


def _tables(workspace: Workspace, place: Place, name: str) -> tuple[str, str]:
    net = place.replay.step.net
    node = net[name]
    old, new = (
        run.tables[name].reshape(-1, len(node.states)) for run in (place.before, place.after)
    )

    def cells(at: int) -> list[str]:
        was, now = (map(markup.escape, numerals.probabilities(t[at].tolist())) for t in (old, new))
        return [f"{a}&nbsp;→&nbsp;<b>{b}</b>" for a, b in zip(was, now, strict=True)]

    of, given = ([*map(markup.escape, common.titles(net, n))] for n in ([name], node.parents))
    was, now = (wording.nats(run.log_likelihoods[-1], 2) for run in (place.before, place.after))
    change = f"stays at {now}" if was == now else f"rises from {was} to {now}"
    words = f"Each row's counts over their sum are the new {PLAIN.probability(of, given)}. "
    words += f"The log-likelihood {change}."
    if place.number == place.last:
        words += (
            " EM has settled. Another start may end higher."
            if place.replay.settled(place.after)
            else " This run ends here, though it is still gaining."
        )
    return words, _grid(net, name, cells)


def _grid(net: Network, name: str, cells: Callable[[int], list[str]]) -> str:
    node, count = net[name], common.row_count(net, name)
    lines = [
        [*map(markup.escape, net.row_states(name, at)), *cells(at)[:MOST_STATES]]
        for at in range(min(count, 4 * MOST_ROWS))
    ]
    header = [*common.titles(net, node.parents), *node.states[:MOST_STATES]]
    cut = count > len(lines) or len(node.states) > MOST_STATES
    return markup.table(header, lines, len(node.parents)) + _cut(cut)


def _cut(cut: bool) -> str:
    return markup.aside("Only a part of the table is shown.") if cut else ""


@operation("step_em")
def step_em(workspace: Workspace, by: int, last: Whole) -> None:
    """It does not wait for the iteration, so it goes by where the view found the `last` step."""
    place = min(FittingSettings.of(workspace.scene).place, last)
    common.amend(workspace, place=clamped(place + by, last))


@operation("restart_em")
def restart_em(workspace: Workspace, again: bool = False) -> None:
    start = FittingSettings.of(workspace.scene).start + 1 if again else 0
    common.amend(workspace, start=min(start, MOST), place=0)


@operation("next_em_case")
def next_em_case(workspace: Workspace, by: Literal[-1, 1]) -> None:
    common.amend(workspace, case=FittingSettings.of(workspace.scene).case + by)


@operation("use_em_tables")
def use_em_tables(workspace: Workspace) -> None:
    """The run then goes on from them, as the network's own."""
    settings = FittingSettings.of(workspace.scene)
    if settings.start or settings.place >= TABLES:
        scene, found = workspace.scene, study(workspace)
        place = em_place(workspace, found)
        names = [n for n in place.shown.tables if scene.network[n].random and n not in found.forced]
        scene = with_learned(scene, place.replay.network(place.shown), names)
        workspace.commit(scene.with_settings(settings.replace(start=0, place=0)))
