"""The lessons on independence and structure, each step against its screen."""

import numpy as np
import pytest

from board.pages.independence.numbers import Numbers
from board.pages.lessons.shelf import catalogue
from board.shared.separation.question import SeparationQuery
from board.shared.separation.settings import IndependenceSettings
from board.view import op
from board.workspace import Workspace, apply
from tests.board.captions import read
from tests.board.support import finished, said
from tests.board.test_independence_tools import subject_of
from tests.support import enumerate_posterior

LESSONS = {2: "chain-fork-collider", 3: "no-guarantee", 4: "reading-a-graph", 5: "i-maps"}


def step(number):
    lesson, place = map(int, number.split("."))
    found = catalogue()[LESSONS[lesson]].steps[place - 1]
    return found.scene, read(f"{found.caption} {found.answer}", found.scene)


def panel(scene):
    assert scene.page in ("independence", "structure")
    return said(Workspace(scene))


@pytest.mark.parametrize(
    ("number", "claim", "shown"),
    [
        ("2.3", "divide by P(B)", "B makes a chain. A and C are independent given B"),
        ("2.5", "common cause and the link is gone", "B makes a fork. A and C are independent"),
        ("2.6", "A and B are independent", "A and B are independent when nothing is observed"),
        ("2.7", "15.2%, far less than the product 66.4% × 41.3%", "1 1 0.152000 0.274453"),
        ("2.8", "opens a collider", "C is a collider and is observed, so the trail is open"),
        ("3.1", "guarantees that A and B are independent", "are d-separated, so"),
        ("3.3", "P(A=1, B=1 | C=1) is 100.0%", "only for these values of Z: Profit (C) = 1."),
        ("3.4", "75.0%, more than the product 83.3% × 83.3%", "1 1 0.750000 0.694444"),
        ("3.5", "there is a gap", "given Profit (C): dependent"),
        ("3.7", "6.8%, less than the product 37.9% × 37.9%", "1 1 0.068182 0.143480"),
        ("3.8", "An active trail guarantees nothing", "so they may be dependent"),
        ("4.2", "local independence for Grade", "(Grade ⊥ SAT | Intelligence, Difficulty)"),
        ("4.4", "Intelligence belongs to it", "blanket of Difficulty is Grade and Intelligence"),
        ("4.5", "Yes. The only trail has a collider", "neither it nor a descendant is observed"),
        (
            "4.6",
            "No. Letter is a descendant",
            "descendant Letter is observed, so the trail is open",
        ),
        ("4.7", "the fork is now blocked", "Intelligence is a fork and is observed, so"),
        ("4.8", "Bayes-ball", "Difficulty and SAT are d-connected given Letter"),
        ("5.1", "even a perfect map", "A perfect map."),
        ("5.2", "that edge can go", "the edge JohnCalls → MaryCalls can go"),
        ("5.3", "4 edges and 10 parameters", "This order needs 4 edges and 10 parameters"),
        ("5.4", "6 edges and 13 parameters", "This order needs 6 edges and 13 parameters"),
        ("5.5", "10 edges and 31 parameters", "This order needs 10 edges and 31 parameters"),
        ("5.6", "3: the chain, its reverse and the fork", "The class holds 3 graphs"),
        ("5.7", "stands apart", "Only your graph has the unshielded collider A → B ← C"),
        ("5.8", "No. Every pair is independent", "There is no perfect map"),
    ],
)
def test_the_panel_shows_what_the_caption_claims(number, claim, shown):
    scene, caption = step(number)
    assert claim in caption
    assert shown in panel(scene)


@pytest.mark.parametrize(
    ("number", "claim", "clicked"),
    [
        ("2.1", "from {before} to {now}", {}),
        ("2.2", "stays at {before}", {}),
        ("2.2", "stays at {now}", {}),
        ("2.4", "from {before} to {now}", {}),
        ("3.2", "{now}, against {before}", {}),
        ("3.6", "rises from {before} to {now}", {}),
        ("4.3", "from {before} to {now}", {}),
        ("4.3", "lift it to {now}", {"SAT": "s1"}),
    ],
)
def test_the_cards_show_what_the_caption_claims(number, claim, clicked):
    scene, caption = step(number)
    findings = [*scene.evidence.items(), *clicked.items()]
    before, now = (
        f"{enumerate_posterior(scene.network, [scene.target], dict(known))[1]:.1%}"
        for known in (findings[:-1], findings)
    )
    assert scene.page == "evidence"
    assert claim.format(before=before, now=now) in caption


def test_the_slider_closes_the_gap_only_at_its_ends():
    workspace = Workspace(step("3.5")[0])
    closed = []
    for epsilon in np.arange(51) / 100:
        apply(workspace, op("noise", epsilon=float(epsilon)))
        if Numbers.of(SeparationQuery.of(workspace.situation)).check.agrees[1]:
            closed.append(epsilon)
    assert closed == [0, 0.5]


def test_the_student_needs_fifteen_numbers():
    assert "takes 15 numbers where a full table would take 47" in step("4.1")[1]


def test_the_order_from_the_calls_links_the_calls_and_the_causes():
    graph = subject_of(step("5.4")[0]).imap
    assert graph.has_edge("MaryCalls", "JohnCalls") and graph.has_edge("Burglary", "Earthquake")


def test_the_lessons_ball_starts_again_when_the_question_changes():
    scene = step("4.8")[0]
    assert "First mark" in panel(scene.with_settings(IndependenceSettings.of(scene).replace(z=())))


def test_the_question_about_the_class_shows_no_other_member():
    first, second = finished(Workspace(step("5.6")[0])).view.drawings
    assert first.graph == second.graph


@pytest.mark.parametrize("visits", [0, 99])
def test_the_balls_legend_has_the_colour_of_marked_nodes_only_while_one_shows_it(visits):
    scene = step("4.8")[0]
    scene = scene.with_settings(IndependenceSettings.of(scene).replace(step=visits))
    [drawing] = finished(Workspace(scene)).view.drawings
    shown = any(mark.tone == "marked" for mark in drawing.nodes.values())
    assert ("marked" in dict(drawing.legend)) == shown == (visits == 0)
