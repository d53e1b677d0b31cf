"""A scripted visitor, who speaks on Streamlit's websocket as the board in a browser does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import msgspec
from streamlit.proto.BackMsg_pb2 import BackMsg
from websockets.asyncio.client import ClientConnection, connect

from board.channel.parcels import MAX_PART, Part
from hosts.streamlit.line import unwrapped

Payload = dict[str, Any]

_WORKING_PAUSE = 0.03
"""As in web/channel/channel.js."""


class Visitor:
    def __init__(self, socket: ClientConnection, name: str) -> None:
        self.name, self._socket = name, socket
        self._sent = self._attempt = 0
        self._held = Held()

    async def exchange(self, **message: object) -> Payload:
        """Send one message of the board, and return the payload that answers it."""
        self._attempt += 1
        message |= {"client": self.name, "has": list(self._held.keys), "attempt": self._attempt}
        await self._socket.send(msgspec.json.encode(message), text=True)
        while True:
            if answer := unwrapped(await self._socket.recv(decode=False)):
                payload: Payload = msgspec.json.decode(answer)
                self._held.take(payload)
                if payload["attempt"] == self._attempt:
                    return payload

    async def send(self, **operation: object) -> Payload:
        """Send an operation, in parts if it is large, and fetch all the texts of its answer."""
        self._sent += 1
        operations, content = [[self._sent, operation]], str(operation.get("content", ""))
        parcel, texts = f"parcel {self._sent}", dict[int | None, str]()
        if len(content) > MAX_PART:
            texts[0], operation["content"] = content, {parcel: 0}
        texts[None] = msgspec.json.encode({"client": self.name, "operations": operations}).decode()
        starts = [
            (file, at) for file, text in texts.items() for at in range(0, len(text), MAX_PART)
        ]
        if len(starts) == 1:
            payload = await self.exchange(operations=operations)
        else:
            for index, (file, at) in enumerate(starts):
                part = Part(parcel, index, len(starts), texts[file][at : at + MAX_PART], file)
                payload = await self.exchange(part=msgspec.to_builtins(part))
        while self._held.lacks(payload):
            payload = await self.exchange()
        return payload

    async def next_slice(self) -> Payload:
        """Each message earns one slice of long work."""
        await asyncio.sleep(_WORKING_PAUSE)
        return await self.exchange()


class Held:
    """The texts that a browser holds."""

    def __init__(self) -> None:
        self.keys: set[str] = set()
        """The digests of texts, and the keys of pieces of texts."""

    def lacks(self, payload: Payload) -> bool:
        return not named_texts(payload) <= self.keys

    def take(self, payload: Payload) -> None:
        for key in payload.get("texts", ()):
            digest, *place = key.split("/")
            last = not place or int(place[0]) + 1 == int(place[1])
            self.keys.add(digest if last else key)
        named = named_texts(payload)
        self.keys = {key for key in self.keys if key.split("/")[0] in named}


def parts_of(save: Payload) -> list[str]:
    """The digests that make up its file."""
    sections = ([own] if isinstance(own, str) else own for own in save["parts"].values())
    return [digest for section in sections for digest in section]


def named_texts(payload: Payload) -> set[str]:
    """The digests of the texts that a browser needs for this answer."""
    if not payload["client"]:
        return set()
    steps = payload["trail"]["past"] + payload["trail"]["future"]
    return {
        *(digest for save in payload["saves"] for digest in parts_of(save)),
        *(digest for _, _, parts in steps for digest in parts),
        *(pane[key] for pane in payload["panes"] for key in ("graph", "positions")),
        *(payload["download"] or ())[2:],
    }


@asynccontextmanager
async def visit(
    port: int, name: str, example: str = "burglary", page: str = "evidence"
) -> AsyncIterator[Visitor]:
    address = f"ws://localhost:{port}/_stcore/stream"
    async with connect(address, proxy=None, max_size=None, max_queue=None) as socket:
        run = BackMsg()
        run.rerun_script.page_name = "" if page == "evidence" else page
        await socket.send(run.SerializeToString())
        visitor = Visitor(socket, name)
        await visitor.exchange(greeting={"address": {"example": example}})
        yield visitor
