"""Each way that work could be lost."""

import json
from hashlib import sha256

import numpy as np
import pytest
from playwright.sync_api import expect

from board.workspace import LessonSettings
from board.workspace.settings import checked
from engine import Network, Scene, Variable, editing
from engine.formats import native

from .driver import ROOT, Server, Tab, both_hosts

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


@both_hosts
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
    tab.open().press("Open").upload(path)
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
            if (!data.includes("Thief")) send.call(this, data); };""")
    tab.page.reload()
    tab.press("Start without it")
    expect(tab.node("Burglary")).to_be_visible()
    expect(recent(tab).filter(has_text="edited")).to_have_count(1)


def undo(tab, key="Control+z"):
    tab.page.locator(".bb-surface").focus()
    tab.page.keyboard.press(key)


def test_undo_and_redo_outlast_a_reload_and_a_closed_tab(tab):
    tab.open("/build?example=burglary").click("Burglary")
    for number in range(1, 23):
        tab.type_cell(0, 0, f"{number}%")
    for number in range(21, 1, -1):
        if number in (21, 10):
            tab.reload()
        expect(tab.press("Undo").cell(0, 0)).to_have_value(str(number / 100))
    tab.reload().page.close()
    other = Tab(tab.page.context, tab.url).open("/build")
    for number in range(3, 23):
        expect(other.press("Redo").cell(0, 0)).to_have_value(str(number / 100))


def test_undo_while_the_server_is_down(new_visitor):
    with Server() as server:
        tab = work(Tab(new_visitor(), server.url)).observe("Earthquake", "true")
        server.stop()
        undo(tab)
        server.start()
        shows_the_work(tab)
        tab.settle()
        server.stop()
        undo(tab)
        undo(tab)
        tab.page.get_by_label("Redo").click()
        tab.page.close()
        server.start()
        other = Tab(tab.page.context, server.url).open()
        expect(other.state("Thief", "true")).to_contain_text("0.1%")
        shows_the_work(other.press("Redo"))


def test_undo_in_a_copy_leaves_the_other_tab_alone(tab):
    work(tab).press("Open").press("Asia").reload()
    copy = Tab(tab.page.context, tab.url).open().press("Undo").observe("Earthquake", "true")
    expect(copy.state("Thief", "true")).to_contain_text("0.3%")
    expect(recent(copy).filter(has_text="edited")).to_have_count(2)
    shows_the_work(tab.reload().press("Undo"))


_STORE_VERSION_1 = """([entry, parts, journal]) => new Promise((resolve) => {
  sessionStorage.setItem("bayesboard.document", entry.document);
  localStorage.setItem("bayesboard.journal." + entry.document, JSON.stringify(journal));
  const request = indexedDB.open("bayesboard", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "document" });
    request.result.createObjectStore("parts");
  };
  request.onsuccess = () => {
    const writing = request.result.transaction(["entries", "parts"], "readwrite");
    writing.objectStore("entries").put(entry);
    for (const name in parts) writing.objectStore("parts").put(parts[name], [entry.document, name]);
    writing.oncomplete = resolve;
  };
})"""


@pytest.mark.parametrize("way", ["its tab", "a new tab", "Recent"])
def test_an_autosave_of_version_1_opens_whole_with_its_journal(tab, way):
    text = (ROOT / "tests/engine/version-1.json").read_text("utf-8")
    file = json.loads(text)
    parts = {
        "scene": f'{{"format":"bayesboard","version":1,\n"scene":{json.dumps(file["scene"])},\n',
        "lesson": f'"lesson":{json.dumps(file["lesson"])},\n',
        "nodes": f'"nodes":{json.dumps(file["nodes"])}}}\n',
    }
    digests = {name: sha256(part.encode()).hexdigest()[:20] for name, part in parts.items()}
    entry = {"document": "1-2-3-4", "edited": True, "title": "Old", "size": len(file["nodes"])}
    entry |= {"lesson": file["lesson"]["title"], "parts": digests, "acknowledged": 5, "savedAt": 9}
    node = file["nodes"][0]["name"]
    journal = [
        [5, {"op": "new"}],  # The save holds this one already.
        [6, {"op": "rename", "node": node, "name": "Renamed"}],
        [7, {"op": "move", "positions": {node: [-400, 30]}, "repeated": False}],
    ]
    tab.page.goto(f"{tab.url}/_stcore/health")
    tab.page.evaluate(_STORE_VERSION_1, [entry, parts, journal])
    if way != "its tab":
        tab.page.evaluate("sessionStorage.clear()")
    if way == "Recent":
        recent(tab.open("/?example=asia")).get_by_role("button", name="Old").click()
    else:
        tab.open()
    expect(tab.node("Renamed")).to_be_visible()
    tab.settle().reload()
    if way != "a new tab":
        tab.page.keyboard.press("p")  # The file is presenting, which hides the menus.
    saved = checked(native.loads(tab.download("Download .json").read_text("utf-8")))
    expected = editing.rename(checked(native.loads(text)), node, "Renamed")
    expected = expected.with_settings(LessonSettings.of(expected).replace(presenting=False))
    assert saved.positions["Renamed"] == (-400, 30)
    # The address chooses the page, and a longer name may push its neighbours aside.
    assert saved.replace(page=expected.page, positions=expected.positions) == expected


def test_a_table_that_is_stored_in_several_parts_outlasts_a_reload(tab, tmp_path):
    states, rng = list(map(str, range(60))), np.random.default_rng(0)
    roots = [Variable(name, states, [], np.full(60, 1 / 60)) for name in "AB"]
    net = Network([*roots, Variable("C", states, ["A", "B"], rng.dirichlet([1] * 60, (60, 60)))])
    assert len(native.dump_parts(Scene(net))["nodes"]) > 2
    (path := tmp_path / "wide.json").write_text(native.dumps(Scene(net)), "utf-8")
    tab.open("/build").press("Open").upload(path).click("C", click_count=2)
    tab.page.keyboard.type("D\n")
    expect(tab.settle().reload().node("D")).to_be_visible()
    tab.press("Undo").reload()
    assert native.loads(tab.download("Download .json").read_text("utf-8")).network == net
