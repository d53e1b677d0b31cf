"""The query that the page works on, and the plans that its settings ask for."""

from dataclasses import dataclass
from typing import Literal, Self

from board.workspace import Situation, Workspace
from engine import Network, TooLarge
from engine.caching import cached_property
from engine.inference.elimination import (
    EliminationPlan,
    Heuristic,
    Problem,
    Run,
    applicable,
    carry_out,
    make_plan,
)
from engine.inference.elimination.problem import REASONS

from .settings import EliminationSettings

Side = Literal["order", "rival"]

MOST_OPERATIONS = 20_000_000
"""A costlier order is shown by its scopes, without being run."""


@dataclass(frozen=True)
class Ordering:
    """The variables that were picked, and the heuristic that orders the rest.

    Each has its own problem, since what it picks is kept from pruning.
    """

    problem: Problem
    picked: tuple[str, ...]
    wanted: Heuristic

    @cached_property
    def heuristics(self) -> list[Heuristic]:
        """Those that apply."""
        return applicable(self.problem)

    @property
    def heuristic(self) -> Heuristic:
        return self.wanted if self.wanted in self.heuristics else self.heuristics[0]

    @cached_property
    def outcome(self) -> EliminationPlan | TooLarge:
        try:
            return make_plan(self.problem, self.picked, self.heuristic)
        except TooLarge as error:
            return error

    @property
    def plan(self) -> EliminationPlan | None:
        """None if the order is too wide even to count."""
        return self.outcome if isinstance(self.outcome, EliminationPlan) else None

    @cached_property
    def run(self) -> Run | None:
        plan = self.plan
        cheap = plan and plan.cost.operations <= MOST_OPERATIONS and plan.fits
        return carry_out(plan) if plan and cheap else None

    @property
    def origin(self) -> str:
        if not self.picked:
            return self.heuristic
        complete = len(self.picked) == len(self.problem.summed)
        return "picked" if complete else f"picked, then {self.heuristic}"


@dataclass(frozen=True)
class EliminationQuery:
    order: Ordering
    rival: Ordering

    @classmethod
    def of(cls, workspace: Workspace, situation: Situation) -> Self:
        """Only the latest is kept, since it may hold large tables."""
        scene, settings = (
            situation.scene,
            EliminationSettings.of(situation.scene).replace(step=0, tool=""),
        )
        key = settings, situation.target, situation.evidence, scene.interventions, situation.network
        kept: tuple[object, Self] | None = workspace.scratch.get("elimination")
        if kept is None or kept[0] != key:
            kept = workspace.scratch["elimination"] = key, cls._posed(situation, settings)
        return kept[1]

    @classmethod
    def _posed(cls, situation: Situation, settings: EliminationSettings) -> Self:
        free = summable(situation)
        given = query_of(situation), situation.evidence, situation.scene.interventions

        def posed(keep: tuple[str, ...]) -> Problem:
            prune = REASONS if settings.prune else ()
            return Problem.of(situation.network, *given, keep=keep, prune=prune)

        least = posed(())

        def ordering(names: tuple[str, ...], wanted: Heuristic) -> Ordering:
            picked = tuple(name for name in dict.fromkeys(names) if name in free)
            problem = posed(picked) if least.pruned.keys() & picked else least
            return Ordering(problem, picked, wanted)

        first = ordering(settings.order, settings.heuristic)
        return cls(first, ordering(settings.rival, settings.rival_heuristic))

    @property
    def problem(self) -> Problem:
        """That of order A, which every tool but Compare shows alone."""
        return self.order.problem

    @property
    def net(self) -> Network:
        return self.problem.net

    def side(self, side: Side) -> Ordering:
        return self.order if side == "order" else self.rival

    def title(self, name: str) -> str:
        return self.net[name].title

    def symbol(self, name: str) -> str:
        """The name in formulas: the title, unless the variable is called by its initial."""
        title = self.title(name)
        return name if len(name) == 1 and title.startswith(name) else title


def query_of(situation: Situation) -> tuple[str, ...]:
    names = dict.fromkeys([situation.target, *EliminationSettings.of(situation.scene).also])
    return tuple(name for name in names if name and name in situation.network)


def summable(situation: Situation) -> set[str]:
    """The variables that an order may name."""
    seen = (name for name, finding in situation.evidence.items() if isinstance(finding, str))
    return set(situation.network).difference(
        query_of(situation), seen, situation.scene.interventions
    )
