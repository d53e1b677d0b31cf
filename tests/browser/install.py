"""Fetch Playwright's Chromium if this machine has no browser.

If that fails, the browser tests skip, or fail where CI is set.
"""

import subprocess
import sys

from playwright.sync_api import sync_playwright

from .driver import launch

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        else:
            browser.close()
