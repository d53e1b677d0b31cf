"""The main journeys, in Firefox."""

import os
from xml.etree import ElementTree

import pytest
from marionette_driver.keys import Keys

from engine.formats import read_bytes, write_text
from tests.engine.formats.support import GARDEN, assert_same_model

from .firefox import Firefox, installed, node, state, until

PANEL = ".bb-panel"
BURGLARY = state("Burglary", "true")


@pytest.fixture(scope="module")
def window(server, tmp_path_factory):
    if not installed():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Firefox was not found on the PATH.")
    started = Firefox(server.url, tmp_path_factory.mktemp("firefox"))
    yield started
    started.close()


@pytest.fixture
def fox(window):
    yield window
    window.check_clean()


def test_explain_away_reload_undo_and_follow_a_link(fox):
    fox.open("/?example=burglary").observe("Alarm", "true").shows(BURGLARY, "37.4%")
    fox.observe("Earthquake", "true").shows(BURGLARY, "0.3%")
    fox.shows(PANEL, "Earthquake = true explains away Burglary = true")
    fox.reload().shows(BURGLARY, "0.3%").type("z", holding=Keys.CONTROL).shows(BURGLARY, "37.4%")
    link = fox.press("Save").text(".bb-link")
    fox.press("Copy").shows(".bb-popover", "Copied").type(Keys.ESCAPE)
    fox.click(node("Alarm"), button=2).shows("[role=menu]", "Rule out").type(Keys.ESCAPE)
    fox.observe("Alarm", "false").shows(BURGLARY, "<0.01%")
    fox.open(link.replace(f"{fox.url}/", "/evidence")).shows(BURGLARY, "37.4%")


def test_draw_a_network_and_type_its_table(fox):
    fox.open("/").press("Open").press("New network").find("[data-bb-page=build]")
    for point, name in [((200, 200), "Sun"), ((600, 200), "Rain"), ((400, 450), "Bow")]:
        fox.click_at(point, times=2).type(name + Keys.ENTER).find(node(name))
    for parent in ("Sun", "Rain"):
        fox.drag(fox.centre(node(parent)), fox.centre(node("Bow")))
    assert fox.count(".bb-edge") == 2
    for row, chance in enumerate(["0.1", "0.2", "0.3", "0.6"]):
        fox.click(f'[data-row="{row}"][data-column="1"]').type(chance + Keys.ENTER)
    # P(Sun = 1 | Bow = 1) = (0.3 + 0.6) / (0.1 + 0.2 + 0.3 + 0.6)
    fox.reload().go("Evidence").observe("Bow", "1").shows(state("Sun", "1"), "75.0%")


def test_trails_a_diagram_and_a_formula(fox):
    fox.open("/independence?example=burglary").shows(PANEL, "are d-separated")
    fox.click(node("JohnCalls")).shows(PANEL, "its descendant JohnCalls is observed")
    fox.mouse(fox.centre(".bb-spot")).perform()
    until(lambda: fox.count(".bb-edge[data-spot-lit]") >= 2)
    fox.press("Algebra")
    assert fox.find(".katex-html").rect["height"] > 10
    assert not fox.count(".katex-error")

    fox.open("/elimination?example=hub").press("Order")
    fox.client.switch_to_frame(fox.find("[data-slot=diagram] iframe"))
    inked = """const { width, height } = arguments[0];
      return arguments[0].getContext("2d").getImageData(0, 0, width, height).data.some(Boolean)"""
    try:
        until(lambda: fox.script(inked, fox.find("canvas")))
    finally:
        fox.client.switch_to_frame()


def test_a_lesson_in_presenter_mode(fox):
    fox.open("/?lesson=explaining-away").press("Present").type(Keys.PAGE_DOWN)
    fox.shows(".bb-words", "How likely is a burglary now")
    assert not fox.find(f"{BURGLARY} .bb-value").is_displayed()
    fox.type(Keys.PAGE_DOWN).shows(".bb-words", "About a third: 37.4%")
    assert fox.find(f"{BURGLARY} .bb-value").is_displayed()
    panel = fox.find(PANEL)
    assert panel.get_property("scrollHeight") <= panel.get_property("clientHeight") + 1
    fox.type("p")


def test_a_chart(fox):
    fox.open("/sampling?example=burglary").observe("JohnCalls", "true").observe("MaryCalls", "true")
    fox.shows(".bb-figures", "28.4%")
    until(lambda: fox.count(".bb-bars u") == 4)
    fox.press("Converge").shows(".js-plotly-plot", "exact")


def test_a_file_goes_in_and_comes_out(fox, tmp_path):
    path = tmp_path / "garden.bif"
    path.write_text(write_text(GARDEN, "bif")[0], "utf-8")
    fox.open("/").press("Open").find(".bb-popover [type=file]").send_keys(str(path))
    fox.shows(state("Rain", "no"), "25.0%").settle()
    saved = fox.download("Download .json", "*.json")
    opened = read_bytes(path.read_bytes(), path.name)[0]
    assert_same_model(read_bytes(saved.read_bytes(), saved.name)[0].network, opened.network)
    drawn = {element.text for element in ElementTree.parse(fox.download("SVG", "*.svg")).iter()}
    assert {"Rain", "25.0%"} <= drawn
    assert fox.download("PNG", "*.png").read_bytes().startswith(b"\x89PNG")
