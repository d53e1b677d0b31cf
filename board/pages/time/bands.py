"""The tools of the Time page where a variable is continuous: means, with bands around them."""

from functools import partial

import numpy as np

from board.shared.equations import shown
from board.view import Blocks, Scrolling, Tone, View, inputs, markup, numerals, op, text
from board.view.axes import Axis, round_step
from board.view.strokes import Look
from board.workspace import Workspace, set_op
from engine import Scene, TooLarge
from engine.factors.factor import Array
from engine.inference.temporal import ImpossibleStep
from engine.inference.temporal.particles import ParticleRun, particle_filter_work
from engine.model.dynamic import at_step, previous
from engine.model.equations import write_number
from engine.model.nodes import Node

from . import frame, plots, roll
from .passes import BACKWARD, PHASES, PREDICT, believed_so_far, position
from .plots import Line
from .settings import MOST_PARTICLES, TimeSettings, Truth
from .study import Belief, Study
from .timeline import controls

_BLOCK = 100
"""How many steps are charted at once."""
_LOOKS: dict[Belief, tuple[Tone, Look]] = {
    "predicted": ("y", "dashed"),
    "smoothed": ("active", "broad"),
    "filtered": ("target", "solid"),
}
_SMOOTHED = "The curves are smoothed."


def timeline(workspace: Workspace) -> View:
    study = Study.of(workspace)
    believed = partial(study.belief, "smoothed")
    return frame.view(workspace, _timeline(workspace.scene, study), believed, _SMOOTHED)


def _followed(study: Study, settings: TimeSettings) -> tuple[Node, str]:
    """The variable that is charted, and the controls that choose it."""
    net = study.model.first
    node = study.followed(settings, net.continuous)
    return node, markup.row(frame.subject(settings, node, [net[name] for name in net.continuous]))


def _timeline(scene: Scene, study: Study) -> Blocks:
    settings = TimeSettings.of(scene)
    step, (node, chooser) = study.step(settings), _followed(study, settings)
    yield controls(study, step)
    yield Scrolling(roll.roll(study, step))
    yield _fields(study, step)
    tables = {belief: study.table(belief, node.name) for belief in _LOOKS}
    # After the last finding all three agree, and are a prediction.
    until = {"predicted": study.count}
    beliefs = [
        Line(kind.title(), tables[kind][: until.get(kind, study.seen_until)], *look)
        for kind, look in _LOOKS.items()
    ]
    yield _chart(scene, study, node, beliefs, 160 if study.count > roll.PAGE else 190)
    yield chooser
    before, after, now = (_said(study, kind, node, step) for kind in _LOOKS)
    words = f"At step {step:,}, {markup.name(node.title)} is {before}"
    if step < study.seen_until:
        words += f" predicted, {now} filtered with its own findings too, and {after} smoothed."
    elif study.seen_until:
        ahead = text.plural(step - study.seen_until + 1, "step")
        words += f", predicted {ahead} past the last finding."
    else:
        words += ", predicted with nothing seen. Type a number, paste some, or simulate."
    yield markup.callout(markup.paragraph(words + frame.assumed(scene)))


def _said(study: Study, belief: Belief, node: Node, step: int) -> str:
    own = numerals.spread(*study.belief(belief, node.name, step).tolist())
    return markup.name(own.replace(" ", "\N{NO-BREAK SPACE}"), _LOOKS[belief][0])


def _fields(study: Study, step: int) -> str:
    """For the numbers of one step."""
    fields = []
    for name in dict.fromkeys([*study.sensors, *study.known]):
        if (node := study.model.first[name]).continuous and node.observable:
            key, seen = f"value of {name}", study.steps[step].get(name)
            value = write_number(shown(seen)) if isinstance(seen, int | float) else ""
            measure = op("measure_in_time", node=at_step(name, step), value=inputs.typed(key))
            label = f"{node.title} at step {step:,}"
            fields.append(inputs.text_field(key, label, value, measure, placeholder="not seen"))
    return markup.row(*fields)


