"""The board's end of the channel to one browser tab.

The tab greets a new session with its autosave. After that, each message holds every operation
that has not been acknowledged, so none is lost when a host merges or drops messages. A large
message comes in parts.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from board import layout
from board.screen import explained, page_of, screen
from board.shared import examples
from board.shared.operations import open_afresh
from board.view import op
from board.workspace import LessonSettings, Workspace, apply, long_edits, sitting
from board.workspace.history import Version
from board.workspace.trail import resume
from engine import EngineError
from engine.formats import native, read

from .parcels import Inbox, Part
from .payload import payload
from .spare_time import SpareTime


class Saved(msgspec.Struct):
    document: str
    edited: bool
    parts: list[str]
    """The pieces of its native file, as keys of `texts`."""
    texts: dict[str, str]
    trail: Any = None
    stopped: set[str] = set()
    """The labels of the long work that the user had stopped."""
    interrupted: str = ""
    """The label of a long edit that was under way."""


class Greeting(msgspec.Struct):
    saved: Saved | None = None
    own: bool = False
    """Whether `saved` is this tab's work, and not only the browser's latest."""
    address: dict[str, str] = {}
    """What the address names, unless the page was only reloaded."""


class Message(msgspec.Struct):
    client: str
    attempt: int = 0
    """The number of the message, which the answer repeats."""
    operations: list[tuple[int, dict[str, Any]]] = []
    has: frozenset[str] = frozenset()
    """Digests of the texts that the tab holds, which need not be sent again."""
    greeting: Greeting | None = None
    part: Part | None = None
    """A piece of another message's JSON."""


