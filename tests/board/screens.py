"""What the Sampling and Elimination pages work out for a scene, without drawing it."""

import html
import re

from board.pages.elimination import question as elimination
from board.pages.elimination import steps
from board.pages.elimination.stages import stage_of
from board.pages.sampling import panel, watch
from board.pages.sampling.question import Estimand
from board.pages.sampling.runs import current_runs
from board.pages.sampling.settings import SamplingSettings
from board.workspace import Situation, Workspace


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def sampled(scene):
    """The question and the finished runs of the scene's tool."""
    situation, settings = Situation(scene), SamplingSettings.of(scene)
    store = current_runs(Workspace(scene), situation)
    methods = panel.TOOLS[settings.tool or "Compare"].methods(settings)
    runs = [store.of(situation, method) for method in methods]
    for run in runs:
        while not run.done:
            run.step()
    return Estimand(situation, situation.network[situation.target]), runs


def watched(scene):
    """The reel of Watch, and its events up to the one in view."""
    situation = Situation(scene)
    reel = watch.current_reel(Workspace(scene), situation)
    return reel, watch.so_far(reel, situation)


def posed(scene):
    return elimination.Estimand.of(Workspace(scene), Situation(scene))


def stage(scene):
    question = posed(scene)
    return steps.described(Situation(scene), question, stage_of(scene, question))