def _chart(scene: Scene, study: Study, node: Node, beliefs: list[Line], height: int) -> str:
    """Each of `beliefs` holds means and sds. The band is two sds to either side."""
    step = study.step(TimeSettings.of(scene))
    start = step - step % _BLOCK
    steps = slice(start, min(start + _BLOCK, study.count))
    beliefs = [own._replace(values=own.values[steps]) for own in beliefs if len(own.values) > start]
    dots = [own._replace(values=own.values[steps]) for own in _dots(scene, study, node)]
    dots = [own for own in dots if not np.isnan(own.values).all()]
    edges = [own.values @ [[1, 1], [-2, 2]] for own in beliefs]
    # A vague first prediction would flatten all the rest, so its band may run off the chart.
    rest = [own[1:] if at == 0 and len(edges) > 1 else own for at, own in enumerate(edges)]
    means = [own.values[:, 0] for own in beliefs]
    every = np.concatenate([*rest, *means, *(own.values for own in dots)], axis=None)
    axis = Axis.covering([(float(np.nanmin(every)), float(np.nanmax(every)))])
    unit = round_step((axis.high - axis.low) / 10)
    low, high = unit * np.floor(axis.low / unit), unit * np.ceil(axis.high / unit)

    def placed(values: Array) -> Array:
        return np.asarray((values - low) / (high - low)).clip(0, 1)

    columns = steps.stop - start
    lines = [own._replace(values=placed(mean)) for own, mean in zip(beliefs, means, strict=True)]
    lines += [own._replace(values=placed(own.values)) for own in dots]
    under = [
        plots.shade(placed(edge[:, 0]), placed(edge[:, 1]), columns, own.tone)
        for own, edge in zip(beliefs, edges, strict=True)
    ]
    ends = numerals.measure(low, unit), numerals.measure(high, unit)
    label = f"The mean of {node.title}, with two standard deviations to either side"
    return plots.figure(
        plots.plot(lines, columns, ends, label, height=height, marked=step - start, under=under),
        plots.axis(f"Step {start:,}", "Bands are ± 2 sd", f"{steps.stop - 1:,}"),
        plots.legend(lines),
    )


def _dots(scene: Scene, study: Study, node: Node) -> list[Line]:
    """The readings that are on the variable's own scale, and its simulated truth."""
    model = study.model
    name = next((own for own in study.known if _reads(study, own, node.name)), node.name)
    columns = (
        [step.get(name) for step in study.steps],
        Truth.of(scene).states.get(at_step(node.name, 0), ()),
    )
    seen, truth = (
        np.array([own if isinstance(own, int | float) else np.nan for own in column], float)
        for column in columns
    )
    label = f"{model.first[name].title} seen"
    return [Line("Truth", truth, "blocked"), Line(label, seen, "observed", "dots")]


def _reads(study: Study, sensor: str, name: str) -> bool:
    """Whether the sensor is the variable plus noise."""
    nodes = study.model.first[sensor], study.model.later[sensor]
    return all(
        own.continuous and own.parents == (name,) and own.table[:2].tolist() == [0, 1]
        for own in nodes
    )


def passes(workspace: Workspace) -> View:
    study, settings = Study.of(workspace), TimeSettings.of(workspace.scene)
    return frame.view(workspace, _passes(workspace.scene, study), *believed_so_far(study, settings))


def _passes(scene: Scene, study: Study) -> Blocks:
    settings = TimeSettings.of(scene)
    step, phase, (node, chooser) = study.step(settings), settings.phase, _followed(study, settings)
    yield frame.stepping(settings, study, position(step, phase, study.count), PHASES)
    words = (_predict, _update, _backward)[phase](study, node, step)
    yield markup.callout(markup.paragraph(words + frame.assumed(scene)))
    stop = study.count if phase == BACKWARD else step + 1
    predicted, smoothed, filtered = (study.table(kind, node.name)[:stop].copy() for kind in _LOOKS)
    smoothed[:step] = np.nan
    tables = (
        predicted,
        smoothed[: stop * (phase == BACKWARD)],
        filtered[: stop - (phase == PREDICT)],
    )
    beliefs = [
        Line(kind.title(), table, *look)
        for (kind, look), table in zip(_LOOKS.items(), tables, strict=True)
    ]
    yield _chart(scene, study, node, beliefs, 170)
    yield chooser


def _number(value: float) -> str:
    return write_number(shown(float(value), 4))


def _predict(study: Study, node: Node, step: int) -> str:
    title, belief = markup.name(node.title), _said(study, "predicted", node, step)
    if node.name in study.done.get(step, {}):
        return f"<b>Predict.</b> At step {step:,}, {title} is set to {belief}."
    if not step:
        return f"<b>Predict.</b> Before anything is seen, {title} starts at {belief}."
    earlier, own = _said(study, "filtered", node, step - 1), study.model.later[node.name]
    words = f"<b>Predict.</b> The equations carry {title} from {earlier} to {belief}."
    if own.parents != (previous(node.name),):
        return words
    (mean, sd), (intercept, weight, noise) = (
        study.belief("filtered", node.name, step - 1),
        own.table,
    )
    new, spread = study.belief("predicted", node.name, step)
    return (
        f"{words}<br>Mean: {_number(intercept)} + {_term(weight)} × {_term(mean)} = {_number(new)}"
        f"<br>Variance: {_term(weight)}² × {_number(sd**2)} + {_number(noise)}² = "
        f"{_number(spread**2)}"
    )


