"""The question that some settings ask for, ready for the screen or for paper."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from board.workspace import Situation, Workspace
from engine import Network, Scene
from engine.caching import cached_property
from engine.editing.cells import is_number
from engine.practice import Answer, Kind, Question, ask

from . import graphs, numbers
from .settings import PracticeSettings
from .stage import Posed, Solved, Stage


class Wording(NamedTuple):
    label: str
    pose: Callable[[Any, Stage], Posed]
    solve: Callable[[Any, Stage, Answer | None], Solved]


WORDINGS: dict[Kind, Wording] = {
    "separation": Wording("d-separation", graphs.pose_separation, graphs.solve_separation),
    "separator": Wording("Separating set", graphs.pose_separator, graphs.solve_separator),
    "blanket": Wording("Markov blanket", graphs.pose_blanket, graphs.solve_blanket),
    "belief": Wording("Rise, fall or stay", numbers.pose_belief, numbers.solve_belief),
    "elimination": Wording("Elimination", numbers.pose_factor, numbers.solve_factor),
    "weight": Wording("Sample weight", numbers.pose_weight, numbers.solve_weight),
    "equivalence": Wording("Equivalence", graphs.pose_equivalence, graphs.solve_equivalence),
}


@dataclass(frozen=True)
class Exercise:
    question: Question
    stage: Stage

    @classmethod
    def of(cls, scene: Scene, number: int) -> Self:
        settings, net = PracticeSettings.of(scene), own_network(scene)
        return cls.staged(
            scene, net, ask(settings.kind, settings.level, settings.seed, number, net)
        )

    @classmethod
    def staged(cls, scene: Scene, net: Network | None, question: Question) -> Self:
        network, narrow = question.network, question.KIND == "equivalence"
        if net is None:
            return cls(question, Stage.generated(network, PracticeSettings.of(scene).level, narrow))
        return cls(question, Stage.within(scene, network, network is net, narrow))

    @cached_property
    def posed(self) -> Posed:
        return WORDINGS[self.question.KIND].pose(self.question, self.stage)

    def solved(self, answer: Answer | None = None) -> Solved:
        """The solution, with the faults of `answer` pointed out."""
        return WORDINGS[self.question.KIND].solve(self.question, self.stage, answer)

    def accepts(self, answer: Answer) -> bool:
        """Whether `answer` has the form that the question asks for."""
        posed = self.posed
        if isinstance(answer, tuple):
            return posed.clickable is not None and set(answer) <= set(posed.clickable)
        return is_number(answer) if posed.typed else answer in posed.choices

    @cached_property
    def digest(self) -> str:
        posed = self.posed
        shown = [posed.prompt, posed.data, [(d.graph.edges, d.nodes) for d in posed.drawings]]
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


def own_network(scene: Scene) -> Network | None:
    """The network to ask about, unless the graphs are generated."""
    return Situation(scene).network if PracticeSettings.of(scene).source == "network" else None


def current(workspace: Workspace) -> tuple[Exercise, PracticeSettings]:
    """The exercise on screen, and the settings less any answer to another question."""
    scene, settings = workspace.scene, PracticeSettings.of(workspace.scene)
    key: list[object] = [settings.kind, settings.level, settings.seed, settings.number]
    if settings.source == "network":
        key.append(scene.with_settings(PracticeSettings()))
    if workspace.scratch.get("practice", [None])[0] != key:
        workspace.scratch["practice"] = key, Exercise.of(scene, settings.number)
    exercise: Exercise = workspace.scratch["practice"][1]
    about = f"{settings.number}/{exercise.digest}"
    if settings.about != about:
        settings = settings.replace(about=about, picked=(), answer=settings.marked.get(about))
    if not exercise.accepts(settings.picked if settings.answer is None else settings.answer):
        settings = settings.replace(picked=(), answer=None)
    return exercise, settings
