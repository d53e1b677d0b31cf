"""Long work, done a slice at a time.

None goes on between a visitor's messages. So Stop is immediate, a visitor who leaves costs no more
time, and no host needs a thread. All visitors' jobs share one budget of memory.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from board.view import Unfinished
from engine import EngineError
from engine.limits import MAX_QUERY_BYTES
from engine.work import Progress, Work

T = TypeVar("T")

SLICE_SECONDS = 0.12
"""Work that takes no longer than this appears whole, with no progress bar."""
HURRIED_SECONDS = 0.01
"""What work that shows a progress bar already gets of an answer that the user is waiting for."""
TRIAL_SHARE = 0.25
"""Of a slice. New work that by then is on course to fill two slices shows its progress at once."""
BUDGET_BYTES = MAX_QUERY_BYTES
IDLE_SECONDS = 3.0
"""A job that nobody has asked for in this time gives up its memory to one that is wanted."""
FORGOTTEN_SECONDS = 30.0
"""After this long it gives its memory up in any case."""
_STOPS_REMEMBERED = 16

_holders: WeakSet["Job[Any]"] = WeakSet()
_budget_lock = Lock()
_turn = Lock()


class Job(Generic[T]):
    def __init__(self, label: str, start: Callable[[], Work[T]]) -> None:
        self.label, self._start = label, start
        self.progress = Progress(0)
        self.waiting = False
        """Whether others hold the memory that it needs."""
        self._work: Work[T] | None = None
        self._held = 0
        self._idle_since: float | None = None

    def advance(self, enough: Callable[[], bool] | None) -> T:
        """The result, or Unfinished once it has had `enough` time."""
        with _budget_lock:
            self._idle_since = None
        try:
            work = self._work = self._work or self._start()
            # Work that is to be finished at once cannot wait for memory.
            while enough is None or self._granted(self.progress.memory):
                self.progress = next(work)
                if enough and enough():
                    break
        except StopIteration as end:
            self.close()
            result: T = end.value
            return result
        except BaseException:
            self.close()
            raise
        self._idle_since = monotonic()
        raise Unfinished

    def advance_briefly(self) -> T:
        """For work that nobody waits for. It gives way to other visitors' long work."""
        if not _turn.acquire(blocking=False):
            raise Unfinished
        deadline = monotonic() + HURRIED_SECONDS
        try:
            return self.advance(lambda: monotonic() >= deadline)
        finally:
            _turn.release()

    def close(self) -> None:
        """Free its memory. If it is wanted again, it starts from the beginning."""
        self._work, self._held, self.progress = None, 0, Progress(0)

    def _granted(self, memory: int) -> bool:
        self.waiting = False
        if memory > self._held:
            with _budget_lock:
                _close_idle(IDLE_SECONDS)
                taken = sum(job._held for job in _holders if job is not self)
                self.waiting = taken > 0 and taken + memory > BUDGET_BYTES
                # One that waits holds nothing, so that two can never wait for each other.
                if self.waiting and self._held:
                    self._work = None
                self._held = 0 if self.waiting else memory
                _holders.add(self)
        else:
            self._held = memory
        return not self.waiting


def _close_idle(seconds: float) -> None:
    """The caller holds the budget's lock."""
    for job in _holders:
        if job._idle_since is not None and monotonic() - job._idle_since > seconds:
            job.close()


class Jobs:
    """One visitor's jobs. Those that a view no longer asks for end."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._asked: dict[Hashable, Job[Any]] = {}
        self._stopped: list[Hashable] = []
        self._deadline = math.inf
        self._for_a_view = False
        self._stopped_labels: set[str] = set()
        self.held_back: set[str] = set()
        """The labels of work that was stopped before a reload, and so starts out stopped."""
        self.away = False
        """Whether the visitor has gone, so that no job may keep its memory."""
        self.hurried = False
        """Whether the next slice answers a gesture."""
        self.interrupted = False
        """Whether a message waits for the end of this slice. Another thread may set it."""

    def result(self, key: Hashable, label: str, start: Callable[[], Work[T]], done: float = 0) -> T:
        """What the work returns. Inside `slice`, it raises Unfinished when the time is up.

        `done` is the share that is finished already, of work that keeps its own results.
        """
        sliced = self._deadline != math.inf
        begun = key in self._jobs
        job: Job[T] = self._jobs.pop(key, Job(label, start))
        job.progress = job.progress._replace(done=max(job.progress.done, done))
        try:
            if sliced and (key in self._stopped or key in self._asked):
                raise Unfinished
            return job.advance(self._allowance(job, begun) if sliced else None)
        except Unfinished:
            self._jobs[key] = self._asked[key] = job
            if label in self.held_back:
                self.held_back.remove(label)
                self._stop(key)
            elif key not in self._stopped:
                self._stopped_labels.discard(label)
            raise

    def _allowance(self, job: Job[Any], begun: bool) -> Callable[[], bool]:
        """What tells that a job has had its part of this slice."""
        start = monotonic()

        def enough() -> bool:
            now = monotonic()
            if now >= self._deadline or self.interrupted:
                return True
            if begun:
                return self.hurried and now - start >= HURRIED_SECONDS
            trial = SLICE_SECONDS * max(TRIAL_SHARE, 2 * job.progress.done)
            return self._for_a_view and now - start > trial

        return enough

    def outcome(self, key: Hashable, label: str, start: Callable[[], Work[T]]) -> T | EngineError:
        """`result`, or the error that says why there is none. See `or_raise`.

        Keep either, or long work that ends in a refusal would start again for ever.
        """
        try:
            return self.result(key, label, start)
        except EngineError as error:
            return error.with_traceback(None)

    @contextmanager
    def slice(self, for_a_view: bool = False) -> Iterator[None]:
        """Give the work that is asked for inside this block a short time in all.

        A view gains nothing by waiting for work that will not end in that time.
        """
        # Work that has already proved long waits for other visitors', so their clicks stay quick.
        in_turn = bool(self.running) and _turn.acquire(timeout=SLICE_SECONDS)
        self._asked, self._for_a_view = {}, for_a_view
        self._deadline = monotonic() + SLICE_SECONDS
        try:
            yield
        finally:
            self._deadline, self._jobs = math.inf, dict(self._asked)
            self.hurried = False
            if in_turn:
                _turn.release()
            self._free_memory()

    def leave(self) -> None:
        """Another thread may call this, even during a slice."""
        self.away = True
        self._free_memory()

    def _free_memory(self) -> None:
        with _budget_lock:
            _close_idle(FORGOTTEN_SECONDS)
            for job in self.unfinished if self.away else ():
                if job._idle_since is not None:
                    job.close()

    @property
    def unfinished(self) -> list[Job[Any]]:
        return list(self._jobs.values())

    @property
    def running(self) -> list[Job[Any]]:
        return [job for key, job in self._jobs.items() if key not in self._stopped]

    @property
    def stopped_labels(self) -> list[str]:
        """What a reload is to hold back."""
        return sorted(self._stopped_labels | self.held_back)

    def stop(self) -> None:
        for key in self._jobs:
            self._stop(key)

    def _stop(self, key: Hashable) -> None:
        self._stopped = [*self._stopped, key][-_STOPS_REMEMBERED:]
        self._stopped_labels.add(self._jobs[key].label)

    def resume(self) -> None:
        self._stopped = [key for key in self._stopped if key not in self._jobs]


def or_raise(outcome: T | EngineError) -> T:
    """The result in an outcome of `Jobs.outcome`. An error in its place is raised afresh."""
    if isinstance(outcome, EngineError):
        raise outcome.with_traceback(None)
    return outcome
