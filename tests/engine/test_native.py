import json
from pathlib import Path

import pytest

from engine import UnreadableFile
from engine.formats import native

RELEASED = (Path(__file__).parent / "version-1.json").read_text("utf-8")


def test_a_file_of_version_1_opens_whole():
    scene = native.loads(RELEASED)
    written, released = json.loads(native.dumps(scene)), json.loads(RELEASED)
    settings = written["scene"].pop("settings")
    settings["build"]["drafts"] = settings.pop("typed_rows")["rows"]
    for own in filter(lambda value: "tool" in value, map(released["scene"].get, settings)):
        own |= {field: own[field].lower() for field in ("tool", "view") if field in own}
    assert written | {"version": 1, "scene": written["scene"] | settings} == released
    assert native.loads(native.dumps(scene)) == scene
    assert scene.network["B"].table.tolist() == [[0.1, 0.2, 0.7], [1 / 3] * 3]
    assert scene.evidence == {"B": (1, 2, 0), "A": "yes"}
    assert scene.lesson.steps[1].scene.network["C"].table.tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":1', '"version":99', "Update Bayesboard"),
        ('"title":"Every field"', '"colour":"red"', "unknown field `colour`"),
        ('"A":"yes"', '"A":"maybe"', "A has no state 'maybe'"),
        ("[0.3,0.7]", "[0.3,0.3,0.4]", "table of U has 3 numbers"),
        ("[0.3,0.7]", "[0.3,0.7", r"Line \d+"),
        ('"network":0', '"network":4', "Step 1"),
    ],
)
def test_a_damaged_file_names_the_fault(old, new, message):
    with pytest.raises(UnreadableFile, match=message):
        native.loads(RELEASED.replace(old, new))
