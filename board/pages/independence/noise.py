"""The Noise tool: how the gap between P(X, Y | z) and its product depends on the gates' ε."""

from board.shared.separation.question import SeparationQuery
from board.shared.separation.settings import IndependenceSettings
from board.view import Blocks, Chart, Unfinished, View, charts, inputs, markup, numerals, op, text
from board.workspace import Situation, Workspace, set_op
from engine import EngineError, Network, Scene
from engine.independence import NumericCheck
from engine.independence.noise import gap_curves, gates, largest_gaps, with_noise
from engine.inference.in_force import in_force
from engine.work import Work, part

from .numbers import Numbers, check_work
from .sets import chooser, waiting

_MAX_LINES = 7
_EPSILONS = [0, 0.005, 0.01, *(i / 50 for i in range(1, 51))]
_DASHES = ["solid", "dash", "dot", "dashdot"]


def offered(situation: Situation) -> bool:
    return bool(gates(situation.scene.network))


def _share_noise(network: Network) -> bool:
    return len({recipe.noise for recipe in gates(network).values()}) == 1


def varied(scene: Scene) -> list[str]:
    """The gates that the slider and the chart vary. They all have the same ε."""
    names = list(gates(scene.network))
    if (chosen := IndependenceSettings.of(scene).gate) in names:
        return [chosen]
    return names if _share_noise(scene.network) else names[:1]


def view(workspace: Workspace) -> View:
    question = SeparationQuery.of(workspace.situation)
    if not question.complete:
        return waiting(question)
    # The slider stays while there is no verdict, since another ε may give one.
    controls = _gate_buttons(question), _slider(question.scene)
    try:
        numbers = Numbers.of(question)
    except EngineError as error:
        return View(question.drawing(), chooser(question), markup.problem(error), controls)
    except Unfinished:
        return View(question.drawing(), chooser(question), controls)
    return View(question.drawing(), chooser(question), numbers.verdict(), controls, _chart(numbers))


def _gate_buttons(question: SeparationQuery) -> str:
    """Each gate with its own ε. All can be varied together only while that is the same."""
    network, settings = question.scene.network, question.settings
    found, chosen = gates(network), varied(question.scene)
    if len(found) == 1:
        return ""
    shared = _share_noise(network)
    together = markup.button(
        "All gates",
        set_op(settings, gate=None) if shared else None,
        pressed=len(chosen) > 1,
        tip="" if shared else "Their ε differ, so they are varied one at a time",
    )
    buttons = (
        markup.button(
            question.title(name)
            + ("" if shared else f": ε = {numerals.significant(recipe.noise, 6)}"),
            set_op(settings, gate=name),
            pressed=chosen == [name],
        )
        for name, recipe in found.items()
    )
    return f'<div style="max-height:72px;overflow:auto">{markup.row(together, *buttons)}</div>'


def _epsilon(scene: Scene) -> float:
    return gates(scene.network)[varied(scene)[0]].noise


def _most(epsilon: float) -> float:
    """The end of the scale. A gate that errs half the time is pure noise."""
    return 0.5 if epsilon <= 0.5 else 1.0


def _slider(scene: Scene) -> str:
    (first, *others), now = varied(scene), _epsilon(scene)
    label = f"ε, the chance that {'each gate' if others else scene.network[first].title} errs"
    change = op("noise", epsilon=inputs.typed("noise"))
    return inputs.slider("noise", label, now, change, most=_most(now))


def _chart(numbers: Numbers) -> Blocks:
    question, scene = numbers.question, numbers.question.scene
    names, epsilon, now = varied(scene), _epsilon(scene), largest_gaps(numbers.check, _MAX_LINES)
    epsilons = [each for each in _EPSILONS if each <= _most(epsilon)]

    def check_at(other: float) -> Work[NumericCheck]:
        # The best policy may change with ε.
        noisy = with_noise(scene.network, names, other)
        fixed = yield from part(in_force(noisy, scene.evidence, scene.interventions), 0, 0)
        return (yield from check_work(question, fixed.network))

    curves = question.worked_out(
        ("noise", *names), "Varying ε", lambda: gap_curves(check_at, epsilons, len(now))
    )
    traces: list[charts.Trace] = []
    colours = [colour for tone, colour in charts.COLOURS.items() if tone.startswith("group")]
    for z, curve in enumerate(curves):
        name = text.plotly(numbers.value(z))
        line = {"color": colours[z], "width": 3, "dash": _DASHES[z % len(_DASHES)]}
        traces.append({"x": epsilons, "y": curve, "mode": "lines", "name": name, "line": line})
        marker = {"color": colours[z], "size": 13}
        dot = {"x": [epsilon], "y": [now[z]], "mode": "markers", "marker": marker}
        traces.append(dot | {"name": name, "showlegend": False})
    hidden = len(numbers.check.weights) > _MAX_LINES
    layout = {
        "xaxis": {"title": {"text": f"ε (first {_MAX_LINES} values of Z)" if hidden else "ε"}},
        "yaxis": {"title": {"text": "Largest gap"}, "rangemode": "tozero"},
    }
    yield Chart(traces, layout, height=230)
