"""Start the app and a browser, and use the app as a person would. Benchmarks use this too."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import Error, expect

from board.pages import PAGES

ROOT = Path(__file__).parent.parent.parent
PATIENCE_MS = 30_000
# Chromium renders its address bar as a page, for every profile. This list replaces Playwright's.
_NEEDLESS = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "HttpsUpgrades,PaintHolding,Translate,MediaRouter"
)

expect.set_options(timeout=PATIENCE_MS)


both_hosts = pytest.mark.parametrize("host", ["server", "site"], indirect=True)
"""Runs a test of `tab` on Streamlit, and again on the site with the network cut after one load."""


class Server:
    """`streamlit run` on a free port of this machine."""

    def __init__(self, *arguments, script=ROOT / "app.py", options=()):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://localhost:{self.port}"
        self.command = [sys.executable, "-m", "streamlit", "run", str(script)]
        self.command += [f"--server.port={self.port}", "--server.headless=true", *options]
        self.command += ["--", *arguments]

    def start(self):
        self.process = subprocess.Popen(self.command, cwd=ROOT, stdout=subprocess.DEVNULL)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(600):
            try:
                direct.open(f"{self.url}/_stcore/health", timeout=5).close()
                return self
            except OSError:
                assert self.process.poll() is None, "The server stopped while starting."
                time.sleep(0.1)
        self.stop()
        raise TimeoutError("The server did not start.")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


class Site:
    """A built site under a sub-path, on a plain file server. It starts and stops like a Server."""

    PATH = "/course/notes"

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.sent = []
        """The path and length of each file that has been sent."""
        self.missing = ""
        """Files with this in their path are refused."""

    def start(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Files, self))
        self._http.socket.listen(128)
        self._http.handle_error = lambda *request: None  # A tab may close in mid-download.
        self.port = self._http.server_port
        self.url = f"http://localhost:{self.port}{self.PATH}"
        Thread(target=self._http.serve_forever, args=[0.02], daemon=True).start()
        return self

    def stop(self):
        self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


class _Files(SimpleHTTPRequestHandler):
    def __init__(self, site, *request):
        self.site = site
        super().__init__(*request, directory=site.folder)

    def translate_path(self, path):
        site = self.site
        there = path.startswith(site.PATH) and not (site.missing and site.missing in path)
        return super().translate_path(path.removeprefix(site.PATH) if there else "/missing")

    def copyfile(self, source, output):
        super().copyfile(source, output)
        self.site.sent.append((self.path, source.tell()))

    def log_message(self, *message):
        pass


def launch(playwright, *flags):
    """A Chrome or Chromium that is installed, else Playwright's own, else None."""
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome"]
    choices = [{"executable_path": path} for path in map(shutil.which, names) if path]
    flags = [f"--disable-features={_NEEDLESS}", *flags]
    for choice in [*choices, {"channel": "chrome"}, {}]:
        try:
            return playwright.chromium.launch(args=flags, **choice)
        except Error:
            continue
    return None


