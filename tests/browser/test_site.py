"""What only the static site does: it shows a picture first, loads Python, and keeps itself."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from board.workspace import links
from hosts.site.build import build
from tests.support import ROOT, example_scene

from .driver import KEPT_FOR_OFFLINE, Site, Tab
from .tour import tour

_STORED = """async () => [localStorage.length, sessionStorage.length, document.cookie.length,
    ...[await indexedDB.databases(), await caches.keys(),
        await navigator.serviceWorker.getRegistrations()].map((list) => list.length)]"""


@pytest.fixture
def own_site(browser, site_folder):
    """A server that the test may stop or break."""
    with Site(site_folder) as running:
        yield running


def test_a_first_visit_is_retried_works_offline_and_makes_figures(own_site, new_visitor):
    tab = Tab(new_visitor(), own_site.url)
    asked = []
    tab.page.context.on("request", lambda request: asked.append(request.url))
    own_site.missing = "/packages."
    tab.page.goto(f"{tab.url}/?example=asia")
    expect(tab.state("tub", "yes")).to_contain_text("1.0%")
    tab.state("asia", "yes").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("The download failed")
    own_site.missing = ""
    tab.press("Try again").page.wait_for_function(KEPT_FOR_OFFLINE)
    expect(tab.state("tub", "yes")).to_contain_text("5.0%")
    expect(tab.page.locator(".bb-loading")).to_be_hidden()
    assert sum(dict(own_site.sent).values()) <= 12e6
    assert all(url.removeprefix("blob:").startswith("http://localhost:") for url in asked)

    own_site.stop()
    tab.page.goto(f"{tab.url}/sampling")
    tab.wait_for_page("sampling").press("Converge").finish()
    expect(tab.panel.locator(".js-plotly-plot").first).to_be_visible()
    tab.go("Evidence").page.go_back()
    tab.wait_for_page("sampling").page.go_forward()
    expect(tab.wait_for_page("evidence").state("tub", "yes")).to_contain_text("5.0%")
    own_site.start()

    # Python takes seconds to start, so this visitor is also the author of a figure.
    box = tab.press("Save").press("Live figure…").page.get_by_role("dialog").locator("textarea")
    expect(box).to_have_value(re.compile("picture="))
    code = box.input_value()
    # The stored work has a picture too.
    tab.page.add_init_script("Worker.prototype.postMessage = () => {}")
    tab.page.reload()
    expect(tab.state("tub", "yes")).to_contain_text("5.0%")
    expect(tab.page.locator(".bb-loading")).to_be_visible()
    tab.check_clean()
    tab.page.close()
    check_figures_in_another_origin(own_site, new_visitor, code)


def test_a_new_build_replaces_the_old_and_work_outlasts_python(site_folder, new_visitor, tmp_path):
    folder = shutil.copytree(site_folder, tmp_path / "site")
    (folder / "CNAME").write_text("kept")
    with Site(folder) as site:
        tab = Tab(new_visitor(), site.url).open().observe("Alarm", "true")
        tab.page.wait_for_function(KEPT_FOR_OFFLINE)
        files = build(folder, ROOT / "examples/networks/asia.json")
        present = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
        assert present == {*files, "site-files.txt"}
        assert (folder / "CNAME").read_text() == "kept"
        site.sent.clear()
        tab.page.add_init_script(
            "navigator.serviceWorker.oncontrollerchange = () => (window.replaced = true)"
        )
        tab.page.reload()
        tab.page.wait_for_function("() => window.replaced")
        expect(tab.settle().state("Burglary", "true")).to_contain_text("37.4%")
        assert not [path for path, _ in site.sent if re.search(r"/(python|board)\.\w+\.bin", path)]

    # A change that stops Python is withdrawn.
    tab.page.workers[0].evaluate("() => { onmessage = () => postMessage({ failed: true }); }")
    tab.state("Earthquake", "true").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("Python stopped")
    tab.press("Try again").observe("JohnCalls", "true").observe("JohnCalls", "true")
    expect(tab.state("Burglary", "true")).to_contain_text("37.4%")

    newcomer = Tab(tab.page.context, tab.url)
    newcomer.page.add_init_script("Worker.prototype.postMessage = () => {}")
    newcomer.page.goto(f"{tab.url}/")
    expect(newcomer.state("tub", "yes")).to_contain_text("1.0%")


def test_the_notices_hold_whole_licences(site_folder):
    text = (site_folder / "NOTICES.txt").read_text("utf-8")
    for words in [
        "Exhibit B",  # Pyodide's
        "PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2",
        "OTHER DEALINGS IN THE FONT SOFTWARE",
        "Khan Academy and other contributors",
        "NumPy Developers",
    ]:
        assert words in text
    assert "<year>" not in text[: text.index("numpy ")]


def test_every_kind_of_address_has_a_picture_before_python(own_site, new_visitor):
    own_site.missing = "/python."
    tab = Tab(new_visitor(), own_site.url)
    link = links.encode(example_scene("sprinkler"))
    for address, node in [
        ("/", "Burglary"),
        ("/independence?example=asia", "tub"),
        ("/?lesson=explaining-away&step=2", "Earthquake"),
        ("/?example=asia&seen=asia:yes", "tub"),
        (f"/build/#scene={link}", "WetGrass"),
    ]:
        tab.page.goto(tab.url + address)
        expect(tab.node(node)).to_be_visible()
    tab.check_clean()


def check_figures_in_another_origin(own_site, new_visitor, code):
    """They start when touched, and store nothing."""
    own_site.sent.clear()
    page = new_visitor().new_page()
    page.goto(f"http://127.0.0.1:{own_site.port}{own_site.PATH}/NOTICES.txt")
    page.set_content(code * 2)
    first, second = (page.frame_locator("iframe").nth(i) for i in range(2))
    tub = '[data-node="tub"] [data-state="yes"]'
    for figure in first, second:
        expect(figure.locator(tub)).to_contain_text("5.0%")
    assert not page.workers
    assert not [path for path, _ in own_site.sent if "/python." in path]
    first.locator('[data-node="xray"] [data-state="yes"]').click()
    expect(first.locator(tub)).to_contain_text("33.8%")
    first.get_by_role("button", name="Reset").click()
    expect(first.locator(tub)).to_contain_text("5.0%")
    assert len(page.workers) == 1
    assert page.frames[1].evaluate(_STORED) == [0] * 6


def test_python_in_the_browser_says_what_python_here_says(site, new_visitor):
    tab = Tab(new_visitor(), site.url)
    tab.page.goto(f"{tab.url}/?assignment=week-1")
    tab.field("student").fill("typed before Python")
    expect(tab.settle().field("student")).to_have_value("typed before Python")
    (worker,) = tab.page.workers
    # From here on the test is the page.
    tab.page.evaluate("Worker.prototype.postMessage = () => {}")
    differences = tour(
        lambda text: worker.evaluate(
            """(data) => new Promise((resolve) => {
                self.postMessage = ({ answer }) => resolve(answer);
                onmessage({ data });
            })""",
            text,
        )
    )
    assert differences == []
