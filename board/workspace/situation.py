"""The probability question that a Scene poses. Every page asks it here, so that all agree."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from board.view import Unfinished
from engine import EngineError, Network, Scene
from engine.caching import Recent, cached_property
from engine.inference.decisions import Policy
from engine.inference.exact import Posteriors
from engine.inference.in_force import (
    Conflict,
    Failure,
    InForce,
    Resolved,
    StoredEvidence,
    beliefs_work,
    in_force,
    recalled,
)
from engine.model.graph import Edge
from engine.model.network import per_network
from engine.work import Work

from .display import OpeningQuery
from .jobs import Jobs, or_raise

T = TypeVar("T")

_REMEMBERED_ANSWERS = 32
_BELIEFS = "Working out the beliefs"
_answers = per_network(lambda _: Recent[Hashable, Any](_REMEMBERED_ANSWERS))


@dataclass(frozen=True)
class Situation:
    scene: Scene
    jobs: Jobs = field(default_factory=Jobs, compare=False)
    """A visitor's. With jobs of its own, a situation finishes all work before it answers."""

    @cached_property
    def in_force(self) -> InForce:
        """It raises Unfinished while the best policy is being found."""
        scene = self.scene
        return self.worked_out(
            "in force",
            "Finding the best policy",
            lambda: in_force(scene.network, scene.evidence, scene.interventions),
        )

    @property
    def network(self) -> Network:
        """The plain network in force: interventions are carried out, and utilities left out.

        A decision follows the action taken, else the best policy, else (see `flaw`) a fair die.
        """
        return self.in_force.network

    def knowing(self, evidence: StoredEvidence) -> "Situation":
        """The same scene with other findings, and so perhaps with another best policy."""
        return Situation(self.scene.replace(evidence=evidence), self.jobs)

    def deciders(self, name: str) -> list[str]:
        """The open decisions that bear on `name`. Without any, no policy changes its belief."""
        return self.in_force.deciders(name)

    @property
    def recalled(self) -> list[Edge]:
        """The edges that are not drawn, from what a decision remembers and its rule needs."""
        return recalled(self.policy) if self.policy else []

    @cached_property
    def target(self) -> str | None:
        """The variable to follow: the chosen one, else the first that is not known."""
        scene, chance = self.scene, self.scene.network.variables
        for wanted in OpeningQuery.of(scene).target_in(scene), scene.target:
            if wanted in chance:
                return wanted
        unknown = (n for n in chance if n not in scene.evidence and n not in scene.interventions)
        return next(unknown, next(iter(chance), None))

    @property
    def evidence(self) -> StoredEvidence:
        """The findings, less any that are impossible or that wait for a decision."""
        return self._solved.evidence

    @property
    def set_aside(self) -> list[str]:
        """The nodes whose findings `evidence` leaves out."""
        return [name for name in self.scene.evidence if name not in self.evidence]

    @property
    def posteriors(self) -> Posteriors | None:
        """None when exact inference is past its limit, or still `working`."""
        return self._solved.answer

    @property
    def problem(self) -> Conflict | Failure | None:
        """Why there are no posteriors, or why a finding is set aside."""
        return self._solved.failure or self._decided.conflict or self._solved.conflict

    @property
    def working(self) -> bool:
        """Whether the posteriors need more time than this view was given."""
        return self.posteriors is None and self._solved.failure is None

    @property
    def policy(self) -> Policy | None:
        """None in a plain network, when there is a `flaw`, and while it is being found."""
        return self._decided.answer

    @property
    def flaw(self) -> Failure | None:
        """Why a network with decisions has no best policy."""
        return self._decided.failure

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept for the next few views with this network and this knowledge."""
        answer: T = _answers(self.scene.network).remember((key, self._known), compute)
        return answer

    def worked_out(self, key: Hashable, label: str, start: Callable[[], Work[T]]) -> T:
        """Like `remembered`, for work that may be long. It raises Unfinished until it is done."""
        return self._worked_out(self.scene.network, (key, self._known), label, start)

    def beliefs(self, network: Network, evidence: StoredEvidence) -> Posteriors:
        """`posteriors` of any network and findings, worked out in the same way."""
        key = frozenset(evidence.items())
        return self._worked_out(network, key, _BELIEFS, lambda: beliefs_work(network, evidence))

    def _worked_out(
        self, network: Network, key: Hashable, label: str, start: Callable[[], Work[T]]
    ) -> T:
        answers = _answers(network)
        found: T | EngineError = answers.remember(
            key, lambda: self.jobs.outcome((answers, key), label, start)
        )
        return or_raise(found)

    @property
    def _known(self) -> Hashable:
        # The order of the findings says which of a conflict is set aside.
        return tuple(self.scene.evidence.items()), frozenset(self.scene.interventions.items())

    @cached_property
    def _decided(self) -> Resolved[Policy]:
        try:
            return self.in_force.decided
        except Unfinished:
            return Resolved(self.scene.evidence)

    @cached_property
    def _solved(self) -> Resolved[Posteriors]:
        try:
            return self.worked_out("beliefs", _BELIEFS, self.in_force.solved)
        except Unfinished:
            return Resolved(self._decided.evidence)
