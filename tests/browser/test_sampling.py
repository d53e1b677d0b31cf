"""The Sampling page, used with the mouse."""

import re

import pytest
from playwright.sync_api import expect

from board.pages.sampling.settings import SamplingSettings
from board.workspace import links
from engine import Network, Scene
from tests.support import binary, example_scene


def figures(tab):
    """The words at the right of a bar chart's rows."""
    return tab.panel.locator(".bb-figures span")


def open_burglary_with_calls(tab):
    tab.open("/sampling?example=burglary")
    tab.observe("JohnCalls", "true").observe("MaryCalls", "true").finish()
    expect(figures(tab).first).to_have_text("28.4%")


def test_estimates_stand_beside_the_exact_answer(tab):
    open_burglary_with_calls(tab)
    expect(tab.panel.locator(".bb-bars u")).to_have_count(4)
    expect(tab.panel.locator(".bb-lines [data-look]")).to_have_count(5)
    assert float(figures(tab).last.text_content()[:-1]) == pytest.approx(28.4, abs=2)
    assert not tab.panel_scrolls()

    tab.press("100")
    expect(tab.panel).to_contain_text("Prior and Rejection kept no sample")
    expect(figures(tab).nth(1)).to_have_text("none")
    expect(tab.panel.locator(".bb-bars u")).to_have_count(2)
    tab.click("Alarm")
    expect(figures(tab).first).to_have_text("76.1%")

    tab.press("10k").press("Converge")
    expect(tab.panel.locator(".js-plotly-plot .scatterlayer .trace")).to_have_count(5)
    tab.press("Cost")
    expect(tab.panel).to_contain_text("P(e) = 0.002084")
    expect(figures(tab).last).to_have_text("100.0%")
    tab.press("Weights").press("Importance")
    expect(tab.panel).to_contain_text("10,000 samples, effective size 10,000")
    tab.press("Uniform")
    expect(tab.panel).not_to_contain_text("effective size 10,000")
    assert not tab.panel_scrolls()


def test_watching_a_sample_and_a_stuck_chain(tab):
    tab.open("/sampling?example=asia").observe("xray", "yes")
    tab.press("Watch").press("Likelihood").press("Next")
    expect(tab.panel).to_contain_text("from its table")
    tab.press("Whole sample")
    expect(tab.panel).to_contain_text(re.compile(r"weight = 1 × (0\.05|0\.98) = "))
    tab.press("Next")
    expect(tab.panel).to_contain_text("Sample 2, step 1 of 9")
    tab.press("Back").reload()
    expect(tab.panel).to_contain_text("Sample 1, step 9 of 9")

    tab.press("Gibbs")
    expect(tab.panel).to_contain_text("Sweep 1, step 1 of")
    tab.press("Restart").press("Next")
    expect(tab.panel).to_contain_text("given the Markov blanket")
    expect(tab.page.locator("[data-node]", has_text="MB").first).to_be_visible()
    tab.press("Chains")
    expect(tab.panel).to_contain_text("The chains are stuck")
    tab.press("Blocked Gibbs").finish()
    expect(tab.panel).not_to_contain_text("stuck")


def test_a_long_run_on_a_network_too_large_for_exact_inference(tab):
    pairs = [(f"X{i}", f"X{j}") for i in range(32) for j in range(i)]
    effects = [binary(a + b, [0.5, 0.49, 0.49, 0.51], [a, b]) for a, b in pairs]
    net = Network([*(binary(f"X{i}", 0.3) for i in range(32)), *effects])
    settings = SamplingSettings(samples=10_000_000, methods=("likelihood",))
    scene = Scene(net, evidence={effect.name: "1" for effect in effects}).with_settings(settings)
    tab.open(f"/sampling#scene={links.encode(scene.replace(page='sampling'))}")
    expect(tab.panel).to_contain_text("too costly to work out exactly")
    expect(figures(tab)).to_have_text([re.compile("%")])

    progress = tab.panel.get_by_text("of 10,000,000 samples")
    plot = tab.panel.locator(".bb-lines svg").element_handle()
    expect(progress).not_to_have_text(progress.inner_text())
    assert plot.evaluate("svg => svg.isConnected")  # It is filled in, not drawn anew.
    tab.press("Stop")
    stopped_at = progress.inner_text()
    tab.press("Converge")
    expect(progress).to_have_text(stopped_at)
    tab.reload()
    expect(tab.panel).to_contain_text(": stopped")
    stopped_at = progress.inner_text()
    tab.press("Continue")
    expect(progress).not_to_have_text(stopped_at)
    tab.press("1k")
    expect(progress).to_have_count(0)


def test_the_charts_make_room_for_a_finding_set_aside_and_fixed_decisions(tab):
    scene = example_scene("wildcatter").replace(page="sampling", evidence={"Result": "open"})
    tab.open(f"/#scene={links.encode(scene)}").wait_for_page("sampling")
    expect(figures(tab)).to_have_count(5)
    expect(tab.panel).to_contain_text("The bars leave out Result")
    assert not tab.panel_scrolls()
    tab.press("Present")
    expect(tab.panel.get_by_text("Decisions are fixed")).to_be_visible()
