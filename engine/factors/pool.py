"""The factors that an elimination has not used yet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

Scope = tuple[str, ...]


class Scoped(Protocol):
    """A factor, or what stands for one in a plan."""

    @property
    def scope(self) -> Scope: ...


F = TypeVar("F", bound=Scoped)


class Pool(Generic[F]):
    """Like a list of factors, but it finds those that mention a variable without a search.

    >>> from engine import Factor
    >>> pool = Pool([Factor("A", [1, 2]), Factor("B", [3, 4]), Factor("CA", [[5, 6]])])
    >>> [factor.scope for factor in pool.take("A")], [factor.scope for factor in pool]
    ([('A',), ('C', 'A')], [('B',)])
    """

    def __init__(self, factors: Iterable[F] = ()) -> None:
        self.added = 0
        """How many it has been given, which is also the number of the next."""
        self._left: dict[int, F] = {}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for factor in factors:
            self.add(factor)

    def add(self, factor: F) -> None:
        self._left[self.added] = factor
        for name in factor.scope:
            self._holders[name].append(self.added)
        self.added += 1

    def take(self, variable: str) -> list[F]:
        """Remove the factors that mention `variable`, and return them, oldest first."""
        left = self._left
        return [left.pop(number) for number in self._holders.pop(variable, ()) if number in left]

    def mentioning(self, variables: Iterable[str]) -> list[F]:
        numbers = {number for name in variables for number in self._holders[name]}
        return [self._left[number] for number in sorted(numbers) if number in self._left]

    def __iter__(self) -> Iterator[F]:
        return iter(self._left.values())
