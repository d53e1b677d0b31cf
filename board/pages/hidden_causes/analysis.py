"""What follows from a graph alone, worked out once however often its tables change."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from board.workspace.jobs import Jobs
from engine import EngineError
from engine.caching import Recent
from engine.causal import Constraint, Effect, Independence, Projection
from engine.causal.constraints import constraints_work
from engine.causal.identification import front_door_work, identify_work
from engine.causal.independences import independences_work
from engine.causal.kernels import Kernels
from engine.work import Work

from .settings import Pinned

T = TypeVar("T")

MAX_LISTED = 50

_results: Recent[Hashable, Any] = Recent(64)


@dataclass(frozen=True)
class Analysis:
    """Each result may instead be the error that says why there is none, or be Unfinished."""

    pinned: Pinned
    jobs: Jobs

    def kernels(self) -> Kernels | EngineError:
        return self._kept("kernels", lambda: Kernels(Projection(self.pinned.graph)))

    def constraints(self) -> list[Constraint] | EngineError:
        return self._worked_out("Searching for constraints", constraints_work)

    def independences(self) -> list[Independence] | EngineError:
        """The first few, and one more if there are more."""
        return self._worked_out("Listing independences", independences_work, MAX_LISTED + 1)

    def effect(self, outcome: str, cause: str) -> Effect | EngineError:
        return self._worked_out("Identifying the effect", identify_work, outcome, cause)

    def front_door(self, outcome: str, cause: str) -> Effect | EngineError | None:
        return self._worked_out("Looking for a front door", front_door_work, outcome, cause)

    def _worked_out(
        self, label: str, work: Callable[..., Work[T]], *arguments: Hashable
    ) -> T | EngineError:
        key = self.pinned, label, arguments
        return self._kept(
            key, lambda: self.jobs.result(key, label, lambda: work(self.pinned.graph, *arguments))
        )

    def _kept(self, key: Hashable, compute: Callable[[], T]) -> T | EngineError:
        def outcome() -> T | EngineError:
            try:
                return compute()
            except EngineError as error:
                return error.with_traceback(None)

        found: T | EngineError = _results.remember((self.pinned, key), outcome)
        return found
