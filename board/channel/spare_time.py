"""Tuning a slow network between a visitor's messages, so that no click has to wait for it."""

import logging

from board.view import Unfinished
from board.workspace import Workspace
from board.workspace.jobs import Job
from engine.inference.exact.tuning import history_of, tune_work


class SpareTime:
    def __init__(self) -> None:
        self.job: Job[object] | None = None
        self._subject: object = None
        """The history of the network that the job is for."""

    def plan(self, workspace: Workspace) -> None:
        """Call this after each answer. Work that the visitor waits for comes first."""
        network = workspace.scene.network
        history = history_of(network)
        if workspace.jobs.running or not history.noticeably_slow:
            self.job = None
        elif not self.job or self._subject is not history:
            cost_to_beat = history.cost_to_beat(network)
            self.job = Job("Tuning", lambda: tune_work(network, cost_to_beat))
        self._subject = history if self.job else None

    def use(self) -> None:
        """Work that fails, or would have to wait for memory, is left until it is due."""
        job, self.job = self.job, None
        if job is None:
            return
        try:
            job.advance_briefly()
        except Unfinished:
            self.job = None if job.waiting else job
        except Exception:
            logging.getLogger("bayesboard").exception("A network was not tuned")
