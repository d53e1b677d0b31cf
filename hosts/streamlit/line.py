"""The board's messages, on Streamlit's websocket but past its reruns. web/line.js is the other end.

A rerun for each click would cost four times what the board does. Sharing the socket keeps
Streamlit's checks of host and origin, and its reconnection. Messages come as text frames, which
Streamlit never sends. Its front end sees every answer, so each is wrapped in one that it ignores.
"""

import asyncio
import json
import logging
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Lock
from time import monotonic
from weakref import WeakKeyDictionary

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from board import Session

_HEADER = "x-bayesboard-line"
_LONGEST = 25_000_000
"""Characters in one frame. The browser sends anything of over 4 million in parts."""
_REST_SECONDS = 0.002
"""Between two moments of work that nobody waits for."""
_WRAPPER = ForwardMsg(heartbeat_ack=True).SerializeToString() + b"\xc2\x3e"
"""A message that changes nothing, and the tag of its field 1000, which it does not have."""

_lines: dict[str, "_Line"] = {}
_departed: WeakKeyDictionary["Tab", float] = WeakKeyDictionary()
_workers = ThreadPoolExecutor(256, "bayesboard")
"""Enough that no click queues behind others' long work. A thread is made only if all are busy."""


class Tab:
    """A Session, which the page's script and the workers use one at a time."""

    def __init__(self, session: Session) -> None:
        self.session, self.lock = session, Lock()
        self.line: _Line | None = None
        self.reached: set[str] = set()
        """The pages to which messages have taken the board since the page's script last ran."""

    def reply(self, text: str) -> bytes:
        """The empty text only asks what to show."""
        with self.lock:
            if text:
                before = self.session.page
                self.session.receive(json.loads(text))
                self.reached |= {self.session.page} - {before}
            return _wrapped(self.session.answer())

    def use_spare_time(self) -> None:
        with self.lock:
            self.session.use_spare_time()

    def connect(self, changed: bool) -> None:
        """Answer on the websocket of this run, and at once if what is to be shown has `changed`."""
        if line := _lines.get(st.context.headers.get(_HEADER, "")):
            line.loop.call_soon_threadsafe(line.attach, self, changed)


def forget_departed() -> bool:
    """Free the work of tabs that can no longer come back to it, and say whether there were any.

    Streamlit would hold it until other tabs come and go.
    """
    long_ago = monotonic() - st.get_option("server.disconnectedSessionTTL")
    gone = [tab for tab, left in _departed.items() if left < long_ago]
    for tab in gone:
        del _departed[tab]
        tab.session = Session()
    return bool(gone)


def _wrapped(answer: bytes) -> bytes:
    """Its length is a protobuf varint, always of five bytes, so the answer has a fixed place."""
    *low, high = (len(answer) >> 7 * place & 0x7F for place in range(5))
    return b"".join([_WRAPPER, bytes([*(0x80 | digit for digit in low), high]), answer])


def unwrapped(frame: bytes) -> bytes | None:
    """The answer in a frame, or None if the frame is Streamlit's own."""
    return frame[len(_WRAPPER) + 5 :] if frame.startswith(_WRAPPER) else None


class _Line:
    """One websocket. A message holds all that is unanswered, so only the latest need wait."""

    def __init__(self, send: Send) -> None:
        self.loop, self._send = asyncio.get_running_loop(), send
        self._tab: Tab | None = None
        self._waiting: str | None = None
        self._stirred = asyncio.Event()

    def attach(self, tab: Tab, changed: bool) -> None:
        self._tab, tab.line = tab, self
        _departed.pop(tab, None)
        if changed:
            self.take("")
        self._stirred.set()

    def take(self, text: str) -> None:
        self._waiting = text or self._waiting or ""
        if text and self._tab:
            self._tab.session.interrupt()
        self._stirred.set()

    async def keep_answering(self) -> None:
        while True:
            await self._until_stirred()
            self._stirred.clear()
            if self._tab and self._waiting is not None:
                await self._answer(self._tab)

    async def _until_stirred(self) -> None:
        while (tab := self._tab) and tab.session.can_use_time:
            await asyncio.sleep(_REST_SECONDS)
            if self._stirred.is_set():
                return
            await self.loop.run_in_executor(_workers, tab.use_spare_time)
        await self._stirred.wait()

    def close(self) -> None:
        # A tab may be back on another line before this one is found to be dead.
        if (tab := self._tab) and tab.line is self:
            tab.line, _departed[tab] = None, monotonic()
            tab.session.leave()

    async def _answer(self, tab: Tab) -> None:
        text, self._waiting = self._waiting or "", None
        try:
            answer = await self.loop.run_in_executor(_workers, tab.reply, text)
        except Exception:
            logging.getLogger("bayesboard").exception("A message was not answered")
            return
        with suppress(OSError, RuntimeError):  # The tab has just closed.
            await self._send({"type": "websocket.send", "bytes": answer})


class Lines:
    """Takes the text frames out of each websocket. Streamlit reads only those that it admits."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            await self._app(scope, receive, send)
            return
        key = MutableHeaders(scope=scope)[_HEADER] = uuid.uuid4().hex
        line = _lines[key] = _Line(send)

        async def all_but_text() -> Message:
            while True:
                event = await receive()
                text = event.get("text")
                if text is None:
                    return event
                if len(text) <= _LONGEST:
                    line.take(text)

        answering = asyncio.create_task(line.keep_answering())
        try:
            await self._app(scope, all_but_text, send)
        finally:
            answering.cancel()
            line.close()
            del _lines[key]
