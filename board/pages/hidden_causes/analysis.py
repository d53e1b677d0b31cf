"""What follows from a graph alone, worked out once however often its tables change."""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from engine import EngineError, Graph
from engine.caching import cached_property
from engine.causal import (
    Constraint,
    Effect,
    Independence,
    Projection,
    identify,
    ordinary_independences,
    verma_constraints,
)
from engine.causal.kernels import Kernels

from .settings import Pinned

T = TypeVar("T")

MAX_LISTED = 50


class Analysis:
    """Each result may instead be the error that says why there is none."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.effect = lru_cache(maxsize=8)(self._effect)

    @cached_property
    def kernels(self) -> Kernels | EngineError:
        return _or_error(lambda: Kernels(Projection(self.graph)))

    @cached_property
    def constraints(self) -> list[Constraint] | EngineError:
        return _or_error(lambda: verma_constraints(self.graph))

    @cached_property
    def independences(self) -> list[Independence] | EngineError:
        """The first few, and one more if there are more."""
        return _or_error(lambda: list(islice(ordinary_independences(self.graph), MAX_LISTED + 1)))

    def _effect(self, outcome: str, cause: str) -> Effect | EngineError:
        return _or_error(lambda: identify(self.graph, outcome, cause))


@lru_cache(maxsize=16)
def analysis(graph: Pinned) -> Analysis:
    return Analysis(graph.graph)


def _or_error(compute: Callable[[], T]) -> T | EngineError:
    try:
        return compute()
    except EngineError as error:
        return error.with_traceback(None)
