"""Axes, and the plots that are drawn as HTML."""

import math
import re

import numpy as np
import pytest

from board.pages.learn.tables import curves
from board.pages.sampling.settings import SamplingSettings
from board.view import numerals
from board.view.axes import Axis, Scale
from board.view.plots import Bar, BarPlot, LinePlot, Series
from board.workspace.display import NumberSettings
from engine.learning.dirichlet import Beta
from tests.support import example_scene

from .support import Html, finished, opened, said


@pytest.mark.parametrize("most", [4, 6])
def test_a_log_scale_covers_its_values_with_a_few_true_labels(most):
    rng = np.random.default_rng(0)
    for low, decades in zip(rng.uniform(-12, 6, 300), rng.exponential(2, 300), strict=True):
        values = [10**low, 10 ** (low + decades)]
        scale = Scale.logarithmic([0, *values], "", repr, most)
        assert 0 < min(scale.shares(values)) <= max(scale.shares(values)) < 1
        assert 1 <= len(scale.ticks) <= most
        for share, words in scale.labels():
            assert 0 <= share <= 1
            assert float(words) == pytest.approx(10 ** np.interp(share, [0, 1], scale.axis))


def test_the_labels_of_probabilities_and_counts():
    assert [*map(numerals.ticks(), (0, 0.007, 3 * 0.1, 1))] == ["0%", "0.7%", "30%", "100%"]
    assert [*map(numerals.ticks(1e-7), (1e-7, 0.001))] == ["1 × 10⁻⁷", "0.001"]
    with numerals.styled(numerals.Style(percentages=False)):
        assert numerals.ticks()(3 * 0.1) == "0.3"
    assert [*map(numerals.thousands, (0.3, 500, 1500, 1e7))] == ["0.3", "500", "1.5k", "10M"]


def test_a_line_passes_through_its_values_and_skips_those_with_no_place():
    series = Series("<A>", [1, 2, 3, 5], [10, 0, math.inf, 1000], "target", symbol="circle")
    up = Scale(Axis(0, 4), {100: "a <hundred>"}, log=True)
    html = LinePlot("", [series], Scale.linear(Axis(0, 10), "<x>"), up, 100).html()
    assert 'd="M100.0 75.0L500.0 25.0"' in html
    assert re.findall(r"left:([\d.]+)%;bottom:([\d.]+)%", html) == [
        ("10.0", "25.0"),
        ("50.0", "75.0"),
    ]
    assert 'title="&lt;A&gt;: 1,000 at 5"' in html
    assert Html([html]).text == "a <hundred> 0 2 4 6 8 10 <x>"


def test_a_bar_its_whisker_and_the_guide_share_one_scale():
    bar = Bar("Prior", 0.1, "group0", "10%", interval=(0.05, 0.25))
    html = BarPlot("", [bar], Scale.linear(Axis(0, 0.4), write=numerals.ticks()), 50, 0.3).html()
    assert '<i style="width:25.00%"></i><u style="left:12.50%;width:50.00%">' in html
    assert 'd="M750.0 0V100" data-tone="blocked"' in html
    assert '<span style="left:75.00%">30%</span>' in html


def test_the_tips_of_points_follow_the_visitors_way_of_writing_numbers():
    scene = example_scene("burglary").with_settings(NumberSettings(percentages=False))
    tips = re.findall('title="Prior: ([^"]*)"', "".join(finished(opened(scene, "sampling")).panel))
    assert tips and "%" not in "".join(tips)


def test_with_no_sampler_the_axes_are_blank():
    scene = example_scene("burglary").with_settings(SamplingSettings(methods=()))
    assert said(opened(scene, "sampling")).endswith("RMS error samples Choose a sampler above.")


@pytest.mark.parametrize(("beta", "ends"), [((3, 998), (0, 0.02)), ((998, 3), (0.98, 1))])
def test_a_belief_at_one_end_is_seen_from_close_by(beta, ends):
    plot = curves.belief(Beta(*beta), Beta(1, 1), None, {})
    assert plot.x.axis == pytest.approx(ends, abs=0.005)
    assert curves.belief(Beta(*beta), Beta(1, 1), None, {"Truth": 0.5}).x.axis == (-0.01, 1.01)
