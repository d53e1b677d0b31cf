"""A slow network is tuned between messages, and its answers stay the same."""

import numpy as np
import pytest

from board.view import op
from board.workspace import jobs
from engine import Scene
from engine.inference.exact import tuning
from tests.support import enumerate_posterior, random_graph, random_network

from .test_session import Browser


def clicked(times=1):
    """On a network that is too large for its joint table."""
    rng = np.random.default_rng(3)
    net, browser = random_network(rng, random_graph(rng, 13, 0.25), 2), Browser("burglary")
    browser.session.workspace.open(Scene(net))
    browser.send()
    for node in list(net.values())[:times]:
        browser.send(op("observe", node=node.name, state=node.states[0]))
    return browser


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(tuning, "NOTICEABLE", 0)
    monkeypatch.setattr(jobs, "HURRIED_SECONDS", 0)


def test_a_quick_network_is_left_alone():
    assert not clicked().session.can_use_time


@pytest.mark.usefixtures("slow")
def test_tuning_begins_with_the_second_query_and_changes_no_belief():
    assert not clicked(0).session.can_use_time
    browser = clicked()
    net = browser.scene.network
    *_, seen, asked = net.values()
    browser.session.use_spare_time()
    browser.send(op("observe", node=seen.name, state=seen.states[1]))
    while browser.session.can_use_time:
        browser.session.use_spare_time()
    assert tuning.history_of(net).tuned
    browser.send(op("observe", node=seen.name, state=seen.states[0]))
    expected = enumerate_posterior(net, [asked.name], browser.scene.evidence)
    assert browser.last["panes"][0]["bars"][asked.name][0] == pytest.approx(expected)
    assert not browser.session.can_use_time


@pytest.mark.usefixtures("slow")
def test_it_gives_way_to_long_work_and_ends_with_its_network_or_its_visitor():
    browser = clicked()
    with jobs._turn:
        for _ in range(100):
            browser.session.use_spare_time()
    assert browser.session.can_use_time
    browser.send(op("example", name="asia"))
    assert not browser.session.can_use_time
    (session := clicked().session).leave()
    assert not session.can_use_time
