"""What follows from a graph alone, worked out once however often its tables change."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from board.workspace.jobs import Jobs, or_raise
from engine import EngineError, Graph
from engine.caching import Recent
from engine.causal import Constraint, Effect, Independence, Projection
from engine.causal.adjustment import Adjustment, adjustment_work, back_door_search
from engine.causal.constraints import constraints_work
from engine.causal.identification import front_door_work, identify_work
from engine.causal.independences import independences_work
from engine.causal.kernels import Kernels
from engine.independence.searching import first
from engine.work import Work

from .settings import Pinned

T = TypeVar("T")

Names = tuple[str, ...]

MAX_LISTED = 50
MAX_SETS = 200

_results: Recent[Hashable, Any] = Recent(64)


@dataclass(frozen=True)
class Analysis:
    """Each result may instead be the error that says why there is none, or be Unfinished."""

    pinned: Pinned
    jobs: Jobs

    def kernels(self) -> Kernels | EngineError:
        found: Kernels | EngineError = _results.remember(self.pinned, lambda: _kernels(self.pinned))
        return found

    def constraints(self) -> list[Constraint] | EngineError:
        return self._worked_out("Searching for constraints", constraints_work)

    def independences(self) -> list[Independence] | EngineError:
        """The first few, and one more if there are more."""
        return self._worked_out("Listing independences", independences_work, MAX_LISTED + 1)

    def effect(self, outcome: Names, causes: Names) -> Effect | EngineError:
        return self._worked_out("Identifying the effect", identify_work, outcome, causes)

    def front_door(self, outcome: Names, causes: Names) -> Effect | EngineError | None:
        return self._worked_out("Looking for a front door", front_door_work, outcome, causes)

    def back_door_sets(self, outcome: Names, causes: Names) -> list[Names]:
        """The first few, and one more if there are more. It raises its error."""
        return or_raise(self._worked_out("Listing adjustment sets", _sets_work, outcome, causes))

    def adjustment(self, outcome: Names, causes: Names, proposed: Names) -> Adjustment:
        """It raises its error."""
        label = "Following the back-door trails"
        return or_raise(self._worked_out(label, adjustment_work, outcome, causes, proposed))

    def _worked_out(
        self, label: str, work: Callable[..., Work[T]], *arguments: Hashable
    ) -> T | EngineError:
        def start() -> Work[T]:
            # A stored graph may hold a cycle, so making it is part of the job.
            return work(self.pinned.graph, *arguments)

        key = self.pinned, label, arguments
        found: T | EngineError = _results.remember(
            key, lambda: self.jobs.outcome(key, label, start)
        )
        return found


def _kernels(pinned: Pinned) -> Kernels | EngineError:
    try:
        return Kernels(Projection(pinned.graph))
    except EngineError as error:
        return error.with_traceback(None)


def _sets_work(graph: Graph, outcome: Names, causes: Names) -> Work[list[Names]]:
    return first(back_door_search(graph, frozenset(causes), frozenset(outcome)), MAX_SETS + 1)
