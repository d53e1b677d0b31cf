"""Use the app in an ordinary Firefox, with real mouse and keys, through Mozilla's Marionette.

Playwright drives only its own build of Firefox, which is not what a class has installed.
"""

import json
import shutil
import time

from marionette_driver import By
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.marionette import Marionette

from .driver import PATIENCE_MS

# Marionette's own profile turns off updates, telemetry and Mozilla's services. With these, no
# name is even looked up.
_OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
_LISTEN = """window.errors ??= [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""


def installed():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def until(condition):
    """The first true value of `condition`."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except (NoSuchElementException, StaleElementException):
            pass
        time.sleep(0.05)
    raise TimeoutError("Firefox did not get there.")


class Firefox:
    """One window on the app. Its methods follow those of `driver.Tab`, with CSS selectors."""

    def __init__(self, url, folder):
        self.url = url.replace("localhost", "127.0.0.1")
        self.downloads = folder / "downloads"
        self.downloads.mkdir()
        prefs = _OFFLINE | {
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        self.client = Marionette(
            bin=installed(),
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=prefs,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
        )
        self.client.start_session()
        extra = self.script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.client.set_window_rect(width=1280 + extra[0], height=720 + extra[1])

    def close(self):
        self.client.quit(in_app=False, clean=True)
        self.client.cleanup()

    def script(self, body, *arguments):
        return self.client.execute_script(body, arguments, sandbox=None)

    def open(self, path):
        self.client.navigate("about:blank")
        self.client.navigate(self.url + path)
        self.script(_LISTEN)
        return self.settle()

    def reload(self):
        self.check_clean()
        self.client.refresh()
        self.script(_LISTEN)
        return self.settle()

    def settle(self):
        self.find("[data-bb-settled=true]:not([data-bb-drawing], [data-bb-working]) .bb-board")
        return self

    def check_clean(self):
        assert not self.script("return window.errors")
        assert "met an unexpected" not in self.text("body")

    def find(self, selector):
        return until(lambda: self.client.find_element(By.CSS_SELECTOR, selector))

    def count(self, selector):
        return len(self.client.find_elements(By.CSS_SELECTOR, selector))

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def shows(self, selector, words):
        try:
            until(lambda: words in self.text(selector))
        except TimeoutError:
            raise AssertionError(f"{words!r} is not in {self.text(selector)!r}") from None
        return self

    def centre(self, selector):
        box = self.script("return arguments[0].getBoundingClientRect()", self.find(selector))
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def mouse(self, point):
        pointer = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return pointer.pointer_move(*point, duration=0)

    def click_at(self, point, button=0, times=1):
        mouse = self.mouse(point)
        for _ in range(times):
            mouse.click(button=button)
        mouse.perform()
        # Or the next click in this place would count as part of a double click.
        self.client.actions.release()
        return self.settle()

    def click(self, selector, **options):
        return self.click_at(self.centre(selector), **options)

    def drag(self, start, end):
        self.mouse(start).pointer_down().pointer_move(*end, duration=100).pointer_up().perform()
        self.client.actions.release()
        return self.settle()

    def type(self, keys, holding=None):
        keyboard = self.client.actions.sequence("key", "keyboard")
        if holding:
            keyboard.key_down(holding)
        keyboard.send_keys(keys).perform()
        self.client.actions.release()
        return self.settle()

    def press(self, label):
        """Click a button that is on the screen."""
        search = """return [...document.querySelectorAll("button")].find((button) =>
          (button.ariaLabel ?? button.textContent) === arguments[0] && button.checkVisibility())"""
        until(lambda: self.script(search, label)).click()
        self.client.actions.release()
        return self.settle()

    def go(self, title):
        self.client.find_element(By.LINK_TEXT, title).click()
        self.find(f"[data-bb-page={title.lower()}]")
        return self.settle()

    def observe(self, name, value):
        return self.click(state(name, value))

    def download(self, label, pattern):
        """The path of what a button of the Save menu downloads."""
        self.press("Save").press(label)

        def finished():
            whole = not any(self.downloads.glob("*.part"))
            return whole and [path for path in self.downloads.glob(pattern) if path.stat().st_size]

        return until(finished)[0]


def node(name, part=".bb-title"):
    return f"[data-node={json.dumps(name)}] {part}"


def state(name, value):
    return node(name, f"[data-state={json.dumps(value)}]")
