"""Which constraint is on screen: one of the graph's own, or one kept from before an edit."""

from dataclasses import dataclass

from engine.causal import Constraint

from .analysis import Analysis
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
    found = study.analysis.constraints()
    return found if isinstance(found, list) else []


def shown(study: Study) -> Shown | None:
    own, kept = own_constraints(study), _kept(study)
    if kept:
        alike = (i for i, other in enumerate(own) if other.same_as(kept))
        position = next(alike, None)
        return Shown(kept if position is None else own[position], position)
    position = min(study.settings.constraint, len(own) - 1)
    return Shown(own[position], position) if own else None


def _kept(study: Study) -> Constraint | None:
    """A file may hold any graph here, even one with a cycle."""
    settings = study.settings
    found = Analysis(settings.pinned, study.jobs).constraints() if settings.pinned else None
    if not found or not isinstance(found, list):
        return None
    return found[min(settings.constraint, len(found) - 1)]
