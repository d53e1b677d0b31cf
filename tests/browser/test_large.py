"""A network of which only a part is drawn in full."""

from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from board.channel.packing import MOST_UNPACKED
from board.workspace import links
from engine import Graph, Network, Scene, Variable, posteriors
from engine.formats import save

NAMES = [f"N{i}" for i in range(60)]

_GAP_UNDER_ARROW = """(edge) => {
  const body = document.querySelector(`[data-node=${edge.dataset.child}] .bb-body`);
  const head = edge.querySelector(".bb-head");
  return body.getBoundingClientRect().top - head.getBoundingClientRect().bottom;
}"""
_ON_SCREEN = """(layer, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(layer.getScreenCTM());
  return [point.x, point.y];
}"""


def find(tab, name):
    tab.press("Find a node").page.keyboard.type(name)
    tab.page.get_by_role("menuitem", name=name, exact=True).click()


def chain(positions):
    nodes = [Variable("N0", ["a", "b"], [], [0.3, 0.7])]
    for parent, name in pairwise(NAMES):
        nodes.append(Variable(name, ["a", "b"], [parent], [[0.9, 0.1], [0.2, 0.8]]))
    return f"/#scene={links.encode(Scene(Network(nodes), positions=positions))}"


def test_what_is_off_the_pane_keeps_its_name_and_comes_back_whole(tab):
    tab.open(chain({name: (0, 200 * i) for i, name in enumerate(NAMES)})).go("Independence")
    edge = tab.edge("N49", "N50")
    find(tab, "N1")
    expect(edge.locator(".bb-head")).to_be_hidden()
    expect(tab.page.get_by_role("img", name="Edge from N49 to N50")).to_have_count(1)
    expect(tab.page.get_by_role("group", name="N50", exact=True)).to_have_count(1)
    find(tab, "N50")
    expect(tab.node("N50").locator("ellipse")).to_be_visible()
    expect(edge.locator(".bb-head")).to_be_visible()
    assert 0 < edge.evaluate(_GAP_UNDER_ARROW) < 4
    figure = list(ElementTree.parse(tab.download("SVG")).iter())
    assert set(NAMES) <= {element.text for element in figure}
    assert sum(element.tag.endswith("path") for element in figure) >= 2 * (len(NAMES) - 1)


def test_a_distant_network_is_merged_and_still_takes_the_mouse_and_keys(tab):
    places = {name: (700 * (i % 10), 700 * (i // 10)) for i, name in enumerate(NAMES)}
    page = tab.open(chain(places)).go("Build").page
    mouse, keys = page.mouse, page.keyboard
    merged = page.locator(".bb-overview .bb-body")

    def point(name):
        return page.locator(".bb-overview").first.evaluate(_ON_SCREEN, places[name])

    expect(merged).to_have_count(1)
    expect(tab.node("N12").locator("*")).to_have_count(0)
    mouse.move(*point("N12"))
    expect(tab.node("N12").locator("title")).to_have_text("N12")
    mouse.click(*point("N24"))
    expect(tab.settle().node("N24")).to_have_attribute("data-selected", "true")
    tab.drag(point("N13"), point("N33"))
    expect(tab.edge("N13", "N33")).to_be_attached()

    (x, y), (right, _) = point("N41"), point("N42")
    mouse.click((x + right) / 2, y)
    keys.press("Delete")
    expect(tab.edge("N41", "N42")).to_have_count(0)
    before = merged.get_attribute("d")
    tab.drag((x, y), (x + 20, y + 25))
    expect(merged).not_to_have_attribute("d", before)
    assert tab.centre("N41") == pytest.approx((x + 20, y + 25), abs=2)

    tab.node("N5").focus()
    keys.press("Tab")
    expect(tab.node("N6")).to_be_focused()
    expect(tab.node("N6").locator(".bb-body")).to_be_visible()
    figure = list(ElementTree.parse(tab.download("SVG")).iter())
    assert set(NAMES) <= {element.text for element in figure}
    mouse.move(*point("N55"))
    for _ in range(4):
        mouse.wheel(0, -200)
    expect(tab.node("N55").locator(".bb-title")).to_be_visible()
    expect(merged).to_have_count(0)


def test_a_long_opening_shows_beside_a_folded_panel_and_a_reload_says_that_it_ended(tab, tmp_path):
    names = [f"V{i}" for i in range(10_000)]
    save(Network.uniform(Graph(names, pairwise(names))), tmp_path / "long.bif")
    tab.open("/?example=asia").press("Fold the panel away").press("Open")
    tab.page.locator("input[type=file]").first.set_input_files(tmp_path / "long.bif")
    tab.page.get_by_role("button", name="Stop").click()
    expect(tab.page.locator(".bb-progress")).to_contain_text("Opening long.bif: stopped")
    expect(tab.page.locator(".bb-tabs")).to_be_hidden()
    expect(tab.settle().reload().notice).to_contain_text("Opening long.bif was given up")
    expect(tab.node("smoke")).to_be_visible()
    expect(tab.panel).to_be_hidden()


def test_packed_bars_show_the_beliefs_their_marks_and_every_digit(tab):
    nodes = [Variable("N0", ["a", "b", "c"], [], [0.2, 0.3, 0.5])]
    nodes += [
        Variable(f"N{i}", ["a", "b"], ["N0"], [[0.9, 0.1], [0.2, 0.8], [i / 999, 1 - i / 999]])
        for i in range(1, MOST_UNPACKED + 9)
    ]
    net = Network(nodes)
    positions = {name: (170 * (i % 12), 150 * (i // 12)) for i, name in enumerate(net)}
    tab.open(f"/#scene={links.encode(Scene(net, positions=positions))}")
    find(tab, "N100")
    tab.observe("N101", "a")
    expect(tab.state("N101", "a")).to_have_attribute("aria-pressed", "true")
    before, now = (posteriors(net, seen)["N100"]["b"] for seen in ({}, {"N101": "a"}))
    row = tab.state("N100", "b")
    expect(row).to_contain_text(f"{now:.1%}")
    track, mark = (row.locator(part).bounding_box() for part in (".bb-track", ".bb-before"))
    middle = mark["x"] + mark["width"] / 2
    assert (middle - track["x"]) / track["width"] == pytest.approx(before, abs=0.005)
    row.hover()
    expect(tab.page.locator(".bb-readout")).to_contain_text(f"{now:.10g}")
