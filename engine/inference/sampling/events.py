"""What can happen while one sample is drawn. States are positions in a variable's list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

World = Mapping[str, int]


@dataclass(frozen=True)
class Started:
    """The states that are fixed, or for a chain those of its previous sample."""

    states: World
    continues: bool = False
    """Whether the sample depends on the previous one, as in a Markov chain."""


@dataclass(frozen=True)
class Drawn:
    """A variable is drawn from the row of a table that `given` selects."""

    variable: str
    state: int
    given: World
    distribution: tuple[float, ...]
    log_correction: float | None = None
    """If the table was a proposal's: ln P - ln Q, which is added to the log weight."""


@dataclass(frozen=True)
class Checked:
    """A drawn state is held against its finding."""

    variable: str
    chance: float
    """Of passing: 0 or 1, unless the finding is soft."""
    passed: bool


@dataclass(frozen=True)
class Weighed:
    """A finding multiplies the weight. `given` is its parents, or itself if it is soft."""

    variable: str
    given: World
    log_factor: float
    state: int | None
    """The observed state, unless the finding is soft."""


@dataclass(frozen=True)
class Resampled:
    """A Gibbs step. `distribution` is given `blanket`, `earlier` and the block's soft findings."""

    variable: str
    state: int
    distribution: tuple[float, ...]
    block: tuple[str, ...]
    blanket: World
    """The block's Markov blanket, among the variables that the chain moves and the findings."""

    @property
    def earlier(self) -> tuple[str, ...]:
        """The members of the block that are already redrawn. The later ones are summed out."""
        return self.block[: self.block.index(self.variable)]


@dataclass(frozen=True)
class Proposed:
    """A Metropolis–Hastings step."""

    changes: World
    chance: float
    accepted: bool
    blanket: World | None
    """Of the one variable that would change; None if a whole new sample was proposed."""


Event = Started | Drawn | Checked | Weighed | Resampled | Proposed


def world_after(events: Iterable[Event]) -> World:
    """The state of every variable that has one after `events`."""
    world: dict[str, int] = {}
    for event in events:
        match event:
            case Started(states) | Proposed(states, accepted=True):
                world |= states
            case Drawn(variable, state) | Resampled(variable, state):
                world[variable] = state
    return world


def log_factors(events: Iterable[Event]) -> list[float]:
    """The logs of the numbers whose product is the sample's weight."""
    found = []
    for event in events:
        match event:
            case Weighed(log_factor=value) | Drawn(log_correction=float(value)):
                found.append(value)
    return found


def rejected(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Checked) and not event.passed for event in events)
