"""The Save menu: the scene as a file, a figure or a link."""

from functools import partial

from board.pages.learn.settings import file_name
from board.view import Blocks, markup, op, text
from board.workspace import Workspace, long_edits, operation
from board.workspace.settings import shareable
from engine import EngineError, InvalidQuery, Scene
from engine.formats import FORMATS
from engine.formats.files import text_work, too_long, unwritten

from . import figures, sharing

_WRITABLE = {key: known for key, known in FORMATS.items() if known.writable}
# Hidden once the browser has agreed to keep its storage.
_ERASABLE = (
    '<p class="bb-text bb-aside bb-erasable">This browser may erase work that is not in a file; '
    "Safari does after seven days without a visit.</p>"
)


def menu(workspace: Workspace) -> Blocks:
    scene, chosen = workspace.scene, workspace.scratch.get("format", next(iter(_WRITABLE)))
    yield markup.heading("As a file") + markup.row(
        *(
            markup.button(known.name, op("choose_format", key=key), pressed=key == chosen)
            for key, known in _WRITABLE.items()
        )
    )
    yield workspace.kept("file offer", (scene, chosen), lambda: _file_offer(scene, chosen))
    yield _ERASABLE
    yield markup.heading("Figure") + figures.BUTTONS + markup.heading("Link")
    yield workspace.kept("link offer", scene, lambda: sharing.offer(scene))


def _file_offer(scene: Scene, key: str) -> str:
    try:
        _, notes = unwritten(shareable(scene, "file"), key)
    except EngineError as error:
        return markup.problem(error)
    if cases := file_name(scene):
        kept = "are inside the file" if key == "json" else "are kept only in a Bayesboard file"
        notes.append(f"The cases of {cases} {kept}. A link leaves them out.")
    label = f"Download {FORMATS[key].extensions[0]}"
    button = markup.row(markup.button(label, op("download", key=key), tone="target"))
    return (markup.callout("<br>".join(map(markup.escape, notes))) if notes else "") + button


@operation("choose_format")
def choose_format(workspace: Workspace, key: str) -> None:
    workspace.scratch["format"] = _writable(key)


@operation("download")
def download(workspace: Workspace, key: str = next(iter(_WRITABLE))) -> None:
    filename = text.file_name(workspace.scene.title, FORMATS[_writable(key)].extensions[0])

    def offer(written: str) -> None:
        workspace.offer(filename, written)
        for note in too_long(written, key):
            workspace.tell(note)

    start = partial(text_work, shareable(workspace.scene, "file"), key)
    long_edits.after(workspace, f"Writing {filename}", start, offer, long_edits.BRIEF)
    workspace.menu = None


def _writable(key: str) -> str:
    if key not in _WRITABLE:
        raise InvalidQuery(f"Bayesboard writes no format called {key}.")
    return key
