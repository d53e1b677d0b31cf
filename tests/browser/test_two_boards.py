"""Two boards on a bare page, from a plain file server, each with its own Session."""

import json
import shutil
import threading
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from board import Session

from .driver import ROOT

_PAGE = """<!doctype html><meta charset="utf-8">
<style>body > div { position: relative !important; height: 560px }</style>
<div id="first"></div><div id="second"></div>
<script type="module">
  import { mount } from "./web/mount.js";
  for (const element of document.querySelectorAll("body > div")) {
    let deliver;
    const send = async (message) => deliver(JSON.parse(await exchange(element.id, message)));
    mount(element, { listen: (given) => (deliver = given), send: (m) => send(JSON.stringify(m)) });
  }
</script>"""


@pytest.fixture
def site(tmp_path):
    (tmp_path / "index.html").write_text(_PAGE)
    shutil.copytree(ROOT / "web", tmp_path / "web")
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_two_boards_do_not_meet(site, new_visitor):
    context, sessions, errors = new_visitor(), defaultdict(Session), []

    def exchange(board, message):
        sessions[board].receive(json.loads(message))
        return sessions[board].answer().decode()

    def load(page):
        sessions.clear()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(site)
        expect(page.locator("[data-bb-settled=true]")).to_have_count(2)
        return page.locator("#first"), page.locator("#second")

    def state(board, node):
        return board.locator(f"[data-node={node}] [data-state=true]")

    def shows(*percentages):
        for board, percentage in zip((first, second), percentages, strict=True):
            expect(state(board, "Burglary")).to_contain_text(percentage)
        expect(page.locator("[data-bb-settled=true]")).to_have_count(2)

    context.expose_function("exchange", exchange)
    page = context.new_page()
    first, second = load(page)
    state(first, "Alarm").click()
    shows("37.4%", "0.1%")
    expect(second.get_by_label("Undo")).to_be_disabled()
    state(second, "Burglary").click()
    shows("37.4%", "100.0%")
    page.keyboard.press("Control+z")
    shows("37.4%", "0.1%")

    page.keyboard.press("?")
    expect(second.get_by_role("dialog")).to_be_visible()
    expect(first.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("Escape")
    first.get_by_role("button", name="Save").click()
    expect(first.locator(".bb-popover")).to_be_visible()
    expect(second.locator(".bb-popover")).to_be_hidden()

    for loaded in (page, context.new_page()):  # A reload, and then a new tab.
        page, (first, second) = loaded, load(loaded)
        shows("37.4%", "0.1%")
    second.get_by_label("Redo").click()
    shows("37.4%", "100.0%")
    first.get_by_label("Undo").click()
    shows("0.1%", "100.0%")
    assert not errors
