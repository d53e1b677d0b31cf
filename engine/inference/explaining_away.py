"""Explaining away: an effect raises belief in a cause, and a rival cause lowers it again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..factors.factor import Array
from ..model.graph import Graph
from ..model.network import Network
from ..work import Work, in_turn, part
from .in_force import StoredEvidence, beliefs_work
from .summaries import summary

_RIVALS_SOUGHT = 30
"""Among the latest findings. Each takes a walk over the whole graph."""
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
    """The belief in the cause's state, or its mean, without the effects or the rival."""
    raised: float
    """With the effects."""
    lowered: float
    """With the rival too."""


def explaining_away_work(
    net: Network, evidence: StoredEvidence, prefer: str | None = None
) -> Work[ExplainingAway | None]:
    """A case that the latest finding is part of, about `prefer` if there is one about it."""
    cases = list(islice(_colliders(net.graph, list(evidence)), _RIVALS_TRIED))
    for tried, (rival, effects, causes) in enumerate(cases):
        queries = [
            beliefs_work(net, {name: evidence[name] for name in evidence if name not in left_out})
            for left_out in ((), (rival, *effects), (rival,), effects)
        ]
        answers = yield from part(in_turn(queries), tried / len(cases), (tried + 1) / len(cases))
        both, neither, effects_only, rival_only = answers
        # The rival must explain: it makes the effects likelier.
        gain = both.log_evidence - rival_only.log_evidence
        if gain - (effects_only.log_evidence - neither.log_evidence) < np.log(_NOTICEABLE):
            continue
        for cause in sorted(causes, key=lambda name: name != prefer):
            if net[cause].continuous:
                if means := _moved_back(*(summary(each, cause) for each in answers)):
                    return ExplainingAway(cause, "", rival, effects, *means)
                continue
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


def _moved_back(
    both: Array, neither: Array, effects_only: Array, rival_only: Array
) -> tuple[float, float, float] | None:
    """The means, if the effects moved the cause and the rival undoes a good part of that."""
    (prior, sd), raised, lowered = neither.tolist(), float(effects_only[0]), float(both[0])
    move = raised - prior
    if abs(move) <= sd / 10:
        return None
    back, alone = (raised - lowered) / move, (prior - rival_only[0]) / move
    return (prior, raised, lowered) if min(back, back - alone) > 0.1 else None


def _colliders(graph: Graph, seen: list[str]) -> Iterator[tuple[str, tuple[str, ...], list[str]]]:
    """Each observed rival, latest first, with its observed effects and their other causes."""
    above_latest = graph.ancestors(seen[-1:])
    for rival in islice(filter(above_latest.__contains__, reversed(seen)), _RIVALS_SOUGHT):
        below = graph.descendants(rival)
        effects = tuple(name for name in seen if name in below and name != rival)
        others = graph.ancestors(effects) - below - graph.ancestors(rival) - set(seen)
        if others:
            yield rival, effects, [n for n in reversed(graph.topological_order) if n in others]
