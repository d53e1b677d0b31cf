"""Opening and tidying a network that takes more than one answer."""

import base64

import pytest

from board import layout
from board.screen import screen
from board.view import op
from board.workspace import jobs
from engine import Graph, Network, Scene
from engine.formats import FORMATS, native, read_bytes, write_text

from .support import do, finished, opened, said
from .test_session import CLICK, Browser

NAMES = [f"V{i}" for i in range(400)]
TREE = Network.uniform(Graph(NAMES, [(NAMES[i // 3], NAMES[i + 1]) for i in range(399)]))
BIF = write_text(TREE, "bif")[0].encode()
BOTH_WAYS = [key for key, known in FORMATS.items() if known.reader and known.writer]


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)


@pytest.fixture
def under_way():
    workspace = opened("burglary")
    do(workspace, "observe", node="Alarm", state="true")
    do(workspace, "open_file", name="<tree>.bif", content=BIF)
    assert "Opening &lt;tree&gt;.bif…" in screen(workspace).panel[-1]
    return workspace


@pytest.mark.parametrize("key", BOTH_WAYS)
def test_a_file_opens_as_if_at_once(key):
    workspace, name = opened("burglary", "build"), f"tree{FORMATS[key].extensions[0]}"
    content = write_text(TREE, key)[0].encode()
    do(workspace, "open_file", name=name, content=content)
    assert "Alarm" in workspace.scene.network
    finished(workspace)
    whole = layout.for_file(read_bytes(content, name)[0], name)
    assert (workspace.scene.network, workspace.scene.positions) == (whole.network, whole.positions)


def test_it_stays_stopped_until_it_is_continued(under_way):
    do(under_way, "stop")
    assert "stopped" in finished(under_way).panel[-1]
    assert under_way.scene.evidence == {"Alarm": "true"}
    do(under_way, "stop", stopped=False)
    finished(under_way)
    assert under_way.scene.network == TREE


def test_undo_gives_it_up_and_leaves_the_step_before(under_way):
    assert do(under_way, "undo") == "Opening <tree>.bif was given up."
    finished(under_way)
    assert under_way.scene.evidence == {"Alarm": "true"}


def test_a_later_opening_takes_its_place(under_way):
    do(under_way, "example", name="asia")
    finished(under_way)
    assert "tub" in under_way.scene.network


def test_a_fault_late_in_the_file_leaves_the_work_and_says_why():
    workspace = opened("burglary")
    scene = workspace.scene
    do(workspace, "open_file", name="cut.bif", content=BIF[:-20])
    finished(workspace)
    assert workspace.scene is scene
    assert "cut.bif was not opened. Line" in said(workspace)


def test_a_change_in_the_message_that_ends_it_is_saved(monkeypatch):
    browser = Browser("burglary")
    held = browser.texts
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 60)
    browser.send(CLICK, op("open_file", name="tree.bif", content=base64.b64encode(BIF).decode()))
    left, now = browser.last["saves"]
    text = "".join((held | browser.last["texts"])[digest] for digest in left["parts"].values())
    assert native.loads(text).evidence == {"Alarm": "true"}
    assert (browser.scene.network, now["edited"]) == (TREE, False)


def test_tidying_keeps_the_page_that_was_turned_to_meanwhile():
    piled = Scene(TREE, positions=dict.fromkeys(NAMES, (0.0, 0.0)))
    workspace = opened(piled, "build")
    do(workspace, "tidy")
    assert "Tidying…" in screen(workspace).panel[-1]
    do(workspace, "go", page="independence")
    finished(workspace)
    assert (workspace.scene.positions, workspace.scene.page) == (layout.tidy(TREE), "independence")


def test_recent_work_waits_for_the_long_changes_in_its_journal():
    piled = Scene(TREE, positions=dict.fromkeys(NAMES, (0.0, 0.0)))
    workspace, journal = (
        opened("burglary", "build"),
        [op("tidy"), op("move", positions={"V0": (1, 2)})],
    )
    do(workspace, "restore", text=native.dumps(piled), journal=journal)
    finished(workspace)
    assert workspace.scene.positions == layout.tidy(TREE) | {"V0": (1, 2)}
