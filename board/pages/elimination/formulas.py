"""The factors' names, and the formulas that are made of them."""

from collections.abc import Callable, Sequence
from itertools import chain

from board.view import text
from board.view.charts import COLOURS
from board.view.notation import LATEX, LATEX_WRAPPING, PLAIN, Notation
from engine.inference.elimination import EliminationPlan, Source

from .question import EliminationQuery

_MOST_TERMS = 26
"""A formula with more factors and sums than this is not read by anyone."""
_BESIDE_TABLES = 130
"""The most letters in the factors of a formula that shares the panel with a step's tables."""
_MOST_NAMES = 8
_MOST_FORCED = 2
_LONG = 20
"""A line may break inside a list of names with more letters than this."""
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class FactorWriter:
    """Writes factors as plain text or, if `latex`, for a formula."""

    def __init__(self, question: EliminationQuery, latex: bool = False) -> None:
        self.question, self.problem, self.latex = question, question.problem, latex
        self._word: Callable[[str], str] = text.math_name if latex else str
        self._notation = LATEX if latex else PLAIN

    def variable(self, name: str) -> str:
        """Its symbol, with its state if that is filled in."""
        known = self.problem.known
        if name not in known:
            return self._word(self.question.symbol(name))
        return self._equals(name, self.problem.net[name].states[known[name]])

    def forced(self, name: str) -> str:
        return self._equals(name, (self.problem.do or {})[name])

    def _equals(self, name: str, state: str) -> str:
        sign = "{=}" if self.latex else "="
        return self._word(self.question.symbol(name)) + sign + self._word(state)

    def names(self, names: Sequence[str]) -> str:
        return self._for(names).comma.join(self._listed(names))

    def _listed(self, names: Sequence[str]) -> list[str]:
        return [*map(self.variable, names[:_MOST_NAMES]), *["…"] * (len(names) > _MOST_NAMES)]

    def _for(self, names: Sequence[str]) -> Notation:
        long = self.latex and sum(len(self.question.symbol(name)) for name in names) > _LONG
        return LATEX_WRAPPING if long else self._notation

    def source(self, source: Source) -> str:
        own, parents = self.variable(source.variable), self.problem.net[source.variable].parents
        if source.kind == "finding":
            return f"λ({own})"
        if source.variable in (self.problem.do or ()):
            # It is in the query, so it keeps an axis, and a factor that is 1 at the forced state.
            return f"1[{self.forced(source.variable)}]"
        return self._for(parents).probability([own], self._listed(parents))

    def factor(self, plan: EliminationPlan, number: int) -> str:
        sources = self.problem.sources
        if number < len(sources):
            return self.source(sources[number])
        index = number - len(sources) + 1
        name = f"f_{{{index}}}" if self.latex else "f" + str(index).translate(_SUBSCRIPTS)
        scope = plan.steps[index - 1].scope
        return f"{name}({self.names(scope)})" if scope else name

    def asked(self) -> str:
        """The left-hand side; e stands for all the findings."""
        given = [r"\mathbf{e}" if self.latex else "e"] * bool(self.problem.evidence)
        query, forced = self.problem.query, self.problem.do or {}
        do = map(self.forced, forced) if len(forced) <= _MOST_FORCED else ["…"]
        return self._for(query).probability(self._listed(query), given, do)


def flat_sum(question: EliminationQuery) -> str | None:
    problem, write = question.problem, FactorWriter(question, latex=True)
    if len(problem.sources) + len(problem.summed) > _MOST_TERMS:
        return None
    sums = [_sum(write, name) for name in problem.summed]
    return _equation(write, sums + [write.source(source) for source in problem.sources])


def nested_sum(
    question: EliminationQuery, plan: EliminationPlan, done: int, lit: bool = False
) -> str | None:
    """What is left to do after `done` steps, with the next step in colour if `lit`."""
    write, first = FactorWriter(question, latex=True), len(question.problem.sources)
    rest = plan.steps[done:]
    factors = [n for n in chain(plan.left, *(step.inputs for step in rest)) if n < first + done]
    if len(factors) + len(rest) > _MOST_TERMS:
        return None
    if lit and sum(len(FactorWriter(question).factor(plan, n)) for n in factors) > _BESIDE_TABLES:
        return None

    def product(numbers: Sequence[int]) -> list[str]:
        terms = [write.factor(plan, number) for number in numbers if number < first + done]
        inner = [number - first for number in numbers if number >= first + done]
        for index in inner:
            step = plan.steps[index]
            part = [_sum(write, step.variable), *product(step.inputs)]
            if lit and index == done:
                part = [rf"\textcolor{{{COLOURS['active']}}}{{{term}}}" for term in part]
            if len(inner) > 1:
                part[0] = r"\big[" + part[0]
                part[-1] += r"\big]"
            terms += part
        return terms

    return _equation(write, product(plan.left))


def one_step(question: EliminationQuery, plan: EliminationPlan, index: int) -> str:
    write, step = FactorWriter(question, latex=True), plan.steps[index]
    inputs = [write.factor(plan, number) for number in step.inputs[:_MOST_NAMES]]
    inputs += [r"\cdots"] * (len(step.inputs) > _MOST_NAMES)
    made = write.factor(plan, len(question.problem.sources) + index)
    return _joined([made, "=", _sum(write, step.variable), *inputs])


def _sum(write: FactorWriter, name: str) -> str:
    """A line does not end on a summation sign, unless its variable's name is long."""
    gap = r"\allowbreak" * (2 * len(write.question.symbol(name)) > _LONG)
    return rf"\sum_{{{write.variable(name)}}}{gap}"


def _equation(write: FactorWriter, terms: list[str]) -> str:
    return _joined([write.asked(), r"\propto" if write.problem.evidence else "=", *terms])


def _joined(terms: list[str]) -> str:
    spaced = (term + (" " if r"\sum_" in term else r"\,\allowbreak ") for term in terms)
    return "".join(spaced).strip()
