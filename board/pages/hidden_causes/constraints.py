"""The Constraints tool: one Verma constraint at a time, and the ordinary independences apart."""

from contextlib import suppress

import streamlit as st

from board.view import Drawing, NodeMark, markup
from board.workspace import choices, set_op
from engine import EngineError, TooLarge
from engine.causal import Constraint
from engine.causal.kernels import Kernel

from . import flatness, formulas
from .analysis import MAX_LISTED
from .shown import Shown, lost, own_constraints, shown
from .study import Study, problem


def drawings(study: Study) -> list[Drawing]:
    now = shown(study)
    if now is None or study.settings.view == "Ordinary":
        return [study.drawing(nodes=study.district_marks)]
    constraint = now.constraint
    summed = constraint.formula.mentioned - constraint.formula.variables
    marks = dict.fromkeys(summed, NodeMark("marked", "Σ"))
    marks |= dict.fromkeys(constraint.free_of, NodeMark("x", note=_fate(study, now)))
    marks[constraint.variable] = NodeMark("y", "P")
    return [study.drawing(nodes={name: marks[name] for name in marks if name in study.network})]


def _fate(study: Study, now: Shown) -> str:
    """What becomes of the variables that the formula should be free of."""
    if now.position is not None:
        return "drops out"
    with suppress(TooLarge):  # The panel says so.
        if not lost(study, now) and flatness.broken(now.constraint.spread(study.network)):
            return "no longer drops out"
    return "dropped out before the edit"


def panel(study: Study) -> None:
    now, view = shown(study), study.settings.view
    if now is None:
        st.html(_why_none(study))
        _ordinary(study)
        return
    st.html(_chooser(study, now))
    if view == "Ordinary":
        _ordinary(study)
    elif view == "Derivation":
        if now.position is None:
            st.html(markup.note("These steps are for the graph as it was before the edit."))
        _derivation(study, now.constraint)
        st.html(markup.callout(conclusion(study, now)))
    else:
        formulas.show(study.tex.formula(now.constraint.formula))
        flatness.show(study, now)


def _why_none(study: Study) -> str:
    if isinstance(study.analysis.constraints, EngineError):
        return problem(study.analysis.constraints)
    if not study.network.graph.hidden:
        return markup.callout("With no hidden node there is no Verma constraint.") + study.advice()
    return markup.callout("This graph has no Verma constraint.")


def _chooser(study: Study, now: Shown) -> str:
    settings, count = study.settings, len(own_constraints(study))
    views = {"Chart": "Verma", "Derivation": "Derivation", "Ordinary": "Ordinary"}
    buttons = choices(settings, "view", views, settings.view)
    if now.position is None:
        tip = "Show the constraints of the graph as it is now"
        buttons.append(markup.button("Let it go", set_op(settings, pinned=None), tip=tip))
    elif count > 1 and settings.view != "Ordinary":
        before, after = (
            set_op(settings, constraint=(now.position + step) % count, pinned=None)
            for step in (-1, 1)
        )
        buttons += [
            markup.button("‹", before, tip="Previous constraint"),
            markup.aside(f"{now.position + 1} of {count}"),
            markup.button("›", after, tip="Next constraint"),
        ]
    return markup.row(*buttons)


def _ordinary(study: Study) -> None:
    found = study.analysis.independences
    if isinstance(found, EngineError):
        st.html(problem(found))
        return
    if not found:
        st.html(markup.callout("No observed set d-separates any two observed variables."))
        return
    rows = [
        [study.names([variable]), study.names(free_of), study.names(given) or "nothing"]
        for variable, free_of, given in found[:MAX_LISTED]
    ]
    more = len(found) > MAX_LISTED
    st.html(
        markup.heading("Ordinary independences")
        + markup.table(["Variable", "is independent of", "given"], rows, labels=3)
        + markup.aside(
            f"These are the first {MAX_LISTED}."
            if more
            else "Every d-separation among the observed variables follows from these."
        )
    )


def _derivation(study: Study, constraint: Constraint) -> None:
    tex, kernel = study.tex, constraint.kernel
    *earlier, last = kernel.derivation
    for number, step in enumerate(kernel.derivation, 1):
        words, latex = _step(study, step)
        formulas.show(f"{_q(study, step)} = {latex}", f"{number}. {words}")
    if len(last.members) > 1:
        formulas.show(
            rf"{_q(study, last)} \big/ \textstyle\sum_{{{tex.value(constraint.variable)}}}"
            + _q(study, last),
            f"{len(earlier) + 2}. The formula is the conditional of "
            f"{study.names([constraint.variable], 'y')} in that factor.",
        )


def conclusion(study: Study, now: Shown) -> str:
    family = study.names(now.constraint.depends_on)
    dropping = study.names(now.constraint.free_of, "x")
    start = "A factor depends only on its members and their parents:"
    if now.position is None:
        return f"{start} before the edit, {family}. So in that graph {dropping} had to drop out."
    return f"{start} here {family}. So {dropping} must drop out."


def _q(study: Study, kernel: Kernel) -> str:
    return f"Q[{study.tex.variables(kernel.members_in_order)}]"


def _step(study: Study, kernel: Kernel) -> tuple[str, str]:
    members, tex = study.names(kernel.members_in_order), study.tex
    if kernel.source is None:
        words = f"{members} form a district. Its factor Q is their joint when all else is set."
        last = kernel.members_in_order[-1]
        if kernel.members != kernel.kernels.district_of(last).members:
            words = f"Leave out all that comes after {study.names([last])}. Then {words}"
        return words, tex.formula(kernel.formula)
    if kernel.summed:
        summed = kernel.kernels.projection.ordered(kernel.summed)
        words = f"Sum out {study.names(summed, 'marked')}, on which no member that stays depends."
        return words, rf"\textstyle\sum_{{{tex.values(summed)}}} {_q(study, kernel.source)}"
    rest = kernel.kernels.projection.ordered(kernel.source.members - kernel.members)
    words = f"No hidden cause now joins {members} to {study.names(rest)}, so the factor splits."
    return words, tex.formula(kernel.formula)
