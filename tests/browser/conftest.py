import os

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from hosts.site.build import build

from .driver import OfflineTab, Server, Site, Tab, launch


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # A machine with no graphics card would emulate one, at a quarter of each page's cost.
        started = launch(playwright, "--disable-gpu")
        if started is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chrome or Chromium was found; try `playwright install chromium`.")
        yield started
        started.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory):
    """The static site, built once a run by whichever process needs it first."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if os.environ.get("PYTEST_XDIST_WORKER") else shared
    with FileLock(shared / "site.lock"):
        if not (shared / "site" / "index.html").exists():
            build(shared / "site")
    return shared / "site"


@pytest.fixture(scope="session")
def site(browser, site_folder):
    """Use it as `server` is used: `Tab(new_visitor(), site.url).open("/?example=asia")`."""
    with Site(site_folder) as running:
        yield running


@pytest.fixture
def new_visitor(browser):
    """Makes browser profiles that share nothing."""
    contexts = []

    def make(**options):
        # Painting the frames of sliding bars would take a tenth of the run.
        usual = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(**usual | options))
        return contexts[-1]

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def host(request):
    """Streamlit's server, unless the test is marked `both_hosts`."""
    return request.getfixturevalue(getattr(request, "param", "server"))


@pytest.fixture
def tab(new_visitor, host):
    """A tab that is not yet open on any address. It must end without an error."""
    made = (OfflineTab if isinstance(host, Site) else Tab)(new_visitor(), host.url)
    yield made
    made.check_clean()
