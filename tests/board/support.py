"""Use the board as a person would, with no host: read what a tool says, and press its buttons."""

import json
from html.parser import HTMLParser

from board.menus import menu
from board.screen import screen
from board.view import Scrolling, op
from board.workspace import Workspace, apply
from tests.support import example_scene


def opened(scene, page="evidence", tool=None):
    """A workspace on a scene, or on the example of that name, at one tool of a page."""
    workspace = Workspace(example_scene(scene) if isinstance(scene, str) else scene)
    workspace.go(page)
    if tool:
        press(workspace, tool=tool)
    return workspace


def do(workspace, kind, /, **arguments):
    """Send an operation as a tab would, and return the text of its notice."""
    workspace.notice = None
    apply(workspace, op(kind, **arguments))
    return workspace.notice.text if workspace.notice else ""


def finished(workspace):
    """The screen once its long work is done."""
    while (shown := screen(workspace)) and workspace.jobs.running:
        pass
    return shown


class Html(HTMLParser):
    """The words and the controls of some blocks. A formula reads as its LaTeX."""

    def __init__(self, blocks):
        super().__init__()
        self.words, self.tags, self.buttons, self.fields = [], set(), [], {}
        self._button = None
        for block in blocks:
            if isinstance(block, str | Scrolling):
                self.feed(getattr(block, "html", block))
        self.close()

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        self.tags.add(tag)
        self.words.append(own.get("data-latex", "" if tag in ("b", "i", "sub", "sup") else " "))
        if tag == "button":
            self._button = own | {"label": ""}
            self.buttons.append(self._button)
        if "data-field" in own:
            self.fields[own["data-field"]] = own

    def handle_endtag(self, tag):
        if tag == "button":
            self._button = None

    def handle_data(self, data):
        self.words.append(data)
        if self._button:
            self._button["label"] += data

    @property
    def text(self):
        return " ".join("".join(self.words).split())


def panel(workspace):
    return Html(menu(workspace) or finished(workspace).panel)


def said(workspace):
    """The words of the open menu, else of the tool, without the tabs."""
    return Html(menu(workspace) or finished(workspace).panel[1:]).text


def press(workspace, label=None, tool=None, **typed):
    """Press the first button with this label or tip, or a tool's tab. `typed` fills fields."""
    shown = panel(workspace)
    for button in shown.buttons:
        if (
            button.get("data-tool") == tool
            if tool
            else label in (button["label"], button.get("title"))
        ):
            values = {key: field.get("value") for key, field in shown.fields.items()} | typed
            return _send(workspace, button["data-op"], values)
    raise AssertionError(f"No button {label or tool} among {[b['label'] for b in shown.buttons]}.")


def enter(workspace, key, value):
    """Change a field that sends an operation."""
    return _send(workspace, panel(workspace).fields[key]["data-change"], {key: value})


def _send(workspace, written, values):
    sent = json.loads(written, object_hook=lambda o: values[o["$field"]] if "$field" in o else o)
    return do(workspace, sent.pop("op"), **sent)
