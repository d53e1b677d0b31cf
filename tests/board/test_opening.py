from board.menus.opening import doubtful, open_upload, order_choice
from board.view import op
from board.workspace import Workspace, apply
from engine import Scene
from tests.engine.formats import samples
from tests.engine.formats.support import GARDEN, changed

MARKED = changed(samples.XDSL, 'name="Garden"', 'app="aGrUM 3.4.0"').encode()


def test_the_parent_order_can_be_overruled_and_undone():
    workspace = Workspace(Scene(GARDEN))
    assert open_upload(workspace, "<b>.xdsl", MARKED)
    assert "&lt;b&gt;.xdsl" in order_choice(doubtful(workspace))
    for _ in range(2):  # A double click
        apply(workspace, op("reopen_file", parent_order="standard"))
    assert workspace.scene.network["Grass"].table.tolist() == GARDEN["Grass"].table.tolist()
    workspace.undo()
    assert workspace.scene.network["Grass"].parents == ("Hose", "Rain")


def test_the_choice_is_offered_only_for_the_open_file_and_where_it_matters():
    workspace = Workspace(Scene(GARDEN))
    open_upload(workspace, "a.xdsl", MARKED)
    open_upload(workspace, "a.bif", samples.BNLEARN.encode())
    scene = workspace.scene
    apply(workspace, op("reopen_file", parent_order="standard"))
    assert (doubtful(workspace), workspace.scene, workspace.notice.tone) == (None, scene, "error")
