"""What every kind of question shares."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Literal, NamedTuple

from ..errors import InvalidQuery
from ..model.graph import Graph
from ..model.network import Network

Kind = Literal[
    "separation", "separator", "blanket", "belief", "elimination", "weight", "equivalence"
]
Level = Literal[1, 2, 3]
Answer = str | tuple[str, ...]
"""A word or a typed number, or a set of nodes."""

LENIENT = 0
"""The level below the first, for a network that has too few questions to be choosy."""


class NoQuestion(InvalidQuery):
    """The network allows no fair question of the kind that was asked for."""


class Candidate(NamedTuple):
    """A question that may be asked."""

    question: "Question"
    trait: str = ""
    """What is balanced: the answer, or the shortcut that would give it."""
    look: Hashable = None
    """What can be seen without reasoning. Each trait is as likely whatever this is."""


@dataclass(frozen=True)
class Question(ABC):
    KIND: ClassVar[Kind]
    MIX: ClassVar[tuple[str, ...]] = ("",)
    """The traits of its drafts, each as often as it should come up."""
    FEWEST_TRAITS: ClassVar[int] = 1
    """With fewer traits than this on offer, one guess would always be right."""

    network: Network

    @classmethod
    def network_on(cls, graph: Graph, rng: Random) -> Network:
        """A generated graph, with the tables that this kind needs."""
        return Network.uniform(graph)

    @classmethod
    @abstractmethod
    def draft(cls, net: Network, rng: Random, level: int) -> Candidate | None:
        """One random try at a question on a network of at least two variables."""

    @property
    @abstractmethod
    def solution(self) -> Answer:
        """A right answer."""

    @property
    @abstractmethod
    def gist(self) -> Hashable:
        """What tells it from others of its kind on the same graph. Mere rewordings share it."""

    def is_right(self, answer: Answer) -> bool:
        if isinstance(answer, str) or isinstance(self.solution, str):
            return answer == self.solution
        return set(answer) == set(self.solution)


def in_order(net: Network, names: Iterable[str]) -> tuple[str, ...]:
    """`names` in the network's order, which is the same in every process."""
    return tuple(filter(set(names).__contains__, net))


def observable(net: Network, besides: Iterable[str] = ()) -> tuple[str, ...]:
    return in_order(net, set(net.graph.observed).difference(besides))


def some(rng: Random, names: tuple[str, ...], counts: tuple[int, ...]) -> tuple[str, ...]:
    """As many of `names` as a random one of `counts` says, or all if they are fewer."""
    chosen = rng.sample(names, min(rng.choice(counts), len(names)))
    return tuple(name for name in names if name in chosen)
