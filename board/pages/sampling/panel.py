"""The panel: a tool's buttons, then its charts, which fill in while its samplers run."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

import streamlit as st

from board.view import markup, numerals, op, text
from board.workspace import Situation, Workspace
from engine.inference.sampling import Method

from . import chains, compare, controls, converge, cost, weights
from .question import Estimand
from .runs import Run, advance, advance_in_turn, current_runs
from .settings import SamplingSettings

FIRST_SECONDS = 0.2
"""A run that takes no longer than this appears whole, with no progress bar."""
TICK_SECONDS = 0.3
SECONDS_A_TICK = 0.15


class Tool(NamedTuple):
    show: Callable[[Estimand, Sequence[Run]], str]
    """Draws the charts, and returns the last caption, which gives way to the progress bar."""
    offered: Sequence[Method] = ()
    """If any, the tool shows one of these, and by default the first."""
    follows_a_state: bool = True

    def methods(self, settings: SamplingSettings) -> list[Method]:
        if self.offered:
            return [controls.single(settings, self.offered)]
        return controls.compared(settings)


TOOLS = {
    "Compare": Tool(compare.show),
    "Converge": Tool(converge.show),
    "Cost": Tool(cost.show, follows_a_state=False),
    "Weights": Tool(weights.show, controls.WEIGHTED, follows_a_state=False),
    "Chains": Tool(chains.show, controls.CHAINS),
}


def started(workspace: Workspace, situation: Situation, tool: Tool) -> list[Run]:
    """The tool's runs, after a first stretch of work."""
    store = current_runs(workspace, situation)
    runs = [
        store.of(situation, method) for method in tool.methods(SamplingSettings.of(situation.scene))
    ]
    if not store.stopped:
        advance(runs, FIRST_SECONDS)
    return runs


def show(workspace: Workspace, question: Estimand, tool: Tool) -> None:
    situation, settings = question.situation, SamplingSettings.of(question.situation.scene)
    runs, store = started(workspace, situation, tool), current_runs(workspace, situation)
    unfinished = not all(run.done for run in runs)
    running = unfinished and not store.stopped
    stop = markup.button("Stop" if running else "Continue", op("stop_sampling", stopped=running))
    if tool.offered:
        pick = controls.choice(settings, tool.offered, runs[0].method)
    else:
        pick = controls.toggles(settings)
    # The buttons stand outside the fragment, so that its ticks cannot swallow a click.
    st.html(
        pick
        + controls.counts(settings, stop if unfinished else "")
        + (question.heading() if tool.follows_a_state else "")
    )
    ticks = count()

    def results() -> None:
        if next(ticks):
            if running:
                advance_in_turn(runs, SECONDS_A_TICK)
            if not running or all(run.done for run in runs):
                st.rerun()  # Only a whole run cancels the browser's timer.
        caption = tool.show(question, runs)
        if unfinished:
            st.html(_progress(runs, settings.samples * len(runs)))
        elif caption and (not situation.set_aside or any(run.one_block for run in runs)):
            st.html(caption)

    st.fragment(results, run_every=TICK_SECONDS if running else None)()


def _progress(runs: Sequence[Run], samples: int) -> str:
    drawn = sum(run.drawn for run in runs)
    words = markup.aside(f"{numerals.count(drawn)} of {text.plural(samples, 'sample')}")
    return markup.row(words, f'<div style="flex:1">{markup.bar(drawn / samples)}</div>')
