"""Long work goes a slice at a time, stops, and shares one budget of memory."""

from contextlib import suppress
from itertools import count

import pytest

from board.view import Unfinished
from board.workspace import jobs
from board.workspace.jobs import Jobs
from engine.work import Progress

GB = 2**30


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only when work is done, so that a slice holds two steps of it."""
    now = [0.0]
    monkeypatch.setattr(jobs, "monotonic", lambda: now[0])
    monkeypatch.setattr(jobs, "_holders", type(jobs._holders)())
    return now


class Visitor:
    def __init__(self, clock, steps=6, memory=0):
        self.jobs, self.clock, self.steps, self.memory = Jobs(), clock, steps, memory
        self.done, self.closed = 0, 0

    def work(self):
        try:
            for step in range(self.steps):
                yield Progress(step / self.steps, self.memory)
                self.done += 1
                self.clock[0] += 0.6 * jobs.SLICE_SECONDS
            return "result"
        finally:
            self.closed += 1

    def look(self, key="question"):
        with self.jobs.slice():
            try:
                return key and self.jobs.result(key, "Working", self.work)
            except Unfinished:
                return None


def test_work_outside_a_slice_is_finished_at_once(clock):
    visitor = Visitor(clock)
    assert visitor.jobs.result("question", "Working", visitor.work) == "result"


def test_each_look_does_a_slice_and_none_is_done_twice(clock):
    visitor = Visitor(clock)
    assert [visitor.look() for _ in range(3)] == [None, None, "result"]
    assert (visitor.done, visitor.jobs.unfinished) == (6, [])


@pytest.mark.parametrize(("steps", "done"), [(8, [8]), (100, [3, 13]), (15, [10, 15])])
def test_a_view_waits_only_for_work_that_may_end_in_its_slice(clock, monkeypatch, steps, done):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 10)

    def work():
        for step in range(steps):
            clock[0] += 1
            yield Progress((step + 1) / steps)

    visitor = Jobs()
    for expected in done:
        with visitor.slice(for_a_view=True), suppress(Unfinished):
            visitor.result("question", "Working", work)
        assert clock[0] == expected


def test_a_message_that_waits_ends_the_slice(clock):
    visitor = Visitor(clock)
    visitor.look()
    visitor.jobs.interrupted = True
    visitor.look()
    assert visitor.done == 3


def test_stopped_work_stays_stopped_through_other_views_until_it_is_resumed(clock):
    visitor = Visitor(clock)
    visitor.look()
    visitor.jobs.stop()
    for key in ("question", None, "question"):
        assert visitor.look(key) is None
    assert (visitor.done, visitor.jobs.running) == (2, [])
    visitor.jobs.resume()
    assert any(visitor.look() for _ in range(4))


def test_another_question_runs_though_the_last_was_stopped(clock):
    visitor = Visitor(clock)
    visitor.look()
    visitor.jobs.stop()
    assert [visitor.look("another") for _ in range(3)][-1] == "result"


def test_work_that_is_no_longer_on_show_ends(clock):
    visitor = Visitor(clock)
    visitor.look()
    visitor.look(None)
    assert (visitor.closed, visitor.jobs.unfinished) == (1, [])


def test_work_that_was_stopped_before_a_reload_is_stopped_after_it(clock):
    before, visitor = Visitor(clock), Visitor(clock)
    before.look()
    before.jobs.stop()
    before.look(None)
    visitor.jobs.held_back = set(before.jobs.stopped_labels)
    visitor.look(None)
    visitor.look()
    assert (len(visitor.jobs.unfinished), visitor.jobs.running) == (1, [])


def test_a_visitor_waits_for_memory_that_another_holds(clock):
    first, second = (Visitor(clock, memory=int(1.5 * GB)) for _ in range(2))
    first.look()
    assert (second.look(), second.done, second.jobs.running[0].waiting) == (None, 0, True)
    while not first.look():
        pass
    assert any(second.look() for _ in range(4))


def test_a_visitor_who_has_left_gives_up_the_memory(clock):
    gone, staying = (Visitor(clock, memory=int(1.5 * GB)) for _ in range(2))
    gone.look()
    clock[0] += 2 * jobs.IDLE_SECONDS
    assert any(staying.look() for _ in range(4))
    assert (gone.done, gone.closed) == (2, 1)


def test_two_whose_needs_grow_do_not_wait_for_each_other(clock):
    class Growing(Visitor):
        def work(self):
            for memory in (GB, GB, GB, 2 * GB, 2 * GB):
                yield Progress(0, memory)
                self.clock[0] += jobs.SLICE_SECONDS
            return "result"

    waiting = [Growing(clock), Growing(clock)]
    for turn in count():
        waiting = [visitor for visitor in waiting if not visitor.look()]
        assert turn < 20
        if not waiting:
            break


def test_work_that_fails_holds_no_memory(clock):
    def failing():
        yield Progress(0, 2 * GB)
        raise ValueError

    careless, other = Jobs(), Visitor(clock, memory=GB)
    with pytest.raises(ValueError) as kept, careless.slice():
        careless.result("question", "Working", failing)
    assert kept.value and any(other.look() for _ in range(4))


def test_memory_is_freed_when_the_tab_goes_or_has_long_been_silent(clock):
    gone, silent, other = (Visitor(clock, memory=GB // 2) for _ in range(3))
    gone.look()
    silent.look()
    gone.jobs.leave()
    assert (gone.closed, silent.closed) == (1, 0)
    clock[0] += 2 * jobs.FORGOTTEN_SECONDS
    other.look(None)
    assert silent.closed == 1


def test_a_gesture_waits_a_whole_slice_only_for_work_that_is_new(clock):
    visitor = Visitor(clock, steps=20)
    steps = []
    for gesture in True, True, False:
        visitor.jobs.hurried |= gesture
        before = visitor.done
        visitor.look()
        steps.append(visitor.done - before)
    assert steps == [2, 1, 2]
