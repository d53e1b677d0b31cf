"""The longest single answer, in CPU time, to every tool, operation and format on large scenes.

A Session is driven with no browser. Long work is followed for a few slices only, and whatever
changes the network is undone. `python -m benchmarks.stalls munin` lists one scene's slow answers.
"""

import argparse
import base64
import gc
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from board.channel.session import Session
from board.pages import PAGES
from board.view import Op, op
from board.workspace import Workspace, operations, set_op
from engine import Scene, homework
from engine.formats import FORMATS
from engine.model.scene import MAX_TIMELINE_STEPS
from tests.board.arguments import KINDS, Arguments

from .harness import Measure, timed
from .heavy_work import wide_table
from .marking import class_zip, varied_assignment
from .networks import chain, grid, polytree, published
from .visitor import Held

_LIMIT = 0.2
_SLICES = 4
_AFTER_THE_WORK_OF = {"adopt_graph": "search", "adopt_sequence_fit": "fit"}
"""Operations whose buttons wait for a tool's result."""


class Tab:
    """What a browser does, less the drawing."""

    def __init__(self) -> None:
        self._session, self._held, self._sent = Session(), Held(), 0
        self._exchange(greeting={})

    @property
    def workspace(self) -> Workspace:
        assert self._session.workspace
        return self._session.workspace

    def _answer(self, message: dict[str, Any]) -> bytes:
        self._session.receive({"client": "tab", "has": list(self._held.keys), **message})
        return self._session.answer()

    def _exchange(self, **message: object) -> float:
        seconds, answer = timed(self._answer, message)
        self._payload = msgspec.json.decode(answer)
        self._held.take(self._payload)
        return seconds

    def send(self, operation: Op, slices: int = _SLICES) -> float:
        """The longest of the answers to it."""
        self._sent += 1
        laps = [self._exchange(operations=[[self._sent, operation]])]
        while self._held.lacks(self._payload) or (self._payload["working"] and len(laps) < slices):
            laps.append(self._exchange())
        return max(laps)


def _upload(kind: str, name: str, content: bytes) -> Op:
    return op(kind, name=name, content=base64.b64encode(content).decode())


def _cases() -> list[Op]:
    return [op("go", page="learn"), op("draw_cases", count=800_000)]


def _timeline() -> list[Op]:
    steps = op("resize_timeline", steps=MAX_TIMELINE_STEPS)
    return [op("example", name="robot"), op("go", page="time"), steps, op("simulate_run")]


def _hand_ins() -> list[Op]:
    assignment = varied_assignment()
    return [
        op("go", page="homework"),
        op("set", settings="HomeworkSettings", values={"tool": "mark"}),
        _upload("open_file", "assignment.json", homework.lecturers_copy(assignment).encode()),
        _upload("open_file", "class.zip", class_zip(assignment)),
    ]


SCENES: dict[str, tuple[str, Callable[[], Any], Callable[[], list[Op]]]] = {
    "munin": ("munin", lambda: published("munin"), list),
    "chain": ("a chain of 10,000", lambda: chain(9_990), list),
    "polytree": ("a polytree of 10,000", lambda: polytree(9_990), list),
    "table": ("a table of 10 million entries", lambda: wide_table("ABCDEF"), list),
    "grid": ("a 20 × 20 grid", lambda: grid(400), list),
    "cases": ("a million cases of alarm", lambda: published("alarm"), _cases),
    "timeline": ("100,000 steps", lambda: chain(1), _timeline),
    "hand-ins": ("500 hand-ins", lambda: chain(2), _hand_ins),
}


def _gestures(scene: Scene) -> Iterator[tuple[str, str, Op]]:
    """The name of each, the page that it is made on, and its operation."""
    for page in PAGES.values():
        for tool in page.tools:
            yield f"{page.id}/{tool.id}", page.id, set_op(page.settings.of(scene), tool=tool.id)
    for key in (key for key, known in FORMATS.items() if known.writable):
        yield f"menu {key}", "build", op("choose_format", key=key)
        yield f"download {key}", "build", op("download", key=key)
    arguments = Arguments(random.Random(0), scene)
    node = max(scene.network.values(), key=lambda node: node.table.size)
    arguments.node, arguments.states = node.name, node.states
    arguments.edge = node.parents[0], node.name
    for kind in KINDS:
        folders = operations._handlers[kind][0].__module__.split(".")
        yield kind, folders[2] if folders[1] == "pages" else "build", arguments.of(kind)


def stalls(name: str, only: str = "") -> Iterator[tuple[float, str]]:
    _, network, setting_up = SCENES[name]
    gc.set_threshold(2000, 10, 2**31 - 1)  # As on a server, which collects in full when idle.
    tab = Tab()
    workspace = tab.workspace
    workspace.open(Scene(network()))
    for operation in setting_up():
        tab.send(operation, sys.maxsize)
    start = workspace.history.now
    for gesture, page, operation in _gestures(start.scene):
        if only and not any(gesture.startswith(each) for each in only.split(",")):
            continue
        workspace.history.now = start
        workspace.menu = workspace.focus = None
        gc.collect(1)
        yield tab.send(op("go", page=page), 1), f"go {page}"
        if tool := _AFTER_THE_WORK_OF.get(gesture):
            tab.send(set_op(PAGES[page].settings.of(start.scene), tool=tool), sys.maxsize)
        workspace.menu = "save" if gesture.startswith("menu ") else None
        yield tab.send(operation), gesture
        if workspace.scene.network is not start.scene.network:
            yield tab.send(op("undo"), 1), f"undo {gesture}"


def rows() -> Iterator[Measure]:
    for name, (description, _, _) in SCENES.items():
        seconds, gesture = max(stalls(name))
        yield Measure(f"Longest answer ({gesture})", description, 1e3 * seconds, "ms", 1e3 * _LIMIT)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.stalls", description=__doc__)
    parser.add_argument("scene", choices=SCENES)
    parser.add_argument("only", nargs="?", default="", help="how the gestures' names begin")
    given = parser.parse_args()
    for seconds, gesture in stalls(given.scene, given.only):
        if seconds > _LIMIT:
            print(f"{1e3 * seconds:6.0f} ms  {gesture}", flush=True)


if __name__ == "__main__":
    main()
