import numpy as np

from board.pages.build.sheet import Sheet
from board.workspace.typed_rows import TypedRows
from engine import editing
from tests.board.support import do, opened
from tests.support import example_scene


def test_a_half_typed_row_takes_effect_once_its_extra_state_is_removed():
    scene = Sheet(example_scene("student"), "Grade").typed(0, 0, [["0.1", "0.9"], ["0.9", "0.9"]])
    workspace = opened(scene, "build")
    told = do(workspace, "remove_state", node="Grade", index=2)
    assert told.startswith("Half-typed rows of Grade that now sum to 1 took effect.")
    assert "dropped" not in told
    assert workspace.scene.network["Grade"].table[0, 0].tolist() == [0.1, 0.9]
    assert Sheet(workspace.scene, "Grade").drafts == {1: ["0.9", "0.9"]}
    workspace.undo()
    assert (workspace.scene.network, TypedRows.of(workspace.scene)) == (
        scene.network,
        TypedRows.of(scene),
    )


def test_a_draft_waits_follows_edits_and_can_be_mended():
    start = example_scene("student")
    scene = Sheet(start, "Grade").typed(1, 0, [["0.15"]])
    assert scene.network == start.network
    scene = editing.rename_state(editing.rename(scene, "Difficulty", "D"), "D", "d1", "hard")
    sheet = Sheet(scene, "Grade")
    assert sheet.drafts == {1: ["0.15", "0.25", "0.7"]}
    assert sheet.complemented().network["Grade"].table[0, 1].tolist() == [0.15, 0.25, 0.6]
    assert np.allclose(
        sheet.normalised().network["Grade"].table[0, 1], np.array([15, 25, 70]) / 110
    )
    assert TypedRows.of(sheet.reverted(1)).rows == ()
