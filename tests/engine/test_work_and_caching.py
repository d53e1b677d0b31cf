from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Barrier

import pytest

from engine.caching import Recent, cached_property
from engine.work import Progress, finish, part


def job(log):
    try:
        yield Progress(0, 5)
        yield Progress(0.25, 70)
        yield Progress(1)
        return "result"
    finally:
        log.append("freed")


def test_a_part_is_rescaled_and_keeps_its_memory_and_result():
    assert list(part(job([]), 0.5, 0.75)) == [(0.5, 5), (0.5625, 70), (0.75, 0)]
    assert finish(part(job([]), 0.5, 0.75)) == "result"


def test_rounding_never_takes_a_part_past_its_end():
    assert 0.3 + (0.9 - 0.3) > 0.9
    assert list(part(job([]), 0.3, 0.9))[-1].done == 0.9


def test_closing_a_part_closes_its_work():
    log = []
    inner = job(log)
    outer = part(inner, 0, 0.5)
    next(outer)
    outer.close()
    assert log == ["freed"]


def test_a_cached_property_is_computed_once_on_a_frozen_class():
    calls = []

    @dataclass(frozen=True)
    class Square:
        side: int

        @cached_property
        def area(self):
            """In square units."""
            calls.append(self.side)
            return self.side**2

    square = Square(3)
    assert (square.area, square.area, Square(4).area, calls) == (9, 9, 16, [3, 4])
    assert square == Square(3)
    assert Square.area.__doc__ == "In square units."


def test_threads_compute_side_by_side_and_get_the_same_value():
    both = Barrier(2, timeout=30)  # Under a lock, the second thread would never arrive.

    def compute():
        both.wait()
        return object()

    class Holder:
        @cached_property
        def value(self):
            return compute()

    holder, recent = Holder(), Recent(2)
    with ThreadPoolExecutor(2) as pool:
        for ask in lambda _: holder.value, lambda _: recent.remember("key", compute):
            one, other = pool.map(ask, range(2))
            assert one is other


def test_the_value_used_longest_ago_goes_first():
    recent = Recent(2)
    recent.keep("a", 1)
    recent.keep("b", 2)
    assert recent.get("a") == 1
    recent.keep("c", 3)
    assert [recent.get(key) for key in "abc"] == [1, None, 3]


def test_sizes_bound_the_values_but_the_latest_stays():
    recent = Recent(9, room=10)
    for key, size in ("a", 4), ("b", 4), ("b", 4), ("c", 4):
        recent.keep(key, key, size)
    assert [key in recent for key in "abc"] == [False, True, True]
    recent.keep("huge", "huge", 99)
    assert (len(recent), recent.get("huge")) == (1, "huge")


def test_none_is_remembered_and_an_error_is_not():
    recent = Recent(2)
    with pytest.raises(ZeroDivisionError):
        recent.remember("key", lambda: 1 / 0)
    assert recent.remember("key", lambda: None) is None
    assert recent.remember("key", lambda: 1) is None
