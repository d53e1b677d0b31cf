"""The Constraints tool: one Verma constraint at a time, and the ordinary independences apart."""

from contextlib import suppress

from board.view import Blocks, Drawing, NodeMark, Unfinished, View, markup
from board.workspace import Workspace, choices, set_op
from engine import EngineError, TooLarge
from engine.causal import Constraint

from . import flatness
from .analysis import MAX_LISTED
from .derivation import factor_name, factor_steps
from .formulas import displayed
from .shown import Shown, lost, own_constraints, shown
from .study import Study


def view(workspace: Workspace) -> View:
    return Study(workspace.scene, workspace.jobs).view(_drawings, _panel)


def _drawings(study: Study) -> list[Drawing]:
    now = None
    with suppress(Unfinished):
        now = shown(study)
    if now is None or study.settings.view == "ordinary":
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
    with suppress(TooLarge, Unfinished):  # The panel says so.
        if not lost(study, now) and flatness.gap(study, now.constraint).broken:
            return "no longer drops out"
    return "dropped out before the edit"


def _panel(study: Study) -> Blocks:
    now, view = shown(study), study.settings.view
    yield _chooser(study, now) if now else _why_none(study)
    if now is None or view == "ordinary":
        yield _ordinary(study)
    elif view == "derivation":
        if now.position is None:
            yield markup.note("These steps are for the graph as it was before the edit.")
        yield from _derivation(study, now.constraint)
        yield markup.callout(_conclusion(study, now))
    else:
        yield displayed(study.tex.formula(now.constraint.formula))
        yield from flatness.blocks(study, now)


def _why_none(study: Study) -> str:
    if isinstance(found := study.analysis.constraints(), EngineError):
        return markup.problem(found)
    if not study.network.graph.hidden:
        return markup.callout("With no hidden node there is no Verma constraint.") + study.advice()
    return markup.callout("This graph has no Verma constraint.")


def _chooser(study: Study, now: Shown) -> str:
    settings, count = study.settings, len(own_constraints(study))
    views = {"chart": "Verma", "derivation": "Derivation", "ordinary": "Ordinary"}
    buttons = choices(settings, "view", views, settings.view)
    if now.position is None:
        tip = "Show the constraints of the graph as it is now"
        buttons.append(markup.button("Let it go", set_op(settings, pinned=None), tip=tip))
    elif count > 1 and settings.view != "ordinary":
        before, after = (
            set_op(settings, constraint=(now.position + step) % count, pinned=None)
            for step in (-1, 1)
        )
        buttons += [
            markup.button("‹", before, tip="Previous constraint", repeats=True),
            markup.aside(f"{now.position + 1} of {count}"),
            markup.button("›", after, tip="Next constraint", repeats=True),
        ]
    return markup.row(*buttons)


def _ordinary(study: Study) -> str:
    found = study.analysis.independences()
    if isinstance(found, EngineError):
        return markup.problem(found)
    if not found:
        return markup.callout("No observed set d-separates any two observed variables.")
    rows = [
        [study.names([variable]), study.names(free_of), study.names(given) or "nothing"]
        for variable, free_of, given in found[:MAX_LISTED]
    ]
    more = len(found) > MAX_LISTED
    return (
        markup.heading("Ordinary independences")
        + markup.table(["Variable", "is independent of", "given"], rows, labels=3)
        + markup.aside(
            f"These are the first {MAX_LISTED}."
            if more
            else "Every d-separation among the observed variables follows from these."
        )
    )


def _derivation(study: Study, constraint: Constraint) -> Blocks:
    tex, kernel = study.tex, constraint.kernel
    *earlier, last = kernel.derivation
    yield from factor_steps(study, kernel)
    if len(last.members) > 1:
        yield displayed(
            rf"{factor_name(study, last)} \big/ \textstyle\sum_{{{tex.value(constraint.variable)}}}"
            + factor_name(study, last),
            f"{len(earlier) + 2}. The formula is the conditional of "
            f"{study.names([constraint.variable], 'y')} in that factor.",
        )


def _conclusion(study: Study, now: Shown) -> str:
    family = study.names(now.constraint.depends_on)
    dropping = study.names(now.constraint.free_of, "x")
    start = "A factor depends only on its members and their parents:"
    if now.position is None:
        return f"{start} before the edit, {family}. So in that graph {dropping} had to drop out."
    return f"{start} here {family}. So {dropping} must drop out."
