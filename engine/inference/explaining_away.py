"""Explaining away: an effect raises belief in a cause, and a rival cause lowers it again."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..model.graph import Graph
from ..model.network import Network
from ..model.scene import StoredFinding
from .exact import Posteriors, posteriors

Solver = Callable[[Network, Mapping[str, StoredFinding]], Posteriors]

_RIVALS_TRIED = 2
_NOTICEABLE = 1.02
"""The least ratio of two probabilities that counts as a rise or a fall."""


@dataclass(frozen=True)
class ExplainingAway:
    cause: str
    state: str
    rival: str
    effects: tuple[str, ...]
    prior: float
    """The belief in the cause's state without the effects or the rival."""
    raised: float
    """With the effects."""
    lowered: float
    """With the rival too."""


def explaining_away(
    net: Network,
    evidence: Mapping[str, StoredFinding],
    prefer: str | None = None,
    solve: Solver = posteriors,
) -> ExplainingAway | None:
    """A case that the latest finding is part of, about `prefer` if there is one about it."""
    for rival, effects, causes in islice(_colliders(net.graph, list(evidence)), _RIVALS_TRIED):

        def without(*names: str) -> Posteriors:
            return solve(
                net, {name: found for name, found in evidence.items() if name not in names}
            )

        both, neither = without(), without(rival, *effects)
        effects_only, rival_only = without(rival), without(*effects)
        # The rival must explain: it makes the effects likelier.
        gain = both.log_evidence - rival_only.log_evidence
        if gain - (effects_only.log_evidence - neither.log_evidence) < np.log(_NOTICEABLE):
            continue
        for cause in sorted(causes, key=lambda name: name != prefer):
            prior, raised = neither.vector(cause), effects_only.vector(cause)
            alone, lowered = rival_only.vector(cause), both.vector(cause)
            i = int(np.argmax(raised - prior))
            rises = raised[i] > _NOTICEABLE * prior[i]
            falls = raised[i] > _NOTICEABLE * lowered[i]
            # The fall must be more than the rival would bring about with no effect seen.
            through_effect = raised[i] * alone[i] > _NOTICEABLE * lowered[i] * prior[i]
            if rises and falls and through_effect:
                beliefs = float(prior[i]), float(raised[i]), float(lowered[i])
                return ExplainingAway(cause, net[cause].states[i], rival, effects, *beliefs)
    return None


def _colliders(graph: Graph, seen: list[str]) -> Iterator[tuple[str, tuple[str, ...], list[str]]]:
    """Each observed rival, latest first, with its observed effects and their other causes."""
    above_latest = graph.ancestors(seen[-1:])
    for rival in reversed(seen):
        if rival not in above_latest:
            continue
        below = graph.descendants(rival)
        effects = tuple(name for name in seen if name in below and name != rival)
        others = graph.ancestors(effects) - below - graph.ancestors(rival) - set(seen)
        if others:
            yield rival, effects, [n for n in reversed(graph.topological_order) if n in others]
