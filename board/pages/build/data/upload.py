"""An uploaded sheet of cases, and what has been worked out from it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from engine import EngineError, Network
from engine.data.values import Meaning, questions
from engine.learning import Cases, Columns, Fit, NoHeader, cases_of, fit, read_columns
from engine.learning.fitting import Prior

T = TypeVar("T")


@dataclass
class Data:
    """Each stage is kept until what it depends on changes."""

    name: str
    content: bytes
    code_page: str | None
    encoding: str | None = None
    prior: Prior = "laplace"
    strength: float = 1.0
    header: tuple[str, ...] | None = None
    """The names of the columns, once confirmed, for a file that gives none."""
    names: dict[int, str] = field(default_factory=dict)
    """The names picked for columns, in place of those proposed."""
    values: dict[str, dict[str, Meaning]] = field(default_factory=dict)
    """What the values that name no state mean, once confirmed."""
    picks: dict[str, dict[str, Meaning]] = field(default_factory=dict)
    """The meanings picked for values, in place of those proposed."""
    _stages: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def columns(self, net: Network) -> Columns:
        names = [(name, node.label, node.kind) for name, node in net.items()]
        return self._stage(
            "columns",
            (self.encoding, self.header, names),
            lambda: read_columns(self.content, net, self.encoding, self.header),
        )

    def cases(self, net: Network) -> Cases:
        columns = self.columns(net)
        key = self._stages["columns"][0], self.values, [node.states for node in net.values()]
        return self._stage("cases", key, lambda: cases_of(columns, net, self.values))

    def fit(self, net: Network) -> Fit:
        cases = self.cases(net)
        key = self._stages["cases"][0], net, self.prior, self.strength
        return self._stage("fit", key, lambda: fit(net, cases, self.prior, self.strength))

    def headless(self, net: Network) -> NoHeader | None:
        """What is known of the columns, while they wait for their names."""
        try:
            self.columns(net)
        except NoHeader as problem:
            return problem
        return None

    def column_names(self, problem: NoHeader) -> tuple[str, ...]:
        taken = set(self.names.values())
        return tuple(
            self.names.get(at, "" if name in taken else name)
            for at, name in enumerate(problem.proposed)
        )

    def questions(self, net: Network) -> dict[str, dict[str, Meaning]]:
        return questions(net, self.columns(net), self.picks)

    def _stage(self, name: str, key: object, compute: Callable[[], T]) -> T:
        if name not in self._stages or self._stages[name][0] != key:
            try:
                self._stages[name] = key, compute()
            except EngineError as error:
                self._stages[name] = key, error
        result: T | EngineError = self._stages[name][1]
        if isinstance(result, EngineError):
            raise result.with_traceback(None)
        return result
