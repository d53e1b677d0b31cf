"""The kinds of node: chance variables with states or with numbers, decisions and utilities."""

import inspect
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Literal, Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from ..caching import cached_property
from ..errors import InvalidNetwork, InvalidQuery
from ..factors.factor import Array
from ..limits import check_table_shape
from ..names import checked_names, suggestion

Kind = Literal["chance", "continuous", "decision", "utility"]

LARGEST = 1e100
"""No number of a continuous node is larger, so that its square is still a number."""

ROW_TOLERANCE = 1e-6
"""A row this close to summing to one is rescaled; one further off is refused."""


class NeedsStates(InvalidNetwork):
    """A continuous `parent` has a `child` with a table or a choice. Discretising it mends that."""

    def __init__(self, message: str, parent: str = "", child: str = "") -> None:
        super().__init__(message)
        self.parent, self.child = parent, child


class Recipe(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How a table was filled, so that it can be filled again with other numbers."""

    gate: Literal["and", "or", "xor", "noisy-or", "noisy-max"]
    noise: float = 0.0
    """The chance ε that a logic gate errs, or the leak of a noisy one."""
    strengths: tuple[float, ...] = ()
    """For a noisy gate, the chance that each parent alone has its effect."""
    levels: tuple[tuple[int, ...], ...] = ()
    """For each parent and then the node, the level of each state, where 0 is off.

    Without them, states rise in their order, or fall if they run like yes, no.
    """


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Node:
    """What all kinds share. `label` is a display name; `name` is the identity.

    Code asks a node for the trait that it depends on, so that a new kind fits in without a search
    for every test of the old ones.
    """

    kind: ClassVar[Kind]
    """What files and messages call the kind."""
    random: ClassVar[bool] = False
    """Whether it has a distribution given its parents."""
    chosen: ClassVar[bool] = False
    """Whether an agent picks its value."""
    payoff: ClassVar[bool] = False
    """Whether it is what outcomes are worth. It then takes no value and has no children."""
    discrete: ClassVar[bool] = False
    """Whether its value is one of `states`."""
    continuous: ClassVar[bool] = False
    """Whether its value is a number."""
    tabular: ClassVar[bool] = False
    """Whether `table` holds its numbers, over `axes`."""
    _parameters: ClassVar[tuple[str, ...]]
    """Those of its constructor. Each is also an attribute."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Array
    hidden: bool
    label: str
    description: str
    recipe: Recipe | None

    def __init_subclass__(cls) -> None:
        cls._parameters = tuple(inspect.signature(cls).parameters)

    def _describe(
        self, name: str, states: Iterable[str], parents: Iterable[str], label: str, description: str
    ) -> None:
        (name,) = checked_names([name], "the variables")
        if not isinstance(label, str) or not isinstance(description, str):
            raise InvalidNetwork(f"The label and the description of {name} must be text.")
        vars(self).update(
            name=name,
            states=checked_names(states, f"the states of {name}"),
            parents=checked_names(parents, f"the parents of {name}"),
            hidden=False,
            label=str(label),
            description=str(description),
            recipe=None,
        )
        if self.discrete and not self.states:
            raise InvalidNetwork(f"{name} needs at least one state.")

    @property
    def title(self) -> str:
        """What to call the node in front of people."""
        return self.label or self.name

    @property
    def family(self) -> tuple[str, ...]:
        """The parents, then the node."""
        return (*self.parents, self.name)

    @property
    def axes(self) -> tuple[str, ...]:
        """The nodes whose states the axes of `table` run over."""
        return self.family if self.discrete else self.parents

    @property
    def observable(self) -> bool:
        return self.random and not self.hidden

    @property
    def parameter_count(self) -> int:
        """How many free numbers its distribution has."""
        return 0

    def index(self, state: str) -> int:
        """The position of `state`, or InvalidQuery."""
        try:
            return self.states.index(state)
        except ValueError:
            known = ", ".join(map(repr, self.states[:12]))
            more = suggestion(state, self.states) if len(self.states) > 12 else ""
            raise InvalidQuery(
                f"{self.name} has no state {state!r}. Its states are {known}.{more}"
            ) from None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some constructor arguments changed."""
        old = {name: getattr(self, name) for name in self._parameters}
        return type(self)(**(old | changes))

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        described = (self.label, self.description, self.hidden, self.recipe)
        return (type(self), self.name, self.states, self.parents, *described)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Node)
            and self._identity == other._identity
            and np.array_equal(self.table, other.table)
        )

    def __hash__(self) -> int:
        return hash(self._identity)

    def __getstate__(self) -> dict[str, Any]:
        """Without what has been remembered about it."""
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, table=_frozen(state["table"]))  # NumPy copies come writeable.

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} {list(self.states)} | {list(self.parents)}>"


class Variable(Node):
    """A chance node. The axes of `table` are the parents in order, then the variable."""

    kind = "chance"
    random = discrete = tabular = True

    def __init__(
        self,
        name: str,
        states: Iterable[str],
        parents: Iterable[str] = (),
        table: ArrayLike | None = None,
        *,
        hidden: bool = False,
        label: str = "",
        description: str = "",
        recipe: Recipe | None = None,
    ) -> None:
        self._describe(name, states, parents, label, description)
        rows = _numbers(name, table)
        if rows.ndim != len(self.parents) + 1 or rows.shape[-1] != len(self.states):
            raise InvalidNetwork(
                f"The table of {name} has shape {rows.shape}. It needs an axis for each of its "
                f"{len(self.parents)} parents, then one for its {len(self.states)} states."
            )
        vars(self).update(
            table=_frozen(_distributions(self, rows)), hidden=bool(hidden), recipe=recipe
        )

    @property
    def parameter_count(self) -> int:
        return self.table.size - self.table.size // len(self.states)  # Each row sums to one.


class Gaussian(Node):
    """A continuous chance node: intercept + weights · continuous parents + noise of sd `sd`.

    Each of the three has an axis for each discrete parent, in order, and the weights have a last
    one for the continuous parents. One that is the same on every line may be given just once.
    `table` holds them side by side: a line is the intercept, the weights, and then the sd.
    """

    kind = "continuous"
    random = continuous = True

    def __init__(
        self,
        name: str,
        parents: Iterable[str] = (),
        intercept: ArrayLike = 0.0,
        weights: ArrayLike = (),
        sd: ArrayLike = 1.0,
        *,
        hidden: bool = False,
        label: str = "",
        description: str = "",
    ) -> None:
        self._describe(name, (), parents, label, description)
        vars(self).update(table=_frozen(_lines(self, intercept, weights, sd)), hidden=bool(hidden))

    @classmethod
    def of_lines(cls, name: str, parents: Iterable[str], table: Array, **described: Any) -> Self:
        """The node whose `table` this is."""
        return cls(name, parents, table[..., 0], table[..., 1:-1], table[..., -1], **described)

    @property
    def intercept(self) -> Array:
        return self.table[..., 0][()]

    @property
    def weights(self) -> Array:
        return self.table[..., 1:-1]

    @property
    def sd(self) -> Array:
        return self.table[..., -1][()]

    @property
    def parameter_count(self) -> int:
        return self.table.size

    def index(self, state: str) -> int:
        raise InvalidQuery(f"{self.name} is continuous, so it takes a number, not {state!r}.")

    def __repr__(self) -> str:
        return f"<Gaussian {self.name} | {list(self.parents)}>"


class Decision(Node):
    """A choice among `actions`, made knowing the parents. Its `table` is empty."""

    kind = "decision"
    chosen = discrete = True

    def __init__(
        self,
        name: str,
        actions: Iterable[str],
        parents: Iterable[str] = (),
        *,
        label: str = "",
        description: str = "",
    ) -> None:
        self._describe(name, actions, parents, label, description)
        vars(self).update(table=_frozen(np.empty(0)))

    @property
    def actions(self) -> tuple[str, ...]:
        return self.states

    def replace(self, **changes: Any) -> Self:
        if "states" in changes:
            changes["actions"] = changes.pop("states")
        return super().replace(**changes)


class Utility(Node):
    """What each outcome is worth. It has no states, and `table` has one axis a parent."""

    kind = "utility"
    payoff = tabular = True

    def __init__(
        self,
        name: str,
        parents: Iterable[str] = (),
        table: ArrayLike | None = None,
        *,
        label: str = "",
        description: str = "",
    ) -> None:
        self._describe(name, (), parents, label, description)
        vars(self).update(table=_frozen(_numbers(name, table)))


def _numbers(name: str, table: ArrayLike | None) -> Array:
    """A private copy of `table`, all finite."""
    if table is None:
        raise InvalidNetwork(f"{name} needs a table.")
    if isinstance(table, np.ndarray):
        check_table_shape(name, table.shape)
    try:
        numbers = np.array(table, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InvalidNetwork(
            f"The table of {name} must hold only numbers, in rows of equal length."
        ) from None
    check_table_shape(name, numbers.shape)
    if np.count_nonzero(np.isfinite(numbers)) < numbers.size:
        raise InvalidNetwork(f"The table of {name} holds a value that is not a finite number.")
    return numbers


def _lines(node: Node, intercept: ArrayLike, weights: ArrayLike, sd: ArrayLike) -> Array:
    name = node.name
    try:
        start, slopes, noise = (np.asarray(n, dtype=np.float64) for n in (intercept, weights, sd))
    except (TypeError, ValueError, OverflowError):
        raise InvalidNetwork(
            f"The intercept, weights and sd of {name} must be numbers, in rows of equal length."
        ) from None
    slopes = np.atleast_1d(slopes)
    shapes = {start.shape, slopes.shape[:-1], noise.shape} - {()}
    if len(shapes) > 1:
        raise InvalidNetwork(
            f"The intercept, weights and sd of {name} have the shapes {start.shape}, "
            f"{slopes.shape} and {noise.shape}. Each needs the same axis for each discrete parent."
        )
    lines, count = next(iter(shapes), ()), slopes.shape[-1]
    if len(lines) + count != len(node.parents):
        raise InvalidNetwork(
            f"{name} needs a weight for each continuous parent and an axis for each discrete one. "
            f"Parents: {len(node.parents)}; weights: {count}; axes: {len(lines)}."
        )
    check_table_shape(name, (*lines, count + 2))
    table = np.empty((*lines, count + 2))
    table[..., 0], table[..., 1:-1], table[..., -1] = start, slopes, noise
    if not (np.abs(table) <= LARGEST).all():
        raise InvalidNetwork(f"The numbers of {name} must be finite, and at most {LARGEST:g}.")
    if (noise < 0).any():
        raise InvalidNetwork(f"The sd of {name} is {noise.min():g}, and cannot be negative.")
    return table


def as_number(node: Node, value: object) -> float:
    """A finding or an intervention on a continuous node, or InvalidQuery."""
    if type(value) is float and abs(value) <= LARGEST:
        return value
    if isinstance(value, np.ndarray):
        value = value[()]
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InvalidQuery(f"{node.name} is continuous, so it takes a number, not {value!r}.")
    with suppress(OverflowError):
        if abs(number := float(value)) <= LARGEST:
            return number
    raise InvalidQuery(f"The value of {node.name} must be finite, and at most {LARGEST:g}.")


def _distributions(node: Node, rows: Array) -> Array:
    """`rows`, each summing to one. Rows that already do are left bit for bit."""
    if rows.size == 0:
        return rows
    sums = np.add.reduce(rows, axis=-1, keepdims=True)
    error = np.abs(sums - 1.0)
    # On the small tables that most are, argmax costs a fifth of what max does.
    worst = error.item(error.argmax())
    if worst > ROW_TOLERANCE or rows.item(rows.argmin()) < 0:
        flat = rows.reshape(-1, rows.shape[-1])
        row = int(np.argmax((error.ravel() > ROW_TOLERANCE) | (flat.min(axis=1) < 0)))
        where = f"Row {row + 1} of the table" if node.parents else "The table"
        problem = (
            f"holds the negative number {flat[row].min():g}"
            if flat[row].min() < 0
            else f"sums to {flat[row].sum():.9g}, not 1"
        )
        raise InvalidNetwork(f"{where} of {node.name} {problem}.")
    return np.where(error > 1e-13, rows / sums, rows) if worst > 1e-13 else rows


def _frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
