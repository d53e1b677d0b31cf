import os

import pytest
from playwright.sync_api import sync_playwright

from .driver import Server, Tab, launch


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        started = launch(playwright)
        if started is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("No Chrome or Chromium was found; try `playwright install chromium`.")
        yield started
        started.close()


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def new_visitor(browser):
    """Makes browser profiles that share nothing."""
    contexts = []

    def make(**options):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 720}, **options))
        return contexts[-1]

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def tab(new_visitor, server):
    """A tab that is not yet open on any address. It must end without an error."""
    made = Tab(new_visitor(), server.url)
    yield made
    made.check_clean()
