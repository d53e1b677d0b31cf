"""The Identify tool: a formula for P(y | do(x)) or the reason for none, checked in numbers."""

from contextlib import suppress
from itertools import islice

from board.shared.separation.settings import IndependenceSettings
from board.view import Blocks, Drawing, MenuItem, NodeMark, Tone, Unfinished, View, markup, op, text
from board.view.notation import PLAIN
from board.workspace import Workspace, set_op
from engine import EngineError
from engine.causal import Effect, Hedge
from engine.model.evidence import describe

from .formulas import displayed
from .settings import Role
from .study import Study, figure, new_tables_button

_MAX_SETS = 3
_MAX_STATES = 8
_ROLES: dict[Role, tuple[Tone, str]] = {"cause": ("intervened", "do"), "outcome": ("y", "Y")}


def view(workspace: Workspace) -> View:
    """In the study that this tool is about, the cause has its own table and parents again."""
    study = Study(workspace.scene, workspace.jobs)
    if study.ready:
        study = study.lifting(roles(study).get("cause"))
    return study.view(_drawings, _panel)


def roles(study: Study) -> dict[Role, str]:
    """The cause and the outcome, as far as they are chosen."""
    settings, other = study.settings, IndependenceSettings.of(study.scene)
    chosen: dict[Role, str | None] = {"cause": settings.cause, "outcome": settings.outcome}
    if not any(chosen.values()):
        chosen = {"cause": next(iter(other.x), None), "outcome": next(iter(other.y), None)}
    return {role: name for role, name in chosen.items() if name and name in study.projection.nodes}


def _effect(study: Study) -> Effect | EngineError | None:
    chosen = roles(study)
    return study.analysis.effect(chosen["outcome"], chosen["cause"]) if len(chosen) == 2 else None


def _drawings(study: Study) -> list[Drawing]:
    effect, marks = None, {}
    with suppress(Unfinished):
        effect = _effect(study)
    if isinstance(effect, Hedge):
        marks = dict.fromkeys(effect.around, NodeMark("error", note="in the hedge"))
    elif isinstance(effect, Effect):
        adjusted = effect.method == "back door"
        mark = NodeMark("observed", "Z", "adjusted for") if adjusted else NodeMark("marked", "M")
        marks = dict.fromkeys(effect.using, mark)
    for role, name in roles(study).items():
        marks[name] = NodeMark(*_ROLES[role], note=marks.get(name, NodeMark()).note)
    menu = [
        MenuItem(f"Make it the {role}", op("cast", role=role), only=study.projection.order)
        for role in _ROLES
    ]
    return [study.drawing(nodes=marks, gestures={"click": op("cast")}, menu=menu)]


def _panel(study: Study) -> Blocks:
    chosen, settings = roles(study), study.settings
    chips = [
        markup.button(
            f"{role.capitalize()}: {study.title(chosen[role]) if role in chosen else '?'}",
            set_op(settings, picking=role),
            pressed=settings.picking == role,
            tone=tone,
            tip=f"Make the next click on a node choose the {role}",
        )
        for role, (tone, _) in _ROLES.items()
    ]
    yield markup.row(*chips)
    if (effect := _effect(study)) is None:
        yield markup.callout("Click the cause, and then the outcome.")
        return
    cause, outcome = chosen["cause"], chosen["outcome"]
    if isinstance(effect, Hedge):
        yield markup.callout(_why_not(study, effect), "error")
        yield _numbers(study, None, cause, outcome)
    elif isinstance(effect, EngineError):
        yield markup.problem(effect)
    else:
        yield from _formulas(study, effect, cause, outcome)
        yield _numbers(study, effect, cause, outcome)


def _formulas(study: Study, effect: Effect, cause: str, outcome: str) -> Blocks:
    tex = study.tex
    yield markup.callout(_how(study, effect), "active")
    formula = tex.formula(effect.formula, [cause, outcome])
    yield displayed(f"{tex.term([outcome], do=[cause])} = {formula}")
    adjusted = effect.method == "back door" and effect.using
    if adjusted and isinstance(other := study.analysis.front_door(outcome, cause), Effect):
        words = f"The front door through {study.names(other.using, 'marked')} works too."
        yield displayed(tex.formula(other.formula), words)


def _how(study: Study, effect: Effect) -> str:
    cause, outcome = study.names(effect.do, "intervened"), study.names(effect.outcome, "y")
    if effect.method == "no effect":
        return f"No directed path leads from {cause} to {outcome}, so setting it changes nothing."
    if effect.method == "front door":
        return (
            f"No observed set closes the back door, but {cause} acts on {outcome} only through "
            f"{study.names(effect.using, 'marked')}: the front-door formula applies."
        )
    if effect.method == "general":
        idle = study.names(effect.free_of)
        free = f" It gives the same for any value of {idle}." if effect.free_of else ""
        return f"Neither door will do, but the ID algorithm finds a formula.{free}"
    if not effect.using:
        return f"No back-door trail from {cause} to {outcome} is open, so doing equals seeing."
    others = list(islice(effect.back_door_sets(), 1, _MAX_SETS + 2))
    sets = "; ".join(study.names(names) for names in others[:_MAX_SETS])
    more = ", among others" if len(others) > _MAX_SETS else ""
    return (
        f"Adjusting for {study.names(effect.using, 'observed')} closes every back door from "
        f"{cause} to {outcome}." + (f" Other minimal sets: {sets}{more}." if sets else "")
    )


def _why_not(study: Study, hedge: Hedge) -> str:
    rest = [name for name in hedge.around if name not in hedge.needed]
    return (
        f"<b class='bb-name'>Not identifiable.</b> Hidden causes tie {study.names(hedge.needed)} "
        f"to {study.names(rest)}, and directed paths do too. Two networks can agree on every "
        "observed probability and still differ on this effect."
    )


def _numbers(study: Study, effect: Effect | None, cause: str, outcome: str) -> str:
    wanted, states = study.values([outcome]), study.network[cause].states
    points = [wanted | {cause: state} for state in states[:_MAX_STATES]]

    def row(i: int, state: str) -> list[str]:
        return [
            markup.escape(describe(study.network[cause], state)),
            figure(lambda: study.evaluated(effect.formula, points)[i]) if effect else "none",
            figure(lambda: study.chance(wanted, {}, {cause: state})),
            figure(lambda: study.chance(wanted, {cause: state}, {})),
        ]

    rows = [row(i, state) for i, state in enumerate(states[:_MAX_STATES])]
    notes = ["The formula uses only the observed joint. Doing uses the whole network."]
    if any("undefined" in cells[1:] for cells in rows):
        notes.append("A value is undefined where it conditions on an event of probability zero.")
    if len(states) > _MAX_STATES:
        notes.append(f"{text.plural(len(states) - _MAX_STATES, 'more state')} left out.")
    header = [PLAIN.probability([study.event([outcome])]), "Formula", "Doing", "Seeing"]
    buttons = markup.row(*study.value_buttons([outcome]), new_tables_button())
    return markup.table(header, rows) + markup.aside(" ".join(notes)) + buttons
