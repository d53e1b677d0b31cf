"""Edits of the graph, and files to save, that take more than one answer."""

import numpy as np
import pytest

from benchmarks.networks import chain
from board.layout import placed
from board.pages.build.graph import shown_text
from board.screen import screen
from board.view import op
from board.workspace import Workspace, jobs, long_edits
from engine import Network, Scene, Variable, editing, posteriors
from engine.formats import FORMATS, files, native, write_text
from engine.formats.common import writing

from .support import do, finished, opened, said
from .test_session import Browser

CHAIN = chain(100)
APART = "\n".join(CHAIN)
RENAMED = APART.replace("V7\n", "v7\n")


@pytest.fixture
def workspace(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    return opened(placed(Scene(CHAIN, evidence={"V7": "s1"})), "build", "graph")


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [("remove", {"nodes": [], "edges": CHAIN.graph.edges}), ("redraw", {"text": APART})],
)
def test_many_edges_go_in_slices_and_each_node_keeps_its_marginal(workspace, kind, arguments):
    do(workspace, kind, **arguments)
    screen(workspace)
    do(workspace, "stop")
    assert "stopped" in finished(workspace).panel[-1] and workspace.scene.network is CHAIN
    do(workspace, "stop", stopped=False)
    finished(workspace)
    priors = posteriors(CHAIN)
    for name, node in workspace.scene.network.items():
        np.testing.assert_allclose(node.table, priors.vector(name))
    do(workspace, "undo")
    assert workspace.scene.network == CHAIN


def test_a_graph_s_text_outlasts_stop_and_a_reload(workspace):
    do(workspace, "redraw", text=APART)
    assert "Drawing the graph…" in screen(workspace).panel[-1]
    do(workspace, "stop")
    reloaded = Workspace(native.loads(native.dumps(workspace.scene)))
    assert shown_text(reloaded.scene) == APART
    assert "has not been taken" in said(reloaded)


def test_a_renamed_node_keeps_its_finding_and_the_place_it_was_given_meanwhile(workspace):
    do(workspace, "redraw", text=RENAMED)
    places = {**workspace.scene.positions, "V7": (-9000.0, 0.0)}
    workspace.commit(workspace.scene.replace(positions=places))
    assert "has not been taken" not in said(workspace)
    scene = workspace.scene
    assert (scene.evidence, shown_text(scene)) == ({"v7": "s1"}, RENAMED)
    assert scene.positions["v7"] == (-9000, 0)
    assert "Renamed V7 to v7" in workspace.notice.text


def test_the_next_operation_of_a_message_waits_a_slice(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 60)
    monkeypatch.setattr(long_edits, "BRIEF", 0)
    browser = Browser("burglary")
    browser.send(op("remove", nodes=["Alarm"], edges=[]), op("add_node", at=[900, 0]))
    assert [*browser.scene.network] == ["Burglary", "Earthquake", "JohnCalls", "MaryCalls", "A"]


@pytest.mark.parametrize("key", [key for key, known in FORMATS.items() if known.writable])
def test_a_large_file_is_written_in_slices(workspace, monkeypatch, key):
    monkeypatch.setattr(long_edits, "BRIEF", 0)
    monkeypatch.setattr(files, "_A_NODE", 10_000)
    do(workspace, "menu", name="save")
    do(workspace, "download", key=key)
    assert (workspace.download, workspace.menu) == (None, None)
    finished(workspace)
    assert workspace.download[2] == write_text(workspace.scene, key)[0]


def test_the_save_menu_writes_no_table(monkeypatch):
    states = [str(at) for at in range(1100)]
    table = np.full((1100, 1100), 1 / 1100)
    workspace = opened(
        Scene(Network([Variable("A", states, [], table[0]), Variable("B", states, ["A"], table)]))
    )
    monkeypatch.setattr(writing, "msgspec", None)
    monkeypatch.setattr(native, "dumps", None)
    do(workspace, "menu", name="save")
    do(workspace, "choose_format", key="xdsl")
    assert "Download .xdsl" in said(workspace) and "does not fit in a link" in said(workspace)


def test_a_download_says_if_it_is_too_large_to_open_again(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 100)
    assert "too large to open here again" in do(opened("burglary"), "download")


def test_a_brief_download_leaves_a_long_edit_alone(workspace):
    do(workspace, "remove", nodes=[], edges=CHAIN.graph.edges)
    do(workspace, "download")
    finished(workspace)
    assert workspace.scene.network == editing.remove(CHAIN, edges=CHAIN.graph.edges)
