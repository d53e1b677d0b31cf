"""The lessons that ship in examples/lessons. A file's number gives its place, not its name."""

from functools import cache

from board.shared.examples import FOLDER
from board.view import markup, op
from board.workspace import Workspace
from board.workspace.settings import checked
from engine.formats import native
from engine.model.scene import Lesson


@cache
def catalogue() -> dict[str, Lesson]:
    paths = sorted(FOLDER.glob("lessons/*.json"))
    lessons = {path.stem.partition("-")[2]: native.loads(path.read_text("utf-8")) for path in paths}
    return {name: found for name, scene in lessons.items() if (found := checked(scene).lesson)}


def show(workspace: Workspace) -> None:
    cards = (
        markup.card(f"{number}. {found.title}", found.description, op("lesson", name=name))
        for number, (name, found) in enumerate(catalogue().items(), 1)
    )
    st.html(markup.stack(cards))
