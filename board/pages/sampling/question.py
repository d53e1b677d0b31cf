"""What the charts are about: one state of the target, and the exact answers to compare with."""

from dataclasses import dataclass

import numpy as np

from board.view import markup, text
from board.workspace import Situation, set_op
from engine.caching import cached_property
from engine.inference.sampling import Estimate
from engine.model.evidence import describe
from engine.model.nodes import Array, Node

from .settings import SamplingSettings

_MOST_STATE_BUTTONS = 3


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
        """None when exact inference is past its limit."""
        answers = self.situation.posteriors
        return None if answers is None else float(answers.vector(self.node.name)[self.index])

    def estimated(self, estimate: Estimate) -> tuple[float, float, float]:
        """The estimate, and the ends of its 95% interval."""
        share = float(estimate.vector(self.node.name)[self.index])
        return share, *estimate.interval(self.node.name, self.state)

    def error(self, estimate: Estimate) -> float:
        """Root mean square, over every state that is in doubt. With no exact answer to compare
        with, it is the standard error that the target's interval implies."""
        if self.exact is None:
            _, low, high = self.estimated(estimate)
            return (high - low) / 4
        return self._root_mean((estimate.all_states() - self._truth) ** 2)

    @property
    def error_of_one_sample(self) -> float:
        """The error to expect of one independent sample of the posterior."""
        return 0.5 if self.exact is None else self._root_mean(self._truth * (1 - self._truth))

    def _root_mean(self, squares: Array) -> float:
        in_doubt = (self._truth > 0) & (self._truth < 1)
        return float(np.sqrt(squares[in_doubt].mean())) if in_doubt.any() else 0.0

    @cached_property
    def _truth(self) -> Array:
        answers = self.situation.posteriors
        assert answers is not None
        return np.concatenate([answers.vector(name) for name in self.situation.network])

    def heading(self) -> str:
        """The target's name, and buttons for its states."""
        settings, states = SamplingSettings.of(self.situation.scene), self.node.states
        if len(states) <= _MOST_STATE_BUTTONS:
            labels = {state: state for state in states}
        else:
            before, after = states[self.index - 1], states[(self.index + 1) % len(states)]
            labels = {before: "‹", self.state: self.state, after: "›"}
        buttons = (
            markup.button(label, set_op(settings, state=s), pressed=s == self.state, tip=s)
            for s, label in labels.items()
        )
        return markup.row(markup.heading(f"{self.node.title} ="), *buttons)
