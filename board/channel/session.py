"""The server's end of the channel to one browser tab.

The tab greets a new session with its autosave. After that, each message holds every operation
that has not been acknowledged, so none is lost when Streamlit merges or drops reruns. A large
message comes in parts.
"""

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from engine import EngineError
from engine.formats import native
from engine.formats import read

from board.shared import examples
from board import layout
from board.workspace.history import Version
from board.workspace import apply
from board.view import op
from .parcels import Inbox
from .parcels import Part
from board.workspace import Workspace


class Saved(msgspec.Struct):
    document: str
    edited: bool
    text: str


class Greeting(msgspec.Struct):
    saved: Saved | None = None
    own: bool = False
    """Whether `saved` is this tab's work, and not only the browser's latest."""
    address: dict[str, str] = {}
    """What the address names, unless the page was only reloaded."""


class Message(msgspec.Struct):
    client: str
    operations: list[tuple[int, dict[str, Any]]] = []
    has: frozenset[str] = frozenset()
    """Digests of the texts that the tab holds, which need not be sent again."""
    greeting: Greeting | None = None
    part: Part | None = None
    """A piece of another message's JSON."""


class Session:
    def __init__(self) -> None:
        self.workspace: Workspace | None = None
        self.client: str | None = None
        self.acknowledged = 0
        self.has: frozenset[str] = frozenset()
        self.inbox = Inbox()
        self.drawn = False
        self.left: list[Version] = []
        """Work that was changed and then left within one message, which the tab has yet to save."""

    def receive(self, message: Message) -> None:
        if message.part and (whole := self.inbox.add(message.part)):
            message = msgspec.convert(json.loads(whole) | {"has": message.has}, Message)
        greeting = message.greeting if message.client != self.client else None
        if greeting:
            self.workspace, restored = _first_workspace(greeting)
            # Changes to a document that did not open must not be made to another.
            void = [] if restored else [number for number, _ in message.operations]
            self.client, self.acknowledged = message.client, max(void, default=0)
        if self.workspace is None or message.client != self.client:
            return
        self.has = message.has
        fresh = [entry for entry in message.operations if entry[0] > self.acknowledged]
        if not (fresh or greeting):
            return
        workspace, self.left = self.workspace, []
        if not greeting:
            workspace.notice = workspace.download = None
        versions = [workspace.history.now]
        for self.acknowledged, operation in fresh:
            with _surviving(workspace, "That change failed."):
                apply(workspace, operation)
            versions.append(workspace.history.now)
        if greeting:
            with _surviving(workspace, "That could not be opened."):
                _open_address(workspace, greeting)
        latest = {version.document: version for version in versions[1:]}
        latest.pop(workspace.history.now.document, None)
        self.left = [version for version in latest.values() if version.edited]


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    session: Session = st.session_state["session"]
    return session


@contextmanager
def _surviving(workspace: Workspace, failure: str) -> Iterator[None]:
    """Report any error. The tab sends its stored work at each start, so none may end the answer."""
    try:
        yield
    except EngineError as error:
        workspace.tell(f"{failure} {error}", "error")
    except Exception as error:
        logging.getLogger(__name__).exception(failure)
        workspace.tell(f"{failure} Bayesboard met an unexpected {type(error).__name__}.", "error")


def _first_workspace(greeting: Greeting) -> tuple[Workspace, bool]:
    """The workspace to start with, and False if it stands in for an autosave that did not open."""
    default, saved = Workspace(examples.example(examples.DEFAULT)), greeting.saved
    if saved is None:
        return default, True
    with _surviving(default, "The autosave could not be opened, and is kept under Recent."):
        scene = native.loads(saved.text)
        if not greeting.own:
            scene = scene.with_settings(scene.teaching.replace(presenting=False, concealed=False))
        return Workspace(scene, saved.document, saved.edited), True
    return default, False


def _open_address(workspace: Workspace, greeting: Greeting) -> None:
    """Open what the address names, else the FILE of the command line if the tab is new."""
    before = workspace.history.now
    if greeting.address:
        apply(workspace, op("address", **greeting.address))
    elif sys.argv[1:] and not greeting.own:
        _open_file(workspace, Path(sys.argv[1]))
    if workspace.history.now.document != before.document and not greeting.own:
        # The browser's latest work was only a fallback: this tab starts afresh.
        workspace.history.past.clear()


def _open_file(workspace: Workspace, path: Path) -> None:
    try:
        scene, notes = read(path)
    except EngineError as error:
        # Visitors to a shared server need not learn where the file lies.
        reason = str(error).replace(str(path), path.name)
        workspace.tell(f"{path.name} was not opened. {reason}", "error")
    else:
        workspace.amend(workspace.scene.without_lesson())
        workspace.open(layout.for_file(scene, path.name), notes)
