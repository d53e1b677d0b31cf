"""The values behind what the Sampling page shows of a scene."""

from board.pages.sampling import watch
from board.pages.sampling.question import Estimand
from board.workspace import Workspace

from .support import Html, finished


def plain(markup):
    return Html([markup]).text


def sampled(scene):
    """The question and the finished runs of the scene's tool."""
    workspace = Workspace(scene.replace(page="sampling"))
    finished(workspace)
    situation = workspace.situation
    return Estimand(situation, situation.network[situation.target]), shown_runs(workspace)


def shown_runs(workspace):
    _, runs = workspace.scratch["sampling"]
    return runs.shown


def watched(scene):
    """The reel of Watch, and its events up to the one in view."""
    workspace = Workspace(scene)
    reel = watch.current_reel(workspace, workspace.situation)
    return reel, watch.so_far(reel, workspace.situation)
