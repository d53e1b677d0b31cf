"""What variable each column of a table would make, when there is no network to say."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ..factors.factor import Array
from ..names import clipped, listing
from ..spelling import folded, is_missing, printable, truth_of, truth_states, undefused
from . import bins
from .columns import Column, are_numbers, numbers_in

BINS = 3
MAX_STATES = 500
_FEW, _MANY = 10, 50
"""Up to a few different values are always states. Over many must each be common."""
_MOST_STRAYS = 5
_CROWDED = "has too many different values"
_ID = re.compile(r"(?i:(^|[\W_])(u?u?id|idnum)($|[\W_]))|[a-z](Id|ID)$")
_SERIAL = re.compile(r"(?i)(row|case|index|key|name|no\.?|nr\.?|#|column \d+|unnamed: \d+)")
_GENOTYPE = re.compile(r"([A-Z])(?i:\1)(?<=[a-z]).*")
_SCALE = (
    *("none", "very low", "low", "small", "mild", "med", "mid", "medium", "moderate", "normal"),
    *("large", "high", "severe", "very high"),
)


@dataclass(frozen=True)
class Proposal:
    states: tuple[str, ...] = ()
    """There are none if the column holds no values, or too many."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """The state of each value that is spelled another way."""
    cuts: tuple[float, ...] = ()
    objection: str = ""
    """Why it is better left out, as in "holds ids"."""


def proposal(heading: str, column: Column, weights: Array | None = None) -> Proposal:
    if column.crowded:
        return Proposal(objection=_CROWDED)
    if column.declared and len(column.declared) <= MAX_STATES:
        named = {v: printable(v) for v in column.declared if printable(v)}
        return Proposal(tuple(dict.fromkeys(named.values())), named)
    if len(numbers := _measurements(column)):
        distinct, rows = len(np.unique(numbers)), len(numbers)
    elif column.numbers is not None:
        return Proposal(objection=_CROWDED)
    else:
        filled = [not is_missing(value) for value in column.values]
        distinct, rows = sum(filled), int(np.count_nonzero(np.take(filled, column.codes)))
    if not rows:
        return Proposal(objection="is empty")
    objection = "holds ids" if _holds_ids(heading, numbers, distinct, rows, weights) else ""
    cases = rows if weights is None else weights.sum()
    rare = distinct > _FEW and cases < 5 * distinct
    if len(numbers) and (rare or distinct > (2 * _FEW if (numbers % 1).any() else _MANY)):
        return binned(column, BINS, "count", weights, objection)
    if distinct > MAX_STATES:
        return Proposal(objection=objection or _CROWDED)
    if rare and distinct > _MANY:
        objection = objection or _CROWDED
    return as_states(column, objection)


def is_measured(column: Column, proposed: Proposal) -> bool:
    """Whether a column looks continuous: it has too many numbers for states, or some fractions."""
    if proposed.objection or column.declared:
        return False
    return bool(proposed.cuts) or bool((_measurements(column) % 1).any())


def _measurements(column: Column) -> Array:
    """The numbers of a column that holds little else, such as a stray "unknown". Otherwise none."""
    words = np.isnan(numbers_in(column.values, column.separator))
    strays = sum(not is_missing(value) for value in compress(column.values, words))
    many = column.numbers is not None or np.count_nonzero(~words) > _FEW
    if strays > (_MOST_STRAYS if many else 0):
        return np.empty(0)
    numbers = column.measured.numbers
    assert numbers is not None
    return numbers[~np.isnan(numbers)]


def binned(
    column: Column, count: int, rule: bins.Rule, weights: Array | None, objection: str = ""
) -> Proposal:
    assert column.measured.numbers is not None
    cuts = bins.cuts_for(column.measured.numbers, count, rule, weights)
    return Proposal(bins.labels(cuts), {}, cuts, objection)


def as_states(column: Column, objection: str = "") -> Proposal:
    """A state for each value, under the spelling that is most usual in its column."""
    counts = np.bincount(column.codes, minlength=len(column.values)).tolist()
    spelled = {v: printable(undefused(v.strip())) for v in column.values if not is_missing(v)}
    spelled = {value: name for value, name in spelled.items() if name}
    uses: Counter[str] = Counter()
    styles: Counter[tuple[bool, bool]] = Counter()
    for value, count in zip(column.values, counts, strict=True):
        if name := spelled.get(value):
            uses[name] += count
            styles[_style(name)] += count
    names = sorted(uses, key=lambda name: (-styles[_style(name)], -uses[name], name))
    groups: dict[str, list[str]] = defaultdict(list)
    exact = _case_matters(names)
    for name in names:
        groups[name if exact else folded(name)].append(name)
    state = {name: group[0] for group in groups.values() for name in group}
    words = [group[0] for group in groups.values() if len(group[0]) > 1]
    if all(truth_of(name) is not None for name in names) and (pair := truth_states(words[:2])):
        state = {name: pair[truth_of(name) == 1] for name in names}
    meanings = {value: state[name] for value, name in spelled.items()}
    return Proposal(_ordered(set(state.values()), column.separator), meanings, (), objection)


def _style(name: str) -> tuple[bool, bool]:
    return name.islower(), name.isupper()


def _case_matters(names: list[str]) -> bool:
    """As it does for the alleles A and a, and for the genotypes AA, Aa and aa."""
    alleles = len(names) == 2 and len(names[0]) == 1 and names[0].swapcase() == names[1]
    return alleles or (any(map(_GENOTYPE.fullmatch, names)) and max(map(len, names)) <= 4)


def _ordered(states: set[str], separator: str) -> tuple[str, ...]:
    """By size where they have one, else by the alphabet, so the order of the rows plays no part."""
    listed = sorted(sorted(states), key=_natural)
    if are_numbers(listed, separator):
        return tuple(listed[at] for at in np.argsort(numbers_in(listed, separator), kind="stable"))
    if all(folded(state) in _SCALE for state in listed):
        listed.sort(key=lambda state: _SCALE.index(folded(state)))
    below = [state for state in listed if folded(state).startswith(("<", "under "))]
    if len(below) == 1 and all(map(_has_digit, listed)):
        above = [state for state in listed if state[0] in ">≥" or state.endswith(" or more")]
        listed = [*below, *(state for state in listed if state not in below + above), *above]
    return tuple(listed)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _natural(text: str) -> list[str | float]:
    """So that s2 comes before s10."""
    parts = re.split(r"([0-9]{1,15}(?:\.[0-9]+)?)", text.casefold())
    return [float(part) if at % 2 else part for at, part in enumerate(parts)]


def _holds_ids(
    heading: str, numbers: Array, distinct: int, rows: int, weights: Array | None
) -> bool:
    unique = distinct == rows > 1
    if _ID.search(heading):
        return unique or distinct > _FEW
    if not unique or (numbers % 1).any():
        return False
    if _SERIAL.fullmatch(heading) and rows > 2:
        return True
    if weights is not None and rows <= _MANY:  # A table of counts lists each state once.
        return False
    if len(numbers):
        counted = np.ptp(numbers) == rows - 1 and (rows > 2 * _MANY or numbers.min() in (0, 1))
        return bool(rows > 4 and counted)
    return rows > _FEW


def remarks(proposals: Mapping[str, Proposal]) -> list[str]:
    """Sentences on what was left out, binned or merged."""
    left = [f"{clipped(name)} {own.objection}" for name, own in proposals.items() if own.objection]
    kept = {name: own for name, own in proposals.items() if not own.objection}
    cut = [clipped(name) for name, own in kept.items() if own.cuts]
    merged = [
        f"“{clipped(value.strip())}” as {clipped(state)}"
        for own in kept.values()
        for value, state in own.meanings.items()
        if value != state and printable(undefused(value.strip())) != state
    ]
    said = {
        "Left out: {}.": left,
        "The numbers of {} are in bins of about equal count.": cut,
        "Other spellings were read alike: {}.": merged,
    }
    return [words.format(listing(dict.fromkeys(own), 5)) for words, own in said.items() if own]
