"""Each way that work could be lost."""

import json

import pytest
from playwright.sync_api import expect

from engine import Network, Scene, Variable
from engine.formats import native

from .driver import Server, Tab

_KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.socket = this; } };"""


def work(tab, name="Thief"):
    tab.open("/build?example=burglary").click("Burglary", click_count=2)
    tab.page.keyboard.type(f"{name}\n")
    return tab.settle().go("Evidence").observe("Alarm", "true")


def shows_the_work(tab, name="Thief"):
    expect(tab.state(name, "true")).to_contain_text("37.4%")


def test_a_reload_and_a_closed_tab(tab):
    shows_the_work(work(tab).reload())
    tab.page.close()
    shows_the_work(Tab(tab.page.context, tab.url).open())


def test_a_server_restart_even_with_clicks_made_while_it_was_down(new_visitor):
    with Server() as server:
        tab = work(Tab(new_visitor(), server.url))
        server.stop()
        tab.state("Earthquake", "true").click()
        server.start()
        expect(tab.state("Thief", "true")).to_contain_text("0.3%")
        server.stop()
        tab.state("Earthquake", "true").click()
        tab.page.close()
        server.start()
        shows_the_work(Tab(tab.page.context, server.url).open())


def test_a_dropped_connection(tab):
    tab.page.add_init_script(_KEEP_SOCKET)
    work(tab).page.evaluate("socket.close()")
    tab.state("Earthquake", "true").click()
    expect(tab.state("Thief", "true")).to_contain_text("0.3%")
    shows_the_work(tab.settle().press("Undo"))


def test_opening_something_else_keeps_the_work_under_recent(tab):
    work(tab).press("Open").press("Asia")
    expect(tab.node("tub")).to_be_visible()
    tab.reload().press("Open").press("Recent work…")
    tab.page.get_by_role("listitem").filter(has_text="edited").get_by_text("Burglary").click()
    shows_the_work(tab)


def test_an_edit_and_an_opening_made_while_offline_are_both_kept(tab):
    tab.page.add_init_script(_KEEP_SOCKET)
    work(tab).press("Open").page.evaluate("socket.send = () => {}")
    tab.state("Earthquake", "true").focus()
    tab.page.keyboard.press("Enter")
    tab.page.get_by_role("button", name="Asia").click()
    expect(tab.reload().node("tub")).to_be_visible()
    tab.press("Open").press("Recent work…")
    tab.page.get_by_role("listitem").filter(has_text="edited").get_by_text("Burglary").click()
    expect(tab.state("Thief", "true")).to_contain_text("0.3%")


def test_two_tabs_and_two_visitors_keep_apart(tab, new_visitor):
    work(tab)
    second = work(Tab(tab.page.context, tab.url), "Robber")
    third = Tab(tab.page.context, tab.url).open().observe("Earthquake", "true")
    shows_the_work(tab.reload())
    shows_the_work(second.reload(), "Robber")
    expect(third.reload().state("Robber", "true")).to_contain_text("0.3%")
    stranger = Tab(new_visitor(), tab.url).open()
    expect(stranger.state("Burglary", "true")).to_contain_text("0.1%")


def test_a_browser_that_cannot_store_says_so_and_offers_the_file(tab):
    tab.open().page.evaluate("""() => { IDBObjectStore.prototype.put = () => {
        throw new DOMException("full", "QuotaExceededError"); }; }""")
    tab.observe("Alarm", "true")
    expect(tab.notice).to_contain_text("cannot store")
    with tab.page.expect_download() as download:
        tab.press("Download the file")
    assert json.loads(download.value.path().read_text())["scene"]["evidence"] == {"Alarm": "true"}


def test_a_link_holds_the_scene_and_a_cut_one_says_so(tab, new_visitor):
    path = work(tab).go("Independence").link().removeprefix(tab.url)
    other = Tab(new_visitor(), tab.url).open(path).wait_for_page("independence")
    assert other.centre("Thief") == tab.centre("Thief")
    shows_the_work(other.go("Evidence"))
    other.page.goto(tab.url + "/" + path[path.index("#") : -40])
    expect(other.notice).to_contain_text("cut off")
    shows_the_work(other)


def test_gestures_made_during_a_page_switch(tab):
    tab.open("/independence?example=burglary").go("Build").click("Burglary").cell(0, 0).click()
    tab.page.keyboard.type("0.31")
    tab.page.go_back()
    tab.wait_for_page("independence").go("Evidence")
    expect(tab.state("Burglary", "true")).to_contain_text("31.0%")
    tab.open("/?lesson=chain-fork-collider")
    for _ in range(25):
        tab.page.keyboard.press("PageDown", delay=25)
    expect(tab.page.locator(".bb-place")).to_contain_text("8 / 8")
    expect(tab.wait_for_page("independence").panel).to_contain_text("d-connected")


def recent(tab):
    return (
        tab.press("Open").press("Recent work…").page.get_by_role("dialog").get_by_role("listitem")
    )


def test_an_address_opens_each_time_that_it_is_entered_but_not_on_a_reload(tab):
    link = tab.open("/?example=burglary").link().removeprefix(tab.url)
    for address in ("/?example=burglary", link, link):
        tab.page.keyboard.press("Escape")
        tab.observe("Alarm", "true").reload()
        shows_the_work(tab, "Burglary")
        tab.open(address)
        expect(tab.state("Burglary", "true")).to_contain_text("0.1%")
    for _ in range(2):
        place = tab.open("/?lesson=explaining-away").page.locator(".bb-place")
        expect(place).to_contain_text("1 / ")
        tab.press("Next ›").press("Next ›").reload()
        expect(place).not_to_contain_text("1 / ")


def test_a_new_tab_opens_the_last_edit_whatever_older_tabs_have_done_since(tab):
    work(tab)
    work(Tab(tab.page.context, tab.url), "Robber").page.close()
    tab.reload().go("Independence").go("Evidence")
    shows_the_work(Tab(tab.page.context, tab.url).open(), "Robber")
    tab.press("Tidy layout")
    shows_the_work(Tab(tab.page.context, tab.url).open())


def test_work_larger_than_a_streamlit_message_restores_every_way(tab, tmp_path):
    # Emoji lie across the cuts between parts, at even or odd offsets.
    notes = {"A": "🎲" * 2_100_000, "B": "." + "🎲" * 2_100_000, "C": "large " * 2_200_000}
    nodes = (Variable(n, ["y", "n"], table=[0.3, 0.7], description=d) for n, d in notes.items())
    path = tmp_path / "large.json"
    path.write_text(native.dumps(Scene(Network(nodes), title="Large")), "utf-8")
    assert path.stat().st_size > 29e6
    tab.open().press("Open").page.locator("input[type=file]").set_input_files(path)
    tab.observe("A", "y")
    expect(tab.reload().state("A", "y")).to_contain_text("100.0%")
    tab.press("Open").press("Asia")
    recent(tab).get_by_role("button", name="Large").click()
    expect(tab.state("A", "y")).to_contain_text("100.0%")
    # The list is read only after the writes before it.
    expect(recent(tab).filter(has_text="open now")).to_contain_text("Large")
    other = Tab(tab.page.context, tab.url).open()
    with other.page.expect_download() as download:
        other.press("Save").press("Download the file")
    network = native.loads(download.value.path().read_text("utf-8")).network
    assert [network[name].description == text for name, text in notes.items()] == [True] * 3


_STORE = """([entry, text, journal]) => new Promise((resolve) => {
  localStorage.setItem("bayesboard.journal." + entry.document, journal);
  indexedDB.open("bayesboard").onsuccess = ({ target }) => {
    const writing = target.result.transaction(["entries", "parts"], "readwrite");
    writing.objectStore("entries").put({ savedAt: Date.now() + 1000, acknowledged: 0, ...entry });
    writing.objectStore("parts").put(text, [entry.document, "scene"]);
    writing.oncomplete = resolve;
  };
})"""


@pytest.mark.parametrize(
    ("entry", "journal"),
    [
        ({"document": "cut", "parts": {"scene": "x"}}, '[[5, {"op": "new"}]]'),
        ({"document": 7, "edited": "yes", "parts": None}, '{"not": "a list"}'),
        ({"document": "bare", "title": None}, '[[5, null], 3, ["x", {}]]'),
    ],
)
def test_a_damaged_document_blocks_neither_the_app_nor_recent(tab, entry, journal):
    work(tab).page.evaluate(_STORE, [entry, '{"format": "bayesb', journal])
    other = Tab(tab.page.context, tab.url).open()
    expect(other.notice).to_contain_text("kept under Recent")
    recent(other).get_by_role("button", name="Untitled").click()
    expect(other.settle().node("Burglary")).to_be_visible()
    recent(other).filter(has_text="edited").get_by_text("Burglary").click()
    shows_the_work(other)
    other.check_clean()


def test_work_that_never_finishes_opening_can_be_left_under_recent(tab):
    work(tab).page.add_init_script("""const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (data) {
            if (!new TextDecoder().decode(data).includes("Thief")) send.call(this, data); };""")
    tab.page.reload()
    tab.press("Start without it")
    expect(tab.node("Burglary")).to_be_visible()
    expect(recent(tab).filter(has_text="edited")).to_have_count(1)
