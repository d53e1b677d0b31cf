"""The probability question that a Scene poses. Every page asks it here, so that all agree."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from board.view import Unfinished
from engine import EngineError, ImpossibleEvidence, InvalidNetwork, Network, Scene, TooLarge
from engine.caching import Recent, cached_property
from engine.inference.decisions import Policy, UnusableEvidence, best_policy, undecided
from engine.inference.exact import Posteriors, posteriors_work
from engine.model.graph import Edge
from engine.model.network import per_network
from engine.model.scene import StoredFinding
from engine.work import Work

from .jobs import Jobs

T = TypeVar("T")
Findings = Mapping[str, StoredFinding]
Conflict = ImpossibleEvidence | UnusableEvidence

_REMEMBERED_ANSWERS = 32


class _Attempt(NamedTuple, Generic[T]):
    """An answer for the `evidence` that is left once any `conflict` is set aside."""

    evidence: Findings
    answer: T | None
    conflict: Conflict | None
    failure: InvalidNetwork | TooLarge | None = None


@dataclass(frozen=True)
class Situation:
    scene: Scene
    jobs: Jobs = field(default_factory=Jobs, compare=False)
    """A visitor's. With jobs of its own, a situation finishes all work before it answers."""

    @cached_property
    def network(self) -> Network:
        """The plain network in force: interventions are carried out, and utilities left out.

        A decision follows the action taken, else the best policy, else (see `flaw`) a fair die.
        """
        drawn, forced = self.scene.network, self.scene.interventions
        if self.policy:
            return self.policy.network
        if drawn.plain and not forced:
            return drawn

        def intervened() -> Network:
            untouched = drawn if drawn.plain else undecided(drawn, {})
            network = untouched.intervene(forced)
            if forced:
                _origin(network).update(network=untouched, do=forced)
            return network

        return _intervened(drawn).remember(tuple(forced.items()), intervened)

    def knowing(self, evidence: Findings) -> "Situation":
        """The same scene with other findings, and so perhaps with another best policy."""
        return Situation(self.scene.replace(evidence=evidence), self.jobs)

    def deciders(self, name: str) -> list[str]:
        """The open decisions that bear on `name`. Without any, no policy changes its belief."""
        if not self.policy:
            return []
        above = self.network.graph.ancestors([name])
        return [decision for decision in self.policy.problem.open if decision in above]

    def network_for(self, name: str, evidence: Findings) -> Network:
        """A network that gives `name` the belief that its card would show with `evidence`."""
        return self.knowing(evidence).network if self.deciders(name) else self.network

    @property
    def recalled(self) -> list[Edge]:
        """The edges that are not drawn, from what a decision remembers and its rule needs."""
        rules = self.policy.rules if self.policy else {}
        return [
            (known.name, name)
            for name, rule in rules.items()
            for known in rule.given
            if known.name not in rule.decision.parents
        ]

    @property
    def target(self) -> str | None:
        """The variable to follow: the chosen one, else the first that is not known."""
        scene = self.scene
        chance = [name for name, node in scene.network.items() if node.random]
        if scene.target in chance:
            return scene.target
        unknown = (n for n in chance if n not in scene.evidence and n not in scene.interventions)
        return next(unknown, next(iter(chance), None))

    @property
    def evidence(self) -> Findings:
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
    def problem(self) -> Conflict | InvalidNetwork | TooLarge | None:
        """Why there are no posteriors, or why a finding is set aside."""
        return self._solved.failure or self._decided.conflict or self._solved.conflict

    @property
    def working(self) -> bool:
        """Whether the posteriors need more time than this view was given."""
        return self.posteriors is None and self._solved.failure is None

    @property
    def policy(self) -> Policy | None:
        """None in a plain network, and when there is a `flaw`."""
        return self._decided.answer

    @property
    def flaw(self) -> InvalidNetwork | TooLarge | None:
        """Why a network with decisions has no best policy."""
        return self._decided.failure

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept for the next few views with this network and this knowledge."""
        answer: T = _answers(self.scene.network).remember((key, self._known), compute)
        return answer

    def worked_out(self, key: Hashable, label: str, start: Callable[[], Work[T]]) -> T:
        """Like `remembered`, for work that may be long. It raises Unfinished until it is done."""
        return self._worked_out(self.scene.network, (key, self._known), label, start)

    def beliefs(self, network: Network, evidence: Findings) -> Posteriors:
        """`posteriors` of any network and findings, worked out in the same way."""
        origin = _origin(network)
        return self._worked_out(
            network,
            frozenset(evidence.items()),
            "Working out the beliefs",
            lambda: posteriors_work(origin.get("network", network), evidence, origin.get("do")),
        )

    def _worked_out(
        self, network: Network, key: Hashable, label: str, start: Callable[[], Work[T]]
    ) -> T:
        answers = _answers(network)

        def outcome() -> T | EngineError:
            # A refusal is kept too, or long work that ends in one would start again for ever.
            try:
                return self.jobs.result((answers, key), label, start)
            except EngineError as error:
                return error

        found: T | EngineError = answers.remember(key, outcome)
        if isinstance(found, EngineError):
            raise found.with_traceback(None)
        return found

    @property
    def _known(self) -> Hashable:
        return frozenset(self.scene.evidence.items()), frozenset(self.scene.interventions.items())

    @cached_property
    def _decided(self) -> _Attempt[Policy]:
        scene = self.scene
        if scene.network.plain:
            return _Attempt(scene.evidence, None, None)

        def decide(evidence: Findings) -> Policy:
            policy = best_policy(scene.network, evidence, scene.interventions)
            policy.network  # noqa: B018 (a rule too large for a table is a flaw as well)
            return policy

        order = tuple(scene.evidence)
        return self.remembered(("policy", order), lambda: _attempt(decide, scene.evidence))

    @cached_property
    def _solved(self) -> _Attempt[Posteriors]:
        network = self.network
        return _attempt(lambda evidence: self.beliefs(network, evidence), self._decided.evidence)


def _attempt(answer: Callable[[Findings], T], findings: Findings) -> _Attempt[T]:
    """Set aside the latest finding of each conflict, until there is none."""
    evidence, conflict = dict(findings), None
    while True:
        try:
            return _Attempt(evidence, answer(evidence), conflict)
        except (InvalidNetwork, TooLarge) as error:
            return _Attempt(evidence, None, conflict, error.with_traceback(None))
        except Unfinished:
            return _Attempt(evidence, None, conflict)
        except (ImpossibleEvidence, UnusableEvidence) as error:
            conflict = conflict or error.with_traceback(None)
            del evidence[next(name for name in reversed(evidence) if name in error.findings)]


@per_network
def _answers(network: Network) -> Recent[Hashable, Any]:
    return Recent(_REMEMBERED_ANSWERS)


@per_network
def _intervened(network: Network) -> Recent[Hashable, Network]:
    return Recent(1)


@per_network
def _origin(network: Network) -> dict[str, Any]:
    """The network and the interventions that this one came from. That one is compiled already."""
    return {}