class Tab:
    """One tab on the app. `page` is Playwright's."""

    def __init__(self, context, url):
        self.url = url
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.panel = self.page.locator(".bb-panel")
        self.popover = self.page.locator(".bb-popover")
        self.notice = self.page.locator(".bb-notice:visible")

    def open(self, path="/"):
        self.page.goto(self.url + path)
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def settle(self):
        """Wait until every operation is answered and drawn. Long work may still be going on."""
        self.page.wait_for_selector("[data-bb-settled=true]:not([data-bb-drawing]) .bb-board")
        return self

    def finish(self):
        """Wait for the end of any long work."""
        self.settle().page.wait_for_selector(".bb-app:not([data-bb-working], [data-bb-drawing])")
        return self

    def go(self, title):
        """Switch page through the navigation bar, which is the board's own or Streamlit's."""
        link = self.page_link(title)
        address = link.get_attribute("href")
        link.click()
        if address:  # Streamlit changes it a moment after the board has gone there.
            self.page.wait_for_function(_AT_ADDRESS, arg=address)
        return self.wait_for_page(_titled(title).id)

    def page_link(self, title):
        """A page's link in the navigation bar, after opening any menu that holds it."""
        wanted, find = _titled(title), self.page.get_by_test_id
        link = self.page.locator(f".bb-navigation [data-page={wanted.id}]")
        if link.count():
            if not link.locator("visible=true").count():
                closed = self.page.locator(".bb-navigation details:not([open])")
                holders = closed.filter(has=self.page.locator(f"[data-page={wanted.id}]"))
                holders.locator("> summary:visible").first.click()
            return link.locator("visible=true").first
        if wanted.group:
            find("stTopNavSection").filter(has_text=wanted.group).first.click()
        links = find("stTopNavDropdownLink" if wanted.group else "stTopNavLink")
        return links.filter(has_text=title).first

    def wait_for_page(self, name):
        self.page.wait_for_selector(f"[data-bb-page={name}] .bb-board")
        return self.settle()

    def node(self, name, pane=0):
        return self.page.locator(".bb-pane").nth(pane).locator(f"[data-node={_quoted(name)}]")

    def state(self, name, state):
        return self.node(name).locator(f"[data-state={_quoted(state)}]")

    def edge(self, parent, child, pane=0):
        ends = f"[data-parent={_quoted(parent)}][data-child={_quoted(child)}]"
        return self.page.locator(".bb-pane").nth(pane).locator(ends)

    def names(self):
        return self.page.locator("[data-node]").evaluate_all("all => all.map(n => n.dataset.node)")

    def centre(self, name, pane=0):
        box = self.node(name, pane).locator(".bb-body").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, name, pane=0, **options):
        """Click a node's name."""
        self.node(name, pane).locator(".bb-title").click(**options)
        return self.settle()

    def observe(self, name, state):
        self.state(name, state).click()
        return self.settle()

    def press(self, label):
        """Click a button of the panel, a menu or the toolbar."""
        self.page.get_by_role("button", name=label, exact=True).first.click()
        return self.settle()

    def menu(self, name, label, state=None):
        """Choose from a node's menu."""
        self.click(name, button="right")
        menu = self.page.get_by_role("menu")
        scope = menu.get_by_role("group", name=label) if state else menu
        scope.get_by_role("menuitem", name=state or label, exact=True).click()
        return self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()
        return self.settle()

    def connect(self, parent, child, pane=0):
        return self.drag(self.centre(parent, pane), self.centre(child, pane))

    def check_clean(self):
        assert not self.errors
        if not self.page.is_closed():
            assert self.page.get_by_test_id("stException").all_inner_texts() == []
            assert self.page.get_by_text("met an unexpected").all_inner_texts() == []

    def field(self, key):
        return self.page.locator(f"[data-field={_quoted(key)}]")

    def upload(self, path):
        """Choose a file in the Open menu if that is open, else in the panel."""
        place = self.popover if self.popover.is_visible() else self.panel
        place.locator("input[type=file]").set_input_files(path)
        return self.settle()

    def overlaps(self):
        return self.page.evaluate(_OVERLAPS)

    def edges_through_cards(self):
        return self.page.evaluate(_THROUGH)

    def cell(self, row, column):
        return self.page.locator(f'[data-row="{row}"][data-column="{column}"]')

    def type_cell(self, row, column, text):
        self.cell(row, column).click()
        self.page.keyboard.type(text + "\n")
        return self.settle()

    def download(self, label):
        """The path of what a button of the Save menu downloads."""
        self.press("Save")
        with self.page.expect_download() as download:
            self.press(label)
        self.popover.wait_for(state="hidden")
        return download.value.path()

    def link(self):
        """The link that the Save menu shows."""
        return self.press("Save").page.locator(".bb-link").text_content()

    def panel_scrolls(self):
        return self.panel.evaluate("panel => panel.scrollHeight > panel.clientHeight + 1")


class OfflineTab(Tab):
    """A tab on the site that loses its network as soon as it has loaded once."""

    def open(self, path="/"):
        super().open(path).page.wait_for_function(KEPT_FOR_OFFLINE)
        self.page.context.set_offline(True)
        return self


KEPT_FOR_OFFLINE = "() => navigator.serviceWorker.controller !== null"


def _titled(title):
    return next(page for page in PAGES.values() if page.label == title)


def _quoted(name):
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


_AT_ADDRESS = """address =>
  new URL(address).pathname.replace(/[/]$/, "") === location.pathname.replace(/[/]$/, "")"""

_OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".bb-body")].map((body) =>
    [body.parentElement.dataset.node, body.getBoundingClientRect()]);
  return boxes.flatMap(([a, p], i) => boxes.slice(0, i)
    .filter(([, q]) => p.left < q.right && q.left < p.right && p.top < q.bottom && q.top < p.bottom)
    .map(([b]) => [a, b]));
}"""

_THROUGH = """() => {
  const nodes = [...document.querySelectorAll("[data-node]")].map((node) => {
    const { e, f } = node.transform.baseVal.consolidate().matrix;
    return [node.dataset.node, e, f, node.querySelector(".bb-body").getBBox()];
  });
  return [...document.querySelectorAll(".bb-edge")].flatMap((edge) => {
    const [line, { parent, child }] = [edge.querySelector(".bb-line"), edge.dataset];
    const length = line.getTotalLength();
    const points = Array.from({ length: 40 }, (_, i) => line.getPointAtLength((length * i) / 40));
    return nodes.filter(([name, x, y, { width, height }]) => name !== parent && name !== child &&
      points.some((p) => Math.abs(p.x - x) < width / 2 - 3 && Math.abs(p.y - y) < height / 2 - 3),
    ).map(([name]) => [parent, child, name]);
  });
}"""
