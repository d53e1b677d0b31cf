"""The probability question that a Scene poses. Every page asks it here, so that all agree."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from engine.caching import cached_property
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

from engine import ImpossibleEvidence
from engine import InvalidNetwork
from engine import Network
from engine import Scene
from engine import TooLarge
from engine.model.graph import Edge
from engine.inference.decisions import Policy
from engine.inference.decisions import UnusableEvidence
from engine.inference.decisions import best_policy
from engine.inference.decisions import undecided
from engine.inference.exact import Posteriors
from engine.inference.exact import posteriors
from engine.model.network import per_network
from engine.model.scene import StoredFinding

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
        done, key = _intervened(drawn), tuple(forced.items())
        if (network := done.get(key)) is None:
            untouched = drawn if drawn.plain else undecided(drawn, {})
            network = untouched.intervene(forced)
            if forced:
                _origin(network).update(network=untouched, do=forced)
            done.clear()
            done[key] = network
        return network

    def knowing(self, evidence: Findings) -> "Situation":
        """The same scene with other findings, and so perhaps with another best policy."""
        return Situation(self.scene.replace(evidence=evidence))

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
        chance = [name for name, node in scene.network.items() if node.kind == "chance"]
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
        """None when exact inference is past its limit."""
        return self._solved.answer

    @property
    def problem(self) -> Conflict | InvalidNetwork | TooLarge | None:
        """Why there are no posteriors, or why a finding is set aside."""
        return self._solved.failure or self._decided.conflict or self._solved.conflict

    @property
    def policy(self) -> Policy | None:
        """None in a plain network, and when there is a `flaw`."""
        return self._decided.answer

    @property
    def flaw(self) -> InvalidNetwork | TooLarge | None:
        """Why a network with decisions has no best policy."""
        return self._decided.failure

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, kept for the next few runs with this network and this knowledge."""
        scene = self.scene
        known = frozenset(scene.evidence.items()), frozenset(scene.interventions.items())
        return _remembered(scene.network, (key, known), compute)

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
        return _attempt(lambda evidence: beliefs(self.network, evidence), self._decided.evidence)


def _attempt(answer: Callable[[Findings], T], findings: Findings) -> _Attempt[T]:
    """Set aside the latest finding of each conflict, until there is none."""
    evidence, conflict = dict(findings), None
    while True:
        try:
            return _Attempt(evidence, answer(evidence), conflict)
        except (InvalidNetwork, TooLarge) as error:
            return _Attempt(evidence, None, conflict, error.with_traceback(None))
        except (ImpossibleEvidence, UnusableEvidence) as error:
            conflict = conflict or error.with_traceback(None)
            del evidence[next(name for name in reversed(evidence) if name in error.findings)]


def beliefs(network: Network, evidence: Findings) -> Posteriors:
    """`posteriors`, with the last few answers remembered."""

    def compute() -> Posteriors:
        origin = _origin(network)
        return posteriors(origin.get("network", network), evidence, origin.get("do"))

    return _remembered(network, frozenset(evidence.items()), compute)


def _remembered(network: Network, key: Hashable, compute: Callable[[], T]) -> T:
    answers, lock = _answers(network)
    with lock:
        answer: T | None = answers.pop(key, None)
    if answer is None:
        answer = compute()
    with lock:
        answers[key] = answer
        if len(answers) > _REMEMBERED_ANSWERS:
            del answers[next(iter(answers))]
    return answer


@per_network
def _answers(network: Network) -> tuple[dict[Hashable, Any], Lock]:
    return {}, Lock()


@per_network
def _intervened(network: Network) -> dict[object, Network]:
    return {}


@per_network
def _origin(network: Network) -> dict[str, Any]:
    """The network and the interventions that this one came from. That one is compiled already."""
    return {}
