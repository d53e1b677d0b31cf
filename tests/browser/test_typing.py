"""Text that is typed and not yet sent, and what follows it at once."""

import pytest
from playwright.sync_api import expect

from .driver import Server, Tab
from .test_keeping_work import recent

_TYPED = "() => Object.keys(localStorage).filter((key) => key.startsWith('bayesboard.typed.'))"


def graph_box(tab):
    return tab.open("/build?example=chain").press("Graph").panel.locator("textarea")


def title(tab):
    return tab.open("/build?example=chain").press("Graph").panel.get_by_label("Title")


def caption(tab):
    tab.open("/lessons?example=chain").press("Your lesson").press("Add this step")
    return tab.page.get_by_role("dialog").locator("textarea").first


def test_text_outlasts_a_reload_and_a_server_restart(new_visitor):
    with Server() as server:
        tabs = [Tab(new_visitor(), server.url) for _ in range(3)]
        fields = [find(tab) for find, tab in zip((graph_box, title, caption), tabs, strict=True)]
        for tab, field in zip(tabs, fields, strict=True):
            field.fill("Rain -> W")
            tab.reload().page.keyboard.type("e")
            expect(field).to_have_value("Rain -> We")
        server.stop()
        server.start()
        for tab, field in zip(tabs, fields, strict=True):
            tab.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
            tab.settle().page.keyboard.type("t")
            expect(field).to_have_value("Rain -> Wet")
            tab.page.keyboard.press("Control+Enter")
            tab.settle().check_clean()
        assert set(tabs[0].names()) == {"Rain", "Wet"}
        expect(tabs[1].page.locator(".bb-pane-title")).to_have_text("Rain -> Wet")
        expect(tabs[2].panel).to_contain_text("Rain -> Wet")
        assert [tab.page.evaluate(_TYPED) for tab in tabs] == [[], [], []]


@pytest.mark.parametrize("held_ms", [0, 400])
def test_a_click_on_a_tab_right_after_typing(tab, held_ms):
    graph_box(tab).fill("Rain -> Wet")
    table = tab.panel.locator("[data-tool=table]")
    table.click(delay=held_ms)
    expect(table).to_have_attribute("aria-pressed", "true")
    assert set(tab.settle().names()) == {"Rain", "Wet"}


def test_the_link_in_the_open_save_menu_follows_undo(tab):
    before = tab.open("/?example=burglary").link()
    tab.page.keyboard.press("Escape")
    assert tab.observe("Alarm", "true").link() != before
    tab.page.keyboard.press("Control+z")
    expect(tab.page.locator(".bb-link")).to_have_text(before)


def test_what_was_typed_goes_with_its_document(tab):
    graph_box(tab).fill("Rain ->")
    other = Tab(tab.page.context, tab.url).open("/?example=asia")
    assert len(other.page.evaluate(_TYPED)) == 1
    tab.page.close()
    rows = recent(other).filter(has_not_text="open now")
    for _ in range(2):
        rows.get_by_role("button", name="Delete").click()
    expect(rows).to_have_count(0)
    assert other.page.evaluate(_TYPED) == []


@pytest.mark.parametrize("address", ["/build?example=asia", "/build#example=asia"])
def test_text_comes_back_when_an_opening_is_undone(tab, address):
    box = graph_box(tab)
    box.fill("Rain ->")
    expect(tab.open(address).node("tub")).to_be_visible()
    tab.settle().press("Undo")
    expect(box).to_have_value("Rain ->")
