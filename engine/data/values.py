"""Which state each value in a column means, and what to do with values that name none."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np

from .. import editing
from ..errors import UnreadableFile
from ..formats.common.scanner import is_number
from ..model.network import Network
from ..model.scene import Scene
from ..spelling import Matcher, StateMatcher, folded, is_missing, truth_of, truth_states
from .cases import MISSING
from .columns import Column, Columns

MAX_NEW_STATES = 50
NEW: Literal[True] = True

Meaning = str | None | Literal[True]
"""What a value stands for: a state, None for a missing value, or NEW for a state of its own."""
Values = Mapping[str, Mapping[str, Meaning]]
"""For some variables, the meanings of some of the values in their columns."""


def positions(
    column: Column, states: Sequence[str], chosen: Mapping[str, Meaning]
) -> list[int | None]:
    """For each value its state's position, MISSING, or None if it fits no single state."""
    position: dict[Meaning, int] = {state: i for i, state in enumerate(states)}
    position[None] = MISSING
    verbatim = [position.get(chosen.get(v, NEW) if chosen else v) for v in column.values]
    if None not in verbatim and all(column.values):  # Then no spellings need comparing.
        return verbatim
    match, told = StateMatcher(states), Matcher(chosen)

    def position_of(value: str) -> int | None:
        keys = told(value)
        if len(keys) == 1 and chosen[keys[0]] in position:
            return position[chosen[keys[0]]]
        state = match(value)
        return position[state] if state or is_missing(value) else None

    return list(map(position_of, column.values))


def meanings_by_truth(column: Column, states: Sequence[str]) -> dict[str, str | None]:
    """The values that are a state only as TRUE is yes, which a renaming of it would lose."""
    if len(column.values) > MAX_NEW_STATES or not truth_states(states):
        return {}
    spelled, meant = Matcher(states), StateMatcher(states)
    return {
        value: state for value in column.values if not spelled(value) and (state := meant(value))
    }


def respelled(column: Column, chosen: Mapping[str, Meaning]) -> Column:
    """The column with what some values mean in their place."""
    told = Matcher(chosen)

    def text(value: str) -> str:
        meaning = chosen[keys[0]] if len(keys := told(value)) == 1 else NEW
        return value if meaning is NEW else meaning or ""

    texts = list(map(text, column.values))
    places = {own: at for at, own in enumerate(dict.fromkeys(texts))}
    codes = np.array([places[own] for own in texts], np.int16)[column.codes]
    return replace(
        column, values=list(places), codes=codes, declared=list(map(text, column.declared))
    )


def proposed(column: Column, states: Sequence[str], first: int = 0) -> dict[str, Meaning]:
    """The likeliest meaning of each distinct value, for the user to confirm or change.

    States are counted from `first` if the column's own numbers leave that open.
    """
    meanings = _by_name(column, states)
    unknown = [value for value, meaning in meanings.items() if meaning is NEW]
    return meanings | _decoded(unknown, states, len(unknown) == len(meanings), first)


def first_number(net: Network, columns: Columns) -> int:
    """What the sheet counts states from: 1 if some column must, and none must count from 0."""
    needed: set[int] = set()
    for name, column in columns.of.items():
        if not (states := net[name].states):
            continue
        meanings = _by_name(column, states)
        if set(meanings.values()) == {NEW} and (numbers := _numbers(list(meanings))):
            fits = [n for n in (0, 1) if n <= min(numbers) and max(numbers) < n + len(states)]
            needed.update(fits if len(fits) == 1 else ())
    return int(needed == {1})


def _by_name(column: Column, states: Sequence[str]) -> dict[str, Meaning]:
    meanings: dict[str, Meaning] = {}
    spelled: dict[str, str] = {}
    for value, at in zip(column.values, positions(column, states, {}), strict=True):
        if at is None:
            meanings[spelled.setdefault(folded(value), " ".join(value.split()))] = NEW
        elif at != MISSING and states[at] not in meanings.values():
            meanings[value.strip()] = states[at]
    if all(map(is_number, meanings)):
        meanings = {value: meanings[value] for value in sorted(meanings, key=float)}
    return meanings


