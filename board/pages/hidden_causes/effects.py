"""The Identify tool: a formula for P(y | do(x)) or the reason for none, checked in numbers."""

import math
from collections.abc import Callable
from itertools import islice

import streamlit as st

from board.shared.separation.settings import IndependenceSettings
from board.view import Drawing, MenuItem, NodeMark, Tone, markup, op, text
from board.workspace import set_op
from engine import EngineError, ImpossibleEvidence, TooLarge, joint_posterior
from engine.causal import Effect, Hedge, Undefined
from engine.causal.adjustment import front_door_set
from engine.causal.algebra import Algebra
from engine.causal.identification import through_mediators
from engine.model.evidence import describe

from . import formulas
from .settings import Role
from .study import Study, problem

_MAX_SETS = 3
_MAX_STATES = 8
_ROLES: dict[Role, tuple[Tone, str]] = {"cause": ("intervened", "do"), "outcome": ("y", "Y")}


def roles(study: Study) -> dict[Role, str]:
    """The cause and the outcome, as far as they are chosen."""
    settings, other, observed = (
        study.settings,
        IndependenceSettings.of(study.scene),
        study.projection.nodes,
    )
    chosen: dict[Role, str | None] = {"cause": settings.cause, "outcome": settings.outcome}
    if not any(chosen.values()):
        chosen = {"cause": next(iter(other.x), None), "outcome": next(iter(other.y), None)}
    return {role: name for role, name in chosen.items() if name and name in observed}


def asking(study: Study) -> Study:
    """The study that this tool is about: the cause has its own table and parents again."""
    return study.lifting(roles(study).get("cause")) if study.ready else study


def _effect(study: Study) -> Effect | EngineError | None:
    chosen = roles(study)
    return study.analysis.effect(chosen["outcome"], chosen["cause"]) if len(chosen) == 2 else None


def drawings(study: Study) -> list[Drawing]:
    effect, marks = _effect(study), {}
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


def panel(study: Study) -> None:
    chosen, effect, settings = roles(study), _effect(study), study.settings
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
    top = markup.row(*chips)
    if effect is None:
        st.html(top + markup.callout("Click the cause, and then the outcome."))
        return
    cause, outcome = chosen["cause"], chosen["outcome"]
    asked = study.tex.given("P", [outcome], [cause], do=True)
    if isinstance(effect, Effect):
        st.html(top + markup.callout(how(study, effect), "active"))
        formulas.show(f"{asked} = {study.tex.formula(effect.formula, [cause, outcome])}")
        _front_door_too(study, effect)
    elif isinstance(effect, Hedge):
        st.html(top + markup.callout(_why_not(study, effect), "error"))
    else:
        st.html(top + problem(effect))
        return
    st.html(numbers(study, effect if isinstance(effect, Effect) else None, cause, outcome))


def how(study: Study, effect: Effect) -> str:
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


def _front_door_too(study: Study, effect: Effect) -> None:
    if effect.method != "back door" or not effect.using:
        return
    x, y = frozenset(effect.do), frozenset(effect.outcome)
    if mediators := front_door_set(effect.graph, x, y):
        formula = through_mediators(Algebra(effect.graph), y, x, mediators)
        words = f"The front door through {study.names(sorted(mediators), 'marked')} works too."
        formulas.show(study.tex.formula(formula), words)


def _why_not(study: Study, hedge: Hedge) -> str:
    rest = [name for name in hedge.around if name not in hedge.needed]
    return (
        f"<b class='bb-name'>Not identifiable.</b> Hidden causes tie {study.names(hedge.needed)} "
        f"to {study.names(rest)}, and directed paths do too. Two networks can agree on every "
        "observed probability and still differ on this effect."
    )


def numbers(study: Study, effect: Effect | None, cause: str, outcome: str) -> str:
    network, wanted = study.network, study.values([outcome])
    index = network[outcome].index(wanted[outcome])

    def row(state: str) -> list[str]:
        x = {cause: state}
        return [
            markup.escape(describe(network[cause], state)),
            _shown(lambda: effect.evaluate(network, wanted | x)) if effect else "none",
            _shown(lambda: joint_posterior(network, outcome, do=x).values[index]),
            _shown(lambda: joint_posterior(network, outcome, x).values[index]),
        ]

    states = network[cause].states
    rows = [row(state) for state in states[:_MAX_STATES]]
    notes = ["The formula uses only the observed joint. Doing uses the whole network."]
    if any("undefined" in cells[1:] for cells in rows):
        notes.append("A value is undefined where it conditions on an event of probability zero.")
    if len(states) > _MAX_STATES:
        notes.append(f"{text.plural(len(states) - _MAX_STATES, 'more state')} left out.")
    header = [f"P({study.event([outcome])})", "Formula", "Doing", "Seeing"]
    roll = markup.button("New tables", op("new_tables"), tip="Fill the tables at random")
    buttons = markup.row(*study.value_buttons([outcome]), roll)
    return markup.table(header, rows) + markup.aside(" ".join(notes)) + buttons


def _shown(compute: Callable[[], float]) -> str:
    try:
        return markup.escape(formulas.number(compute()))
    except (Undefined, ImpossibleEvidence):
        return formulas.number(math.nan)
    except TooLarge:
        return "too large"
