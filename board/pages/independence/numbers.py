"""The Numbers tool: P(X, Y | z) beside P(X | z) P(Y | z), for each value z."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from board.shared.separation.question import SeparationQuery
from board.view import markup, numerals
from board.view.markup import escape
from board.workspace import Situation
from engine import EngineError, InvalidQuery, Network, TooLarge
from engine.independence import NumericCheck, independent

from .sets import chooser, waiting
from .view import View

_VALUES_A_PAGE = 16
_CELLS_A_PAGE = 16


@dataclass(frozen=True)
class Numbers:
    question: SeparationQuery
    network: Network
    varied: tuple[str, ...]
    """Z, or nothing if it has too many values and only the observed one is checked."""
    check: NumericCheck

    @classmethod
    def of(cls, question: SeparationQuery) -> Self:
        scene, x, y, z = question.scene, question.x, question.y, question.z
        for name in x + y + z:
            if not scene.network[name].states:
                raise InvalidQuery(f"{question.title(name)} is a utility: it has no probabilities.")
        network = Situation(scene).network
        soft = {name: scene.evidence[name] for name in question.soft}
        try:
            return cls(question, network, z, independent(network, x, y, z, evidence=soft))
        except TooLarge:
            known = {**scene.evidence, **scene.interventions}
            if not z or not all(isinstance(known.get(name), str) for name in z):
                raise
        seen = {name: known[name] for name in z}
        return cls(question, network, (), independent(network, x, y, evidence=soft | seen))

    def value(self, z: int) -> str:
        """One value of Z, as plain text."""
        if not self.varied:
            return "The observed value of Z" if self.question.z else "Nothing given"
        states = zip(self.varied, self.network.states_at(self.varied, z), strict=True)
        return ", ".join(f"{self.question.title(name)} = {state}" for name, state in states)

    def verdict(self) -> str:
        check, question = self.check, self.question
        subject = f"{question.pair()}{question.given_phrase()}"
        if check.verdict == "guaranteed":
            words = (
                f"{subject}: <b>independent, guaranteed by the graph</b>. No table can change it."
            )
            return markup.callout(words, "blocked")
        if check.verdict == "coincidence":
            return markup.callout(
                f"{subject}: <b>independent by a coincidence of these tables</b>. A trail is "
                "active, yet the numbers agree exactly.",
                "marked",
            )
        if check.verdict == "undecided":
            return markup.callout(
                f"{subject}: <b>too weak to tell</b>. A trail is active, and any gap lies beyond "
                "the 11th digit.",
                "marked",
            )
        if check.verdict == "dependent":
            return markup.callout(f"{subject}: <b>dependent</b>.", "active")
        if not self.varied:
            words = "independent at the observed value of Z</b>. The others are too many to check."
            return markup.callout(f"{subject}: <b>{words}", "marked")
        values = np.flatnonzero(check.agrees & check.possible).tolist()
        shown = "; ".join(escape(self.value(z)) for z in values[:3])
        more = f"; and {len(values) - 3:,} more" if len(values) > 3 else ""
        words = f"{subject}: <b>independent only for these values of Z</b>: {shown}{more}."
        words += " At some others, any gap is too weak to tell." * bool(check.undecided.any())
        return markup.callout(words, "marked")


def view(question: SeparationQuery) -> View:
    if not question.complete:
        return replace(waiting(question), wide=True)
    try:
        numbers = Numbers.of(question)
    except EngineError as error:
        summary, details = markup.callout(escape(str(error)), "error"), ""
    else:
        measure = "I(X; Y | Z)" if question.z else "I(X; Y)"
        check = numbers.check
        bits = f"Mutual information {measure} = <b>{figure(check.information)}</b> bits."
        if not (check.information or check.holds):
            bits = f"Mutual information {measure} is too small to work out."
        summary, details = numbers.verdict() + markup.paragraph(bits), _table(numbers)
    return View(question.drawing(), summary, details, chooser(question), wide=True)


def figure(value: float) -> str:
    """A number to six places, or in scientific form if that would hide it."""
    if value == 0:
        return "0"
    size = abs(value)
    digits = f"{size:.6f}" if size >= 1e-4 else numerals.from_log(math.log(size))
    if digits == "1.000000" and size < 1 - 1e-12:
        digits = f"{size:.12f}".rstrip("0")
    return "−" * (value < 0) + digits


def _table(numbers: Numbers) -> str:
    check, question = numbers.check, numbers.question
    given = " | z" if question.z else ""
    names = (f"<th>{question.group(names)}</th>" for names in (question.x, question.y))
    columns = f"P(x, y{given})", f"P(x{given}) P(y{given})", "Gap"
    head = "".join(names) + "".join(f'<th class="bb-number">{name}</th>' for name in columns)
    values = _largest(check.weights, _VALUES_A_PAGE * question.pages)
    cells = _CELLS_A_PAGE * question.pages
    product = check.product
    rows = []
    for z in values:
        if question.z:
            rows.append(_heading(numbers, z))
        if check.possible[z]:
            gaps = (check.joint[z] - product[z]) * ~(check.agrees[z] | check.undecided[z])
            for cell in _largest(np.abs(gaps).ravel(), cells):
                x, y = divmod(cell, gaps.shape[1])
                figures = [figure(float(each[x, y])) for each in (check.joint[z], product[z])]
                gap = "too small" if check.undecided[z] else figure(float(gaps[x, y]))
                rows.append(_row(numbers, x, y, [*figures, gap]))
    html = f'<table class="bb-table"><thead><tr>{head}</thead>{"".join(rows)}</table>'
    if len(values) < len(check.weights) or cells < product[0].size:
        html += markup.aside(
            "The likeliest values of Z and the largest gaps are shown. The verdict covers all."
        )
        html += question.more_button()
    return html


def _largest(sizes: np.ndarray, most: int) -> list[int]:
    """The positions of the `most` largest, in their own order."""
    return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())


def _heading(numbers: Numbers, z: int) -> str:
    check = numbers.check
    if not check.possible[z]:
        remark = "<b>cannot occur</b>"
    else:
        remark = "<b>too weak to tell</b>" if check.undecided[z] else "<b>dependent</b>"
        if check.agrees[z]:
            remark = "<b>independent</b>"
        elif bits := float(check.information_at[z]):
            remark += f", {figure(bits)} bits"
        if numbers.varied:
            remark += f" · P(z) = {figure(float(check.weights[z]))}"
    name = markup.name(numbers.value(z), "observed")
    return f'<tr><td colspan="5" style="background:var(--bb-ground)">{name}: {remark}</td>'


def _row(numbers: Numbers, x: int, y: int, figures: list[str]) -> str:
    sets = (numbers.question.x, x), (numbers.question.y, y)
    states = (escape(", ".join(numbers.network.states_at(names, i))) for names, i in sets)
    style = 'class="bb-number" style="white-space:nowrap"'
    cells = [f"<td>{each}</td>" for each in states]
    return "<tr>" + "".join(cells + [f"<td {style}>{each}</td>" for each in figures])
