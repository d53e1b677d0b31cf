"""Browsers that are too old or may erase what they store, and a server that falls silent."""

import re

import pytest
from playwright.sync_api import expect

from .driver import ROOT


def answering(tab, granted):
    tab.page.add_init_script(f"""window.asked = 0;
      navigator.storage.persisted = async () => Boolean(localStorage.granted);
      navigator.storage.persist = async () => (asked++, !!(localStorage.granted = "{granted}"));
    """)


def test_storage_is_asked_for_at_the_first_edit(tab):
    answering(tab, "yes")
    tab.open("/?example=burglary").observe("Alarm", "true").press("Open").press("Chain").go("Build")
    assert tab.page.evaluate("asked") == 0
    tab.connect("A", "C").click("A").type_cell(0, 0, "0.25")
    assert tab.page.evaluate("asked") == 1
    expect(tab.page.locator(".bb-reminder")).to_have_count(0)
    tab.reload().press("Save")
    expect(tab.popover).to_contain_text("As a file")
    expect(tab.popover.get_by_text("may erase")).to_be_hidden()


@pytest.mark.parametrize("plain_http", [False, True])
def test_a_refusal_is_told_once_and_stays_in_save_and_recent(tab, plain_http):
    if plain_http:
        tab.page.add_init_script("delete Navigator.prototype.storage")
    else:
        answering(tab, "")
    reminder = tab.page.locator(".bb-reminder")
    tab.open("/build?example=chain").connect("A", "C")
    expect(reminder).to_contain_text("may erase work that is not in a file")
    tab.press("Got it").reload().click("A").type_cell(0, 0, "0.25").press("Save")
    expect(tab.popover.get_by_text("seven days")).to_be_visible()
    assert reminder.count() == 0
    tab.press("Open").press("Recent work…")
    expect(tab.page.get_by_role("dialog").get_by_text("seven days")).to_be_visible()


def test_an_old_browser_gets_a_sentence(tab):
    tab.page.add_init_script("delete Map.groupBy")
    tab.page.goto(tab.url)
    expect(tab.page.locator("body")).to_contain_text("too old for Bayesboard")


def test_safari_gets_its_own_spelling_of_user_select():
    for sheet in (ROOT / "web").rglob("*.css"):
        rules = sheet.read_text("utf-8")
        plain, prefixed = (re.findall(rf"{start}user-select: \w+", rules) for start in (" ", "-"))
        assert [rule[1:] for rule in plain] == [rule[1:] for rule in prefixed], sheet.name


def test_a_silent_server_is_told_of_until_it_answers(tab):
    tab.open("/?example=burglary")
    tab.page.evaluate("""() => {
      window.send = WebSocket.prototype.send;
      WebSocket.prototype.send = () => {};
    }""")
    tab.state("Alarm", "true").click()
    expect(tab.page.get_by_text("No answer from Bayesboard")).to_be_visible()
    tab.page.evaluate("() => { WebSocket.prototype.send = send; }")
    expect(tab.state("Burglary", "true")).to_contain_text("37.4%")
    expect(tab.page.get_by_text("No answer from Bayesboard")).to_have_count(0)
