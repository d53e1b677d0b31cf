"""A fresh server, other host names, and a proxy. All of them are on this machine's loopback."""

import re
import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect

from hosts.streamlit.navigation import PAGES

from .driver import Server, Tab


@contextmanager
def proxy(server, prefix="", host=None, websockets=True):
    """Yields the port of a proxy that strips `prefix`, and puts `host` in Host if it is given."""

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            head = b""
            while b"\r\n\r\n" not in head and (more := self.request.recv(65536)):
                head += more
            text = head.decode("latin-1")
            upgrade = "upgrade: websocket" in text.lower()
            if not re.match(rf"\w+ {prefix}/", text) or (upgrade and not websockets):
                self.request.sendall(b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n")
                return
            text = text.replace(f" {prefix}/", " /", 1).replace("keep-alive", "close", 1)
            if host:
                text = re.sub(r"Host: .*\r", f"Host: {host}\r", text, count=1)
            with socket.create_connection(("localhost", server.port)) as app, suppress(OSError):
                app.sendall(text.encode("latin-1"))
                other = {app: self.request, self.request: app}
                while data := (end := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[end].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as listening:
        listening.daemon_threads = True
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        try:
            yield listening.server_address[1]
        finally:
            listening.shutdown()


@pytest.fixture(scope="module")
def named_server(browser):
    # Chromium itself sends every name under .localhost to the loopback.
    names = "localhost", "class.localhost"
    with Server(options=[f"--server.allowedHosts={name}" for name in names]) as running:
        yield running


def test_pages_opened_at_once_on_a_fresh_server(named_server, new_visitor):
    pages = list(PAGES)[1::2]
    tabs = [Tab(new_visitor(), named_server.url) for _ in pages]
    for tab, page in zip(tabs, pages, strict=True):
        tab.page.goto(f"{tab.url}/{page}", wait_until="commit")
    for tab, page in zip(tabs, pages, strict=True):
        tab.wait_for_page(page).check_clean()


def test_under_a_prefix_and_a_given_name_the_app_works_and_its_link_copies(
    named_server, new_visitor
):
    with proxy(named_server, "/course/bayes") as port:
        tab = Tab(new_visitor(), f"http://class.localhost:{port}/course/bayes")
        tab.page.add_init_script("delete Navigator.prototype.clipboard")  # As over plain http.
        tab.open("/independence?example=burglary").go("Evidence").observe("Alarm", "true")
        link = tab.reload().link()
        assert link.startswith(tab.url)
        tab.press("Copy").page.keyboard.press("Escape")
        tab.press("Find a node").page.keyboard.press("ControlOrMeta+v")
        expect(tab.page.get_by_placeholder("Find a node")).to_have_value(link)
        other = Tab(new_visitor(), "").open(link)
        expect(other.state("Burglary", "true")).to_contain_text("37.4%")
        tab.check_clean()


@pytest.mark.parametrize("rewritten", [False, True])
def test_under_an_unknown_name_the_page_says_why(named_server, new_visitor, rewritten):
    host = f"localhost:{named_server.port}" if rewritten else None
    # Streamlit looks up this machine's public address if a websocket comes from a strange page.
    with proxy(named_server, host=host, websockets=False) as port:
        page = new_visitor().new_page()
        page.goto(f"http://stranger.localhost:{port}/")
        expect(page.locator("body")).to_contain_text("bayesboard --host stranger.localhost")


def test_links_carry_an_address_that_others_can_open(browser, monkeypatch):
    monkeypatch.setenv("BAYESBOARD_SHARED_HOST", "lab.test")
    with Server() as server, browser.new_context() as context:
        link = Tab(context, server.url).open("/build").press("Save").popover.locator(".bb-link")
        assert link.inner_text().startswith(f"http://lab.test:{server.port}/build#scene=")
