import pytest

from board.menus.opening import doubtful
from board.workspace import Workspace
from engine import Scene
from engine.formats import FORMATS, read_bytes, write_text
from tests.board.support import do, enter, opened, press, said
from tests.engine.formats import samples
from tests.engine.formats.support import GARDEN, assert_same_model, changed

MARKED = changed(samples.XDSL, 'name="Garden"', 'app="aGrUM 3.4.0"').encode()


def test_the_parent_order_can_be_overruled_and_undone():
    workspace = Workspace(Scene(GARDEN))
    do(workspace, "open_file", name="<b>.xdsl", content=MARKED)
    do(workspace, "menu", name="open")
    assert "open <b>.xdsl again in another parent order" in said(workspace)
    for _ in range(2):  # A double click
        do(workspace, "reopen_file", parent_order="standard")
    assert workspace.scene.network["Grass"].table.tolist() == GARDEN["Grass"].table.tolist()
    workspace.undo()
    assert workspace.scene.network["Grass"].parents == ("Hose", "Rain")


def test_the_choice_is_offered_only_for_the_open_file_and_where_it_matters():
    workspace = Workspace(Scene(GARDEN))
    do(workspace, "open_file", name="a.xdsl", content=MARKED)
    do(workspace, "open_file", name="a.bif", content=samples.BNLEARN.encode())
    scene = workspace.scene
    do(workspace, "reopen_file", parent_order="standard")
    assert (doubtful(workspace), workspace.scene, workspace.notice.tone) == (None, scene, "error")


def test_a_file_that_does_not_open_leaves_the_work_and_says_why_once():
    workspace = opened("burglary")
    scene = workspace.scene
    do(workspace, "open_file", name="a.bif", content=b"network x { } variable")
    assert workspace.scene is scene
    assert "a.bif was not opened. Line 1" in said(workspace)
    do(workspace, "menu", name="open")
    assert "not opened" not in said(workspace)


def test_a_file_opens_again_in_another_encoding():
    workspace = opened("burglary")
    content = write_text(GARDEN, "bif")[0].replace("Rain", "Дождь").encode("koi8-r")
    do(workspace, "open_file", name="a.bif", content=content)
    enter(workspace, "network encoding", "KOI8-R")
    assert "Дождь" in workspace.scene.network


@pytest.mark.parametrize("known", [f for f in FORMATS.values() if f.writable], ids=lambda f: f.name)
def test_the_save_menu_gives_the_format_that_is_chosen(known):
    workspace = opened(Scene(GARDEN, "My garden"))
    do(workspace, "menu", name="save")
    press(workspace, known.name)
    press(workspace, f"Download {known.extensions[0]}")
    _, name, written = workspace.download
    assert name == f"My-garden{known.extensions[0]}"
    if known.reader:
        network = read_bytes(written.encode(), name)[0].network
        assert set(network.graph.edges) == set(GARDEN.graph.edges)
        if known is not FORMATS["dagitty"]:
            assert_same_model(network, GARDEN)
