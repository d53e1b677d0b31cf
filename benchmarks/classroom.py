"""A class on one server: forty visitors who click every two seconds, over loopback.

Each visitor speaks Streamlit's websocket protocol as the board does, and checks that every answer
holds its own evidence and nobody else's.
"""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from statistics import quantiles
from typing import Any

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from board.shared.examples import example
from tests.browser.driver import Server

from .harness import Measure

_VISITORS, _CLICKS_EACH, _PAUSE = 40, 10, 2.0
_NETWORKS = ("burglary", "student", "portfolio", "collider")
_PATIENCE = 120
_WORKING_PAUSE = 0.03
"""As in web/channel/channel.js."""


class Visitor:
    def __init__(self, socket: ClientConnection, number: int, network: str, page: str) -> None:
        self.socket, self.name, self.page = socket, f"visitor {number}", page
        self.network, self.rng = example(network).network, random.Random(number)
        self.widget = self.fragment = ""
        self.sent = self.attempt = 0
        self.texts: set[str] = set()
        self.evidence: dict[str, str] = {}

    async def receive(self) -> ForwardMsg:
        reply: ForwardMsg = ForwardMsg.FromString(await self.socket.recv(decode=False))
        return reply

    async def rerun(self, **message: object) -> dict[str, Any]:
        """Send a message of the board, and return the payload that answers it."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.fragment_id = self.fragment
        if self.widget:
            state = request.rerun_script.widget_states.widgets.add(id=self.widget)
            self.attempt += 1
            message |= {"client": self.name, "has": list(self.texts), "attempt": self.attempt}
            state.json_value = json.dumps({"message": message})
        await self.socket.send(request.SerializeToString())
        while True:
            reply = await self.receive()
            component = reply.delta.new_element.bidi_component
            if component.id.endswith("board"):
                payload: dict[str, Any] = json.loads(component.bytes)
                self.widget, self.fragment = component.id, reply.delta.fragment_id
                if payload["attempt"] == self.attempt:
                    self.texts = _named_texts(payload)
                    return payload

    async def send(self, **operation: object) -> dict[str, Any]:
        self.sent += 1
        return await self.rerun(operations=[[self.sent, operation]])

    async def click(self) -> float:
        """Click any state, check the answer, and return how long it took."""
        node = self.rng.choice(list(self.network.values()))
        state = self.rng.choice(node.states)
        if self.evidence.pop(node.name, None) != state:
            self.evidence[node.name] = state
        start = time.perf_counter()
        payload = await self.send(op="observe", node=node.name, state=state)
        seconds = time.perf_counter() - start
        bars = payload["panes"][0]["bars"]
        pressed = {name: self.network[name].states[i] for name in bars for i in bars[name][3]}
        if (payload["client"], pressed) != (self.name, self.evidence):
            raise AssertionError(f"{self.name} expected {self.evidence} and got {pressed}.")
        return seconds


def _named_texts(payload: dict[str, Any]) -> set[str]:
    """The digests that a browser holds after this answer."""
    if not payload["client"]:
        return set()
    steps = payload["trail"]["past"] + payload["trail"]["future"]
    return {
        *payload["saves"][-1]["parts"].values(),
        *(digest for _, _, parts in steps for digest in parts),
        *(pane[key] for pane in payload["panes"] for key in ("graph", "positions")),
    }


@asynccontextmanager
async def _visit(
    server: Server, number: int, network: str, page: str = ""
) -> AsyncIterator[Visitor]:
    address = f"ws://localhost:{server.port}/_stcore/stream"
    async with connect(address, proxy=None, max_size=None, max_queue=None) as socket:
        visitor = Visitor(socket, number, network, page)
        await visitor.rerun()
        await visitor.rerun(greeting={"address": {"example": network}})
        yield visitor


async def _student(server: Server, number: int) -> list[float]:
    await asyncio.sleep(_PAUSE * number / _VISITORS)
    async with _visit(server, number, _NETWORKS[number % len(_NETWORKS)]) as visitor:
        times = []
        for _ in range(_CLICKS_EACH):
            await asyncio.sleep(_PAUSE * visitor.rng.uniform(0.75, 1.25))
            times.append(await visitor.click())
        return times


async def _keep_sampling(server: Server, finished: list[int]) -> None:
    """Run a million samples again and again. Each message earns one slice of the work."""
    async with _visit(server, _VISITORS, "asia", "sampling") as visitor:
        await visitor.send(op="observe", node="xray", state="yes")
        for seed in range(1000):
            values = {"samples": 1_000_000, "seed": seed}
            payload = await visitor.send(op="set", settings="SamplingSettings", values=values)
            while payload["working"]:
                await asyncio.sleep(_WORKING_PAUSE)
                payload = await visitor.rerun()
            finished.append(seed)


async def _class_p95(server: Server, sampling: bool) -> float:
    finished: list[int] = []
    sampler = asyncio.create_task(_keep_sampling(server, finished)) if sampling else None
    students = await asyncio.gather(*(_student(server, n) for n in range(_VISITORS)))
    if sampler and not sampler.cancel():
        sampler.result()
    if sampling and not finished:
        raise AssertionError("No run of a million samples finished, so the load was not shown.")
    return quantiles([1000 * seconds for times in students for seconds in times], n=20)[-1]


async def _growth_over_clicks(server: Server) -> float:
    async with _visit(server, 0, "burglary") as visitor:
        sizes = []
        for clicks in (500, 2000):
            for _ in range(clicks):
                await visitor.click()
            sizes.append(_megabytes(server))
        return sizes[1] - sizes[0]


def _megabytes(server: Server) -> float:
    return float(psutil.Process(server.process.pid).memory_info().rss) / 2**20


def rows() -> Iterator[Measure]:
    with Server() as server:
        growth = asyncio.run(asyncio.wait_for(_growth_over_clicks(server), _PATIENCE))
        yield Measure("Memory gained over 2,000 clicks", "burglary", growth, "MB", 5)
        before = _megabytes(server)
        for sampling, who in ((False, "40 visitors"), (True, "40 visitors, one more sampling")):
            p95 = asyncio.run(asyncio.wait_for(_class_p95(server, sampling), _PATIENCE))
            yield Measure("95% of clicks answered within", who, p95, "ms", 300)
            if not sampling:
                yield Measure(
                    "Memory kept after they leave", who, _megabytes(server) - before, "MB", 20
                )
