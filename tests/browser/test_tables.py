"""Tables beside their nodes, and the full value of a bar."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from board.workspace import links
from engine import Graph, Network, Scene, Variable
from tests.support import compiles, example_scene

CLASHES = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const meet = (p, q) =>
    p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom;
  const said = (element) => element.parentElement.textContent.slice(0, 30);
  const lines = all(".bb-line").flatMap((line) => Array.from({ length: 60 }, (_, i) =>
    line.getPointAtLength((line.getTotalLength() * i) / 60).matrixTransform(line.getScreenCTM())));
  const heads = all(".bb-head");
  const pills = all(":is(.bb-badge, .bb-note) rect");
  const tables = all(".bb-cpt rect");
  return [...tables, ...pills].flatMap((one) => {
    const [p, pane] = [one, one.closest(".bb-pane")].map((e) => e.getBoundingClientRect());
    const table = tables.includes(one);
    const others = [...tables, ...pills, ...heads.filter((h) => h.getBBox().width < 20),
      ...(table ? all(".bb-body") : [])];
    return [
      ...others.filter((o) => o !== one && meet(p, o.getBoundingClientRect())).map(said),
      table && lines.some(({ x, y }) => meet(p, new DOMRect(x, y))) && "a line",
      Math.max(pane.left - p.left, p.right - pane.right, pane.top - p.top, p.bottom - pane.bottom)
        > 0 && "the edge",
    ].filter(Boolean).map((other) => [said(one), other]);
  });
}"""


def opened(tab, name, **changes):
    scene = example_scene(name).replace(settings={"canvas": {"tables": True}}, **changes)
    return tab.open(f"/#scene={links.encode(scene)}")


def cells(tab, name):
    return tab.page.locator(f'.bb-cpt[data-table="{name}"] text')


def test_tables_follow_drags_and_interventions_into_every_export(tab, tmp_path):
    opened(tab, "burglary")
    expect(tab.page.locator(".bb-cpt")).to_have_count(5)
    assert tab.page.evaluate(CLASHES) == []
    table = tab.page.locator('[data-table="Earthquake"]').bounding_box()
    tab.drag(tab.centre("MaryCalls"), (table["x"] + 30, table["y"] + 20))
    tab.observe("JohnCalls", "true")
    assert tab.page.evaluate(CLASHES) == []
    assert "95.0%" in cells(tab, "Alarm").all_text_contents()
    assert "95.0%" in [element.text for element in ElementTree.parse(tab.download("SVG")).iter()]
    source = tab.download("TikZ").read_text("utf-8")
    assert r"{95.0\%}" in source
    assert compiles(source, tmp_path)
    tab.menu("Alarm", "Intervene", "false")
    expect(cells(tab, "Alarm")).to_have_text(["do(Alarm = false)", "false", "100.0%"])
    tab.press("View").press("Tables beside the nodes")
    expect(tab.page.locator(".bb-cpt, .bb-leader")).to_have_count(0)


def test_a_bar_gives_its_full_value(tab):
    opened(tab, "burglary")
    tooltip = tab.page.get_by_role("tooltip")
    # .001 × .002 × .95 + .001 × .998 × .94 + .999 × .002 × .29 + .999 × .998 × .001
    tab.state("Alarm", "true").hover()
    expect(tooltip).to_contain_text(": 0.002516442")
    tab.state("Earthquake", "false").focus()
    expect(tooltip).to_contain_text(": 0.998")
    tab.page.keyboard.press("Enter")
    expect(tooltip).to_contain_text(": 1")


def test_a_card_holds_the_longest_figures(tab):
    net = Network([Variable("A", ["intermediate", "overwhelming"], [], [1e-9, 1 - 1e-9])])
    tab.open(f"/#scene={links.encode(Scene(net, settings={'numbers': {'places': 6}}))}")
    for state, figure in zip(net["A"].states, ["<0.00001%", ">99.99999%"], strict=True):
        texts = tab.state("A", state).locator("text")
        expect(texts).to_have_text([state, figure])
        name, value = (text.bounding_box() for text in texts.all())
        assert name["x"] + name["width"] < value["x"]
        assert float(texts.first.get_attribute("font-size")) >= 13


def test_a_node_stays_where_it_is_dropped_in_a_stretched_layout(tab):
    net = Network.uniform(
        Graph(list("ABCDEFGHIJKL"), zip("AABBCCDDEEF", "BCDEFGHIJKL", strict=True))
    )
    scene = Scene(net, settings={"canvas": {"tables": True}})
    tab.open(f"/#scene={links.encode(scene)}")
    assert tab.page.evaluate(CLASHES) == []
    before = tab.node("B").evaluate("node => node.transform.baseVal[0].matrix.e")
    scale = tab.node("B").evaluate("node => node.getScreenCTM().a")
    x, y = tab.centre("B")
    tab.drag((x, y), (x + 20, y))
    after = tab.node("B").evaluate("node => node.transform.baseVal[0].matrix.e")
    assert after - before == pytest.approx(20 / scale, abs=2)
