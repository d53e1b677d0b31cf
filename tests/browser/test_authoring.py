"""Naming states, copying and pasting, and tables with long names."""

import pytest
from playwright.sync_api import expect

from board.workspace import links
from engine import Graph, Network, Scene

from .driver import Tab
from .test_slow_server import Wire

_PLAIN_HTTP = "delete Navigator.prototype.clipboard"


def states(tab, name):
    rows = tab.node(name).locator("[data-state]")
    return rows.evaluate_all("rows => rows.map((row) => row.dataset.state)")


def test_new_states_are_named_while_the_answers_travel(tab):
    wire, keys = Wire(tab), tab.page.keyboard
    tab.open("/build?example=burglary").click("Burglary")
    wire.delay()
    for typed in ("the night", "true"):
        tab.page.get_by_role("button", name="Add a state").click()
        keys.type(typed)
    wire.deliver_one()
    keys.type(" t")
    wire.deliver()
    keys.type("oo\n")
    assert states(tab.settle(), "Burglary") == ["true", "false", "the night", "true too"]
    expect(tab.notice).to_have_count(0)


def test_typing_after_a_button_of_the_panel_is_no_shortcut(tab):
    keys = tab.open("/build?example=burglary").click("Alarm").page.keyboard
    tab.type_cell(0, 0, "2")
    for label in ("Fix it", "Uniform", "Graph"):  # The first goes as it is pressed.
        answered = tab.press(label).page.locator(".bb-app").get_attribute("data-answered")
        keys.type("thpn")
        keys.press("Backspace")
        expect(tab.settle().page.locator(".bb-app")).to_have_attribute("data-answered", answered)
    tab.click("Alarm").page.keyboard.press("Delete")
    assert "Alarm" not in tab.settle().names()


def test_a_block_and_a_table_are_copied(tab):
    tab.page.add_init_script(_PLAIN_HTTP)
    keys = tab.open("/build?example=burglary").click("Alarm").page.keyboard
    block = tab.page.locator("[data-in-block]")
    tab.cell(0, 0).drag_to(tab.cell(2, 1))
    expect(block).to_have_count(6)
    tab.cell(3, 0).click(modifiers=["Shift"])
    expect(block).to_have_count(4)
    for key in ("Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowRight", "Control+c"):
        keys.press(key)
    tab.click("MaryCalls").cell(0, 0).click()
    keys.press("Control+v")
    expect(tab.cell(1, 1)).to_have_value("0.06")
    tab.click("JohnCalls").press("Copy").click("MaryCalls").press("Paste")
    keys.press("Control+v")
    expect(tab.cell(1, 1)).to_have_value("0.95")


def test_nodes_go_to_another_tab_by_keys_and_by_menu(tab):
    tab.page.context.add_init_script(_PLAIN_HTTP)
    tab.open("/build?example=burglary").click("Alarm").click("JohnCalls", modifiers=["Shift"])
    tab.field("name_states").fill("on, off")
    tab.page.keyboard.press("Enter")
    tab.settle().node("Alarm").focus()
    tab.page.keyboard.press("Control+c")
    expect(tab.notice).to_contain_text("Copied 2 nodes")
    other = Tab(tab.page.context, tab.url).open("/build?example=chain")
    other.page.keyboard.press("Control+v")
    expect(other.edge("Alarm", "JohnCalls")).to_be_attached()
    assert states(other, "JohnCalls") == ["on", "off"]
    tab.page.bring_to_front()
    tab.menu("Burglary", "Copy")
    other.page.locator(".bb-surface").click(button="right", position={"x": 20, "y": 150})
    other.page.get_by_role("menuitem", name="Paste").click()
    expect(other.node("Burglary")).to_contain_text("0.1%")
    assert other.overlaps() == []
    other.check_clean()


@pytest.mark.parametrize("width", [1280, 390])
def test_long_names_leave_the_numbers_in_view(tab, width):
    names = [f"Concentration of the enzyme in sample {letter}" for letter in "ABCD"]
    levels = [f"Considerably above the reference range {i}" for i in range(3)]
    graph = Graph(names, [(parent, names[3]) for parent in names[:3]])
    net = Network.uniform(graph, dict.fromkeys(names, levels))
    scene = Scene(net, page="build", settings={"build": {"selected": [names[3]]}})
    tab.page.set_viewport_size({"width": width, "height": 844})
    tab.open(f"/#scene={links.encode(scene)}").wait_for_page("build")
    expect(tab.cell(0, 2)).to_be_in_viewport(ratio=0.99)
    grid = tab.page.locator(".bb-editor-grid")
    assert grid.evaluate("grid => grid.scrollWidth <= grid.clientWidth")


def test_long_names_that_differ_in_the_middle_read_unlike_in_the_table(tab):
    names = [f"Concentration of the enzyme in sample {letter} after fasting" for letter in "ABC"]
    levels = [f"Considerably above the {which} reference range" for which in ("old", "new")]
    graph = Graph(names, [(parent, names[2]) for parent in names[:2]])
    net = Network.uniform(graph, dict.fromkeys(names, levels))
    scene = Scene(net, page="build", settings={"build": {"selected": [names[2]]}})
    tab.open(f"/#scene={links.encode(scene)}").wait_for_page("build")
    expect(tab.panel.locator("thead th > span")).to_have_text(["…A…", "…B…"])
    labels = tab.panel.locator("tbody th:last-of-type > span")
    expect(labels).to_have_text(["…old…", "…new…"] * 2)
    expect(labels.first).to_have_attribute("title", levels[0])
