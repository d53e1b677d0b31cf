"""A visitor's samplers, advanced a little at a time.

Nothing runs between reruns. So Stop is immediate, a visitor who leaves costs nothing more, and a
long run leaves the server free for other visitors most of the time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from threading import Lock
from time import perf_counter

from board.workspace import Situation, Workspace
from engine.inference.sampling import METHODS, Estimate, Method, estimates

from .controls import CHAINS
from .settings import SamplingSettings

_long_runs_turn = Lock()


@dataclass
class Run:
    method: Method
    source: Iterator[Estimate]
    latest: Estimate | None = None
    _earlier: list[Estimate] = field(default_factory=list)

    @property
    def done(self) -> bool:
        return self.latest is not None and self.latest.done

    @property
    def drawn(self) -> int:
        return 0 if self.latest is None else self.latest.samples

    @property
    def seconds(self) -> float:
        return 0 if self.latest is None else self.latest.seconds

    @property
    def answer(self) -> Estimate | None:
        """The latest estimate, if it rests on any sample."""
        return self.latest if self.latest is not None and self.latest.kept else None

    @property
    def chainless(self) -> bool:
        """Whether a Markov chain method has turned out to draw exact, independent samples."""
        return self.method in CHAINS and self.answer is not None and not self.answer.burn_in

    @property
    def one_block(self) -> bool:
        """Whether that is because one block holds all that the findings bear on."""
        return self.chainless and self.answer is not None and bool(self.answer.relevant)

    @property
    def history(self) -> list[Estimate]:
        """Estimates at about even steps of log samples, ending with the latest."""
        return [] if self.answer is None else [*self._earlier, self.answer]

    def step(self) -> None:
        last = self._earlier[-1].samples if self._earlier else 0
        if self.answer is not None and self.drawn >= max(10, 1.55 * last):
            self._earlier.append(self.answer)
        self.latest = next(self.source)
        if self.done:
            self.source = iter(())


@dataclass
class Runs:
    """The runs on one question. They are kept while tools, methods and the target change."""

    question: tuple[object, ...]
    stopped: bool = False
    _runs: dict[tuple[str, str], Run] = field(default_factory=dict)

    def of(self, situation: Situation, method: Method) -> Run:
        settings = SamplingSettings.of(situation.scene)
        key = method, settings.proposal if method == "importance" else ""
        if key not in self._runs:
            question = situation.network, situation.evidence, method
            # On one stream, samplers that work alike would agree to the last digit.
            seed = settings.seed * len(METHODS) + list(METHODS).index(method)
            do = situation.scene.interventions
            source = estimates(*question, settings.samples, seed, do, proposal=settings.proposal)
            self._runs[key], self.stopped = Run(method, source), False
        return self._runs[key]


def current_runs(workspace: Workspace, situation: Situation) -> Runs:
    settings = SamplingSettings.of(situation.scene)
    known = situation.evidence, situation.scene.interventions
    question = situation.network, known, settings.samples, settings.seed
    runs: Runs | None = workspace.scratch.get("sampling")
    if runs is None or runs.question != question:
        runs = workspace.scratch["sampling"] = Runs(question)
    return runs


def advance(runs: Sequence[Run], seconds: float) -> None:
    """Work for about `seconds`, shared evenly, so that a slow sampler holds up no other."""
    deadline = perf_counter() + seconds
    while (waiting := [run for run in runs if not run.done]) and perf_counter() < deadline:
        min(waiting, key=lambda run: run.seconds).step()


def advance_in_turn(runs: Sequence[Run], seconds: float) -> None:
    """`advance`, unless another visitor's long run is at work just now."""
    if _long_runs_turn.acquire(blocking=False):
        try:
            advance(runs, seconds)
        finally:
            _long_runs_turn.release()