def _term(value: float) -> str:
    return f"({_number(value)})" if value < 0 else _number(value)


def _update(study: Study, node: Node, step: int) -> str:
    title = markup.name(node.title)
    before, now = (_said(study, kind, node, step) for kind in ("predicted", "filtered"))
    if not (seen := study.steps[step]):
        return f"<b>Update.</b> Nothing is seen at step {step:,}, so {title} stays at {before}."
    words = f"<b>Update.</b> With {frame.seen(study, step)}, {title} goes from {before} to {now}."
    (name, value), *others = seen.items()
    sensor = (study.model.later if step else study.model.first)[name]
    if others or sensor.parents != (node.name,) or not isinstance(value, int | float):
        return words
    (mean, sd), (new, spread) = (
        study.belief(kind, node.name, step) for kind in ("predicted", "filtered")
    )
    (expected, total), weight = study.belief("predicted", name, step), sensor.table[1]
    if not total:
        return words
    gain, times = weight * (sd / total) ** 2, f"{_term(weight)} × " * bool(weight != 1)
    return (
        f"{words} The reading was expected at {_number(expected)}, with variance "
        f"{_number(total**2)}."
        f"<br>Gain: {times}{_number(sd**2)} / {_number(total**2)} = {_number(gain)}"
        f"<br>Mean: {_number(mean)} + {_term(gain)} × ({_number(value)} − {_term(expected)}) = "
        f"{_number(new)}<br>Variance: (1 − {times}{_term(gain)}) × {_number(sd**2)} = "
        f"{_number(spread**2)}"
    )


def _backward(study: Study, node: Node, step: int) -> str:
    title = markup.name(node.title)
    now, after = (_said(study, kind, node, step) for kind in ("filtered", "smoothed"))
    if step + 1 >= study.seen_until:
        return f"<b>Backward.</b> Nothing is seen after step {step:,}, so {title} stays at {after}."
    return f"<b>Backward.</b> With the later findings too, {title} goes from {now} to {after}."


def path(workspace: Workspace) -> View:
    study = Study.of(workspace)
    believed = partial(study.belief, "smoothed")
    return frame.view(workspace, _path(workspace.scene, study), believed, _SMOOTHED)


def _path(scene: Scene, study: Study) -> Blocks:
    node, chooser = _followed(study, TimeSettings.of(scene))
    best = Line("Best path", study.table("smoothed", node.name), "active")
    yield markup.callout(
        f"A normal distribution peaks at its mean, so the best path of {markup.name(node.title)} "
        "runs through its smoothed means. A trellis needs states."
    )
    yield _chart(scene, study, node, [best], 220)
    yield chooser


def _particles_run(study: Study, settings: TimeSettings) -> ParticleRun:
    count, seed = settings.particles, settings.seed
    start = partial(particle_filter_work, study.model, study.steps, count, seed, study.done)
    return study.worked_out("particle bands", "Moving the particles", start, (count, seed))


def particles(workspace: Workspace) -> View:
    study, settings = Study.of(workspace), TimeSettings.of(workspace.scene)

    def believed(name: str, step: int) -> Array:
        row: Array = _particles_run(study, settings).filtered.table(name)[step]
        return row

    meaning = "The bells fit the weighed particles."
    return frame.view(workspace, _particles(workspace.scene, study), believed, meaning)


def _particles(scene: Scene, study: Study) -> Blocks:
    settings = TimeSettings.of(scene)
    step, (node, chooser) = study.step(settings), _followed(study, settings)
    many, jump = set_op(settings, particles=inputs.typed("particles")), inputs.typed("step")
    yield frame.compact(
        inputs.number_field("step", "Step", step, frame.look_at(jump), most=study.count - 1),
        inputs.number_field(
            "particles", "Particles", settings.particles, many, least=1, most=MOST_PARTICLES
        ),
        markup.button("Again", set_op(settings, seed=(settings.seed + 1) % 2**31), repeats=True),
    )
    run = _particles_run(study, settings)
    beliefs = [Line("Particles", table := run.filtered.table(node.name), "group3")]
    estimate = markup.name(numerals.spread(*table[step].tolist()), "group3")
    words = (
        f"At step {step:,}, the particles put {markup.name(node.title)} at {estimate}, and are "
        f"worth {run.effective[step]:,.1f} of equal weight. "
    )
    try:
        beliefs.append(Line("Exact filter", study.table("filtered", node.name), "target", "dashed"))
        words += f"The Kalman filter has {_said(study, 'filtered', node, step)}."
    except (TooLarge, ImpossibleStep):
        words += "No exact filter can run beside them."
    yield markup.callout(words)
    yield _chart(scene, study, node, beliefs, 200)
    yield chooser
