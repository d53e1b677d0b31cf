"""What the charts are about: one state of the target, and the exact answers to compare with."""

from dataclasses import dataclass

from board.view import markup, text
from board.workspace import Situation, state_choice
from engine.caching import cached_property
from engine.inference.sampling import Estimate
from engine.inference.sampling.measures import WORST_ERROR_OF_ONE_SAMPLE, Truth, standard_error
from engine.model.evidence import describe
from engine.model.nodes import Node

from .settings import SamplingSettings


@dataclass(frozen=True)
class Estimand:
    situation: Situation
    node: Node

    @cached_property
    def state(self) -> str:
        return text.usual_state(self.node.states, SamplingSettings.of(self.situation.scene).state)

    @property
    def index(self) -> int:
        return self.node.index(self.state)

    @property
    def event(self) -> str:
        return describe(self.node, self.state)

    @property
    def exact(self) -> float | None:
        """None when exact inference is past its limit, or unfinished."""
        answers = self.situation.posteriors
        return None if answers is None else float(answers.vector(self.node.name)[self.index])

    def estimated(self, estimate: Estimate) -> tuple[float, float, float]:
        """The estimate, and the ends of its 95% interval."""
        share = float(estimate.vector(self.node.name)[self.index])
        return share, *estimate.interval(self.node.name, self.state)

    def error(self, estimate: Estimate) -> float:
        """The RMS error, or with no exact answer to compare with, the target's standard error."""
        if self._truth:
            return self._truth.rms_error(estimate)
        return standard_error(estimate, self.node.name, self.state)

    @property
    def error_of_one_sample(self) -> float:
        return self._truth.error_of_one_sample if self._truth else WORST_ERROR_OF_ONE_SAMPLE

    @cached_property
    def _truth(self) -> Truth | None:
        situation, answers = self.situation, self.situation.posteriors
        if answers is None:
            return None
        return situation.remembered(Truth, lambda: Truth(map(answers.vector, situation.network)))

    def heading(self) -> str:
        """The target's name, and buttons for its states."""
        settings, states = SamplingSettings.of(self.situation.scene), self.node.states
        buttons = state_choice(settings, states, self.state)
        return markup.row(markup.heading(f"{self.node.title} ="), *buttons)
