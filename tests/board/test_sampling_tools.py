"""The Sampling page's tools on scenes that leave them little to show."""

import pytest

from board.pages.sampling import narration, panel, watch
from board.pages.sampling.question import Estimand
from board.pages.sampling.settings import SamplingSettings
from board.view import op
from board.workspace import Situation, Workspace, apply
from engine import Network, Scene
from engine.inference.sampling import METHODS
from tests.support import binary, example

RARE = Network([binary("A", 0.5), binary("B", [1e-9, 2e-9], "A")])


def opened(net, evidence, **settings):
    return Workspace(Scene(net, evidence=evidence, sampling=SamplingSettings(**settings)))


@pytest.mark.parametrize("tool", panel.TOOLS.values(), ids=panel.TOOLS)
@pytest.mark.parametrize(
    ("evidence", "settings"),
    [
        ({}, {"methods": ()}),
        ({"B": "1"}, {"methods": ("prior",), "samples": 100}),
        ({"A": "1", "B": "0"}, {"methods": METHODS, "samples": 1, "state": "gone"}),
    ],
)
def test_every_tool_ends_with_its_caption(tool, evidence, settings):
    workspace = opened(RARE, evidence, **settings)
    situation = Situation(workspace.scene)
    caption = tool.show(Estimand(situation, RARE["A"]), panel.started(workspace, situation, tool))
    assert "bb-text" in caption


@pytest.mark.parametrize("method", METHODS)
def test_stepping_forward_and_back_shows_the_same_events(method):
    workspace = opened(example("asia"), {"dysp": "yes", "smoke": (0.2, 0.9)}, method=method)

    def step(steps):
        apply(workspace, op("watch", steps=steps))
        situation = Situation(workspace.scene)
        reel = watch.current_reel(workspace, situation)
        past, net = watch.so_far(reel, situation), situation.network
        words = narration.sentence(situation, past, method) + narration.table(net, past[-1])
        return words, watch.drawing(situation, reel).nodes

    forward = [step(1) for _ in range(25)]
    assert SamplingSettings.of(workspace.scene).sample > 0
    assert [step(-1) for _ in range(24)] == forward[-2::-1]
