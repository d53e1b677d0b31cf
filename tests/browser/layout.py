"""Look at what a tab shows on every screen. LAYOUT_SIZES=390x844,1280x720 picks the screens, and
LAYOUT_SHOTS=folder keeps a picture of each that has a fault."""

import os
import re
from pathlib import Path

_WANTED = os.environ.get("LAYOUT_SIZES", "390x844,768x1024,1280x720,1920x1080")
SIZES = [tuple(map(int, size.split("x"))) for size in _WANTED.split(",")]

_SCRIPT = Path(__file__).with_name("layout_faults.js").read_text("utf-8")
_NOTHING = ":not(*)"
_LISTS = ".bb-scrolling, .bb-scroll"
_TOO_WIDE_FOR_A_PHONE = ".bb-panel *"
_WATCH = """{
  const canvas = CanvasRenderingContext2D.prototype, { clearRect, fillText } = canvas;
  canvas.clearRect = function (...area) {
    window.smallest = Infinity;
    clearRect.apply(this, area);
  };
  canvas.fillText = function (text, ...place) {
    const size = (/([\\d.]+)px/.exec(this.font)[1] * this.getTransform().a) / devicePixelRatio;
    if (text.trim()) window.smallest = Math.min(window.smallest, size);
    fillText.call(this, text, ...place);
  };
}"""


def watch_bitmaps(tab):
    """A diagram's text is painted, so its size has to be noted at the time."""
    tab.page.add_init_script(_WATCH)
    return tab


def faults(tab, scripted=False):
    """On a desk only long lists scroll, and not even those in a `scripted` step on a projector."""
    if tab.page.viewport_size["width"] < 1280:
        rules = {"tapped": True, "mayScroll": {"down": "*", "across": _TOO_WIDE_FOR_A_PHONE}}
    else:
        rules = {"mayScroll": {"down": _NOTHING if scripted else _LISTS, "across": _NOTHING}}
    found = tab.page.evaluate(_SCRIPT, rules)
    # Plotly and Streamlit's bar follow a resize after a delay, so a fault counts once it stays.
    for pause in (150, 400):
        if found:
            tab.page.wait_for_timeout(pause)
            found = tab.page.evaluate(_SCRIPT, rules)
    return found


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    return tab


def survey(tab, place, lesson=False):
    """The faults of what is shown, at each size, presenting and not."""
    found = []
    for presenting, sizes in ((False, SIZES), (True, SIZES[::-1])):
        for width, height in sizes:
            where = f"{place} {width}x{height}{' presenting' * presenting}"
            here = faults(resize(tab, width, height), scripted=lesson and presenting)
            found += [f"{where}: {fault}" for fault in here]
            if here and (folder := os.environ.get("LAYOUT_SHOTS")):
                tab.page.screenshot(path=Path(folder, re.sub(r"\W+", "-", where) + ".png"))
        if presenting:
            tab.page.keyboard.press("Escape")
        else:
            tab.page.get_by_text("Present", exact=True).dispatch_event("click")
        tab.finish()
        assert tab.page.locator("[data-bb-presenting]").count() == (not presenting)
    return found
