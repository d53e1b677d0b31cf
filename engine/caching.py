"""Remembering results without making one thread wait for another's computation.

Two threads that miss at once both compute, and both get the result that was stored first.
"""

import math
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, Generic, Self, TypeVar, overload

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
V_co = TypeVar("V_co", covariant=True)


class cached_property(Generic[V_co]):
    """Like the one in functools, which on Python 3.11 holds one lock for all instances."""

    def __init__(self, compute: Callable[[Any], V_co]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> V_co: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | V_co:
        if instance is None:
            return self
        # The instance's own entry hides this descriptor from now on, and a frozen class allows it.
        value: V_co = vars(instance).setdefault(self._name, self._compute(instance))
        return value


class Recent(Generic[K, V]):
    """The `most` values used last, or fewer if their sizes add up to more than `room`.

    The latest is kept whatever its size. Threads may share one.

    >>> squares = Recent(2)
    >>> [squares.remember(n, lambda: n * n) for n in (2, 3, 2, 4)]
    [4, 9, 4, 16]
    >>> 2 in squares, 3 in squares
    (True, False)
    """

    def __init__(self, most: int, room: float = math.inf) -> None:
        self._most, self._room, self._used = most, room, 0
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()
        self._lock = Lock()

    def remember(self, key: K, compute: Callable[[], V]) -> V:
        """The value under `key`, from `compute()` if there is none. An error is not kept."""
        with self._lock:
            if key in self._entries:
                return self._use(key)
        return self.keep(key, compute())

    def keep(self, key: K, value: V, size: int = 0) -> V:
        """Store `value` unless `key` has one already, and return the one that is stored."""
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, size
                self._used += size
            stored = self._use(key)
            while len(self) > 1 and (len(self) > self._most or self._used > self._room):
                _, (_, freed) = self._entries.popitem(last=False)
                self._used -= freed
            return stored

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._use(key) if key in self._entries else None

    def _use(self, key: K) -> V:
        self._entries.move_to_end(key)
        value, _ = self._entries[key]
        return value

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __len__(self) -> int:
        return len(self._entries)