def _numbers(values: list[str]) -> list[int]:
    """The values as whole numbers, if all of them are."""
    codes = [folded(value).removeprefix("#") for value in values]
    whole = all(re.fullmatch(r"[0-9]{1,6}|[1-9](\.[0-9]+)?E\+[1-5]", code) for code in codes)
    return [int(float(code)) for code in codes] if whole else []


def _decoded(values: list[str], states: Sequence[str], whole: bool, first: int) -> dict[str, str]:
    """Values as codes: 0 and 1 for false and true or the reverse, or else the states' numbers."""
    truths = [truth_of(value) for value in values]
    if sorted(states) == ["0", "1"] and None not in truths:
        return dict(zip(values, map(str, truths), strict=True))
    if not (numbers := _numbers(values)):
        return {}
    readings = [dict(enumerate(states)), dict(enumerate(states, 1))] if whole else []
    if pair := truth_states(states):
        readings.insert(0, dict(enumerate(pair)))
    if first and whole:
        readings.insert(0, readings.pop())
    for reading in readings:
        if reading.keys() >= set(numbers):
            return dict(zip(values, map(reading.__getitem__, numbers), strict=True))
    return {}


def questions(
    net: Network, columns: Columns, chosen: Values, names: Container[str] | None = None
) -> dict[str, dict[str, Meaning]]:
    """For each column with a value that names no state, what was chosen or else is proposed."""
    asked: dict[str, dict[str, Meaning]] = {}
    first = cache(lambda: first_number(net, columns))
    for name, column in columns.of.items():
        if names is not None and name not in names:
            continue
        if net[name].continuous:  # A word among numbers can only mean that one is missing.
            if len(words := stray_words(column)) > MAX_NEW_STATES:
                raise UnreadableFile(f"The column {name} has {len(words):,} different words in it.")
            asked |= {name: dict.fromkeys(words)} if words else {}
            continue
        states = net[name].states
        unknown = positions(column, states, {}).count(None)
        if unknown and len(own := proposed(column, states, first())) > len(states) + MAX_NEW_STATES:
            problem = f"has {len(own):,} different values, too many to be states. Group them first"
            raise UnreadableFile(f"The column {name} {problem}.")
        if unknown:
            picks = chosen.get(name, {})
            valid = {v: m for v, m in picks.items() if v in own and m in (None, NEW, *states)}
            asked[name] = own | valid
    return asked


def stray_words(column: Column) -> list[str]:
    """Its texts that are neither numbers nor known marks of a missing value."""
    return [value.strip() for value in column.measured.values if not is_missing(value)]


def with_states_from(
    scene: Scene, columns: Columns, values: Values | None = None, keep: Container[str] = ()
) -> Scene:
    """The scene with the data's words for states: new ones are added, and coded ones renamed.

    No probability or utility changes, except that placeholders give way; see `with_new_states`.
    """
    asked = questions(scene.network, columns, values or {})
    for name, meanings in asked.items():
        meant, match = list(meanings.values()), StateMatcher(scene.network[name].states)
        for value, state in meanings.items():
            if isinstance(state, str) and meant.count(state) == 1 and not match(value):
                scene = editing.rename_state(scene, name, state, value)
    return with_new_states(scene, asked, keep)


def with_new_states(scene: Scene, values: Values, keep: Container[str] = ()) -> Scene:
    """Add each NEW value as a state.

    Old states give way if no case or number tells them apart, unless their node is in `keep`.
    """
    for name, meanings in values.items():
        old = scene.network[name].states
        new = [value for value, meaning in meanings.items() if meaning is NEW and value not in old]
        unused = name not in keep and all(
            m is None or value in new for value, m in meanings.items()
        )
        placeholders = old if new and unused and interchangeable(scene, name) else ()
        for state in new:
            scene = editing.add_state(scene, name, state)
        for state in placeholders:
            scene = editing.remove_state(scene, name, state)
    return scene


def interchangeable(scene: Scene, name: str) -> bool:
    """Whether no table or finding treats one state of `name` unlike another."""
    net = scene.network
    family = (name, *net.graph.children_of[name])
    if net[name].continuous or name in scene.evidence or name in scene.interventions:
        return False
    return not any(
        np.ptp(node.table, axis=(*net.discrete_parents(node.name), node.name).index(name)).any()
        for node in map(net.node, family)
        if not node.chosen
    )