class Session:
    """A host passes on each message with `receive`, and sends back `answer()`."""

    def __init__(self, file: Path | None = None) -> None:
        """A new tab opens `file`, unless its address names something else."""
        self.workspace: Workspace | None = None
        self._file, self._first_page = file, "evidence"
        self._client: str | None = None
        self._acknowledged = self._attempt = 0
        self._has: frozenset[str] = frozenset()
        self._inbox, self._spare = Inbox(), SpareTime()
        self._left: list[Version] = []
        """Work that was changed and then left within one message, which the tab has yet to save."""

    @property
    def page(self) -> str:
        """The page on show. An operation may change it, and then the host's navigation follows."""
        return page_of(self.workspace).id if self.workspace else self._first_page

    def visit(self, page: str) -> None:
        """The user has gone to a page by the host's own navigation."""
        self._first_page = page
        if self.workspace:
            self.workspace.go(page)

    def leave(self) -> None:
        """The tab has gone, perhaps for good. Its long work gives up its memory."""
        self._spare = SpareTime()
        if self.workspace:
            self.workspace.jobs.leave()

    @property
    def can_use_time(self) -> bool:
        """Whether `use_spare_time` has work to do. A host need not call it."""
        return self._spare.job is not None

    def use_spare_time(self) -> None:
        """Do a moment of the work that makes later answers quicker."""
        self._spare.use()

    def interrupt(self) -> None:
        """A message is waiting, so end any slice of long work. Another thread may call this."""
        if self.workspace:
            self.workspace.jobs.interrupted = True

    def receive(self, sent: object) -> None:
        """Take in a message, as the plain values of its JSON."""
        message = msgspec.convert(sent, Message)
        if self.workspace:
            self.workspace.jobs.away = self.workspace.jobs.interrupted = False
        self._attempt, self._has = message.attempt, message.has
        if message.part and (whole := self._inbox.add(message.part)):
            message = msgspec.convert(whole, Message)
        greeting = message.greeting if message.client != self._client else None
        if greeting:
            self.workspace, restored = _first_workspace(greeting)
            self.workspace.go(self._first_page)
            # Changes to a document that did not open must not be made to another.
            void = [] if restored else [number for number, _ in message.operations]
            self._client, self._acknowledged = message.client, max(void, default=0)
        fresh = [entry for entry in message.operations if entry[0] > self._acknowledged]
        if self.workspace is None or message.client != self._client or not (fresh or greeting):
            return
        workspace = self.workspace
        if not greeting:
            workspace.notice = workspace.download = None
            workspace.jobs.hurried = True
        versions = []
        for self._acknowledged, operation in fresh:
            with _surviving(workspace, "That change failed."):
                apply(workspace, operation)
                if self._acknowledged != fresh[-1][0]:
                    versions.append(workspace.history.now)
                    long_edits.hasten(workspace)
            versions.append(workspace.history.now)
        if greeting:
            with _surviving(workspace, "That could not be opened."):
                self._open_address(workspace, greeting)
        latest = {version.document: version for version in versions}
        latest.pop(workspace.history.now.document, None)
        self._left = [version for version in latest.values() if version.edited]

    def answer(self) -> bytes:
        """The payload as JSON. It also does the next slice of any long work."""
        envelope = {
            "client": self._client,
            "attempt": self._attempt,
            "acknowledged": self._acknowledged,
            "receipt": self._inbox.receipt,
        }
        content = self._payload(self.workspace) if self.workspace else {}
        return msgspec.json.encode(envelope | {"page": self.page} | content, enc_hook=_plain)

    def _payload(self, workspace: Workspace) -> dict[str, Any]:
        before = workspace.history.now
        shown = screen(workspace)
        self._spare.plan(workspace)
        if before.edited and before.document != workspace.history.now.document:
            self._left.append(before)  # Long work has opened another document.
        return payload(workspace, shown, self._left, self._has)

    def _open_address(self, workspace: Workspace, greeting: Greeting) -> None:
        """Open what the address names, else the session's file if the tab is new."""
        if not greeting.own:
            sitting.sign_out(workspace)
        before = workspace.history.now
        if greeting.address:
            apply(workspace, op("address", **greeting.address))
        elif self._file and not greeting.own:
            _open_file(workspace, self._file)
        if workspace.history.now.document != before.document and not greeting.own:
            # The browser's latest work was only a fallback: this tab starts afresh.
            workspace.history.past.clear()


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays."""
    return value.tolist()


@contextmanager
def _surviving(workspace: Workspace, failure: str) -> Iterator[None]:
    """Report any error. The tab sends its stored work at each start, so none may end the answer."""
    try:
        yield
    except Exception as error:
        workspace.tell(f"{failure} {explained(error)}", "error")


def _first_workspace(greeting: Greeting) -> tuple[Workspace, bool]:
    """The workspace to start with, and False if it stands in for an autosave that did not open."""
    default, saved = Workspace(examples.example(examples.DEFAULT)), greeting.saved
    if saved is None:
        return default, True
    with _surviving(default, "The autosave could not be opened, and is kept under Recent."):
        text = "".join(saved.texts.get(key, "") for key in saved.parts)
        workspace = Workspace(native.loads(text), saved.document, saved.edited)
        resume(workspace, saved.trail, saved.texts)
        workspace.jobs.held_back = saved.stopped
        if saved.interrupted and greeting.own:
            workspace.tell(f"{saved.interrupted} was given up, after a reload or a restart.")
        if not greeting.own:
            # A hidden answer stays hidden only where a lesson's step asks a question.
            scene = workspace.scene
            teaching = LessonSettings.of(scene)
            concealed = teaching.concealed and scene.lesson is not None
            workspace.amend(
                scene.with_settings(teaching.replace(presenting=False, concealed=concealed))
            )
        return workspace, True
    return default, False


def _open_file(workspace: Workspace, path: Path) -> None:
    try:
        scene, notes = read(path)
    except EngineError as error:
        # Visitors to a shared server need not learn where the file lies.
        reason = str(error).replace(str(path), path.name)
        workspace.tell(f"{path.name} was not opened. {reason}", "error")
    else:
        open_afresh(workspace, layout.for_file(scene, path.name), notes)
