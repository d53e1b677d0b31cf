"""The question that some settings ask for, ready for the screen or for paper."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from board.workspace import Situation, Workspace
from engine import EngineError, Network, Scene
from engine.caching import cached_property
from engine.cells import is_number
from engine.practice import Answer, Kind, NoQuestion, Question, ask_work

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
_NEEDS: dict[Kind, str] = {
    "separation": "two variables that are connected and two that can be separated",
    "separator": "two variables that are connected and two that can be separated",
    "blanket": "a variable whose Markov blanket holds some of the others, but not all",
    "belief": "a finding that moves a belief by a percentage point, in tables small enough to read",
    "elimination": "a variable that shares a table with some of the others, but not with all",
    "weight": "a variable that can be observed, with a probability other than 0 and 1",
    "equivalence": "an edge that can be reversed without changing what the graph asserts",
}


def refusal(error: EngineError, settings: PracticeSettings) -> str:
    if not isinstance(error, NoQuestion) or settings.kind == "mixed":
        return str(error)
    return f"This network allows no question of this kind. It needs {_NEEDS[settings.kind]}."


@dataclass(frozen=True)
class Exercise:
    question: Question
    stage: Stage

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


def own_network(situation: Situation) -> Network | None:
    """The network to ask about, unless the graphs are generated."""
    return situation.network if PracticeSettings.of(situation.scene).source == "network" else None


def current(workspace: Workspace) -> tuple[Exercise, PracticeSettings]:
    """The exercise on screen, and the settings less any answer to another question."""
    situation, scene = workspace.situation, workspace.scene
    settings, net = PracticeSettings.of(scene), own_network(situation)
    asked = settings.kind, settings.level, settings.seed, settings.number
    key = "practice", settings.source, asked
    question = situation.worked_out(key, "Choosing a question", lambda: ask_work(*asked, net))
    staging = key, question, scene.title, scene.positions, scene.interventions
    exercise = workspace.kept("practice", staging, lambda: Exercise.staged(scene, net, question))
    about = f"{settings.number}/{exercise.digest}"
    if settings.about != about:
        settings = settings.replace(about=about, picked=(), answer=settings.marked.get(about))
    if not exercise.accepts(settings.picked if settings.answer is None else settings.answer):
        settings = settings.replace(picked=(), answer=None)
    return exercise, settings
