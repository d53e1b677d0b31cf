"""Which constraint is on screen: one of the graph's own, or one kept from before an edit."""

from dataclasses import dataclass

from engine import EngineError
from engine.causal import Constraint

from .analysis import analysis
from .settings import HiddenCausesSettings, Pinned
from .study import Study


@dataclass(frozen=True)
class Shown:
    constraint: Constraint
    position: int | None
    """Its place among the constraints of the present graph, if it is one of them."""


def lost(study: Study, now: Shown) -> list[str]:
    """The variables of a kept constraint that can no longer be observed."""
    needed = now.constraint.formula.mentioned.union(now.constraint.free_of)
    return sorted(needed.difference(study.network.graph.observed))


def own_constraints(study: Study) -> list[Constraint]:
    found = study.analysis.constraints
    return found if isinstance(found, list) else []


def shown(study: Study) -> Shown | None:
    own, kept = own_constraints(study), _kept(study.settings)
    if kept:
        alike = (i for i, other in enumerate(own) if _same(other, kept))
        position = next(alike, None)
        return Shown(kept if position is None else own[position], position)
    position = min(study.settings.constraint, len(own) - 1)
    return Shown(own[position], position) if own else None


def _same(a: Constraint, b: Constraint) -> bool:
    return a.variable == b.variable and (a.formula, a.free_of) == (b.formula, b.free_of)


def _kept(settings: HiddenCausesSettings) -> Constraint | None:
    try:
        found = analysis(settings.pinned).constraints if settings.pinned else None
    except EngineError:
        # A file may hold any graph here, even one with a cycle.
        return None
    return (
        found[min(settings.constraint, len(found) - 1)]
        if found and isinstance(found, list)
        else None
    )


def pinning(study: Study) -> HiddenCausesSettings:
    """The settings that keep the constraint on screen through the next edit."""
    now = shown(study)
    if now is None or now.position is None:
        return study.settings
    return study.settings.replace(pinned=Pinned.of(study.network.graph), constraint=now.position)
