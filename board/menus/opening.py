"""The Open menu: examples, a file, and that file again when it could be read in another way."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from board import layout
from board.pages.homework import marking
from board.pages.learn.data import arrival
from board.shared import encodings, examples
from board.view import Blocks, inputs, markup, op, text
from board.workspace import Workspace, long_edits, operation
from board.workspace.jobs import or_raise
from engine import EngineError, InvalidQuery
from engine.data.reading import holds_cases
from engine.formats import FORMATS, ParentOrder, code_page, reading_work
from engine.formats.common.parent_order import REMEDY
from engine.formats.common.parsed import Reading
from engine.work import Work, part

_ORDERS: dict[ParentOrder, tuple[str, str]] = {
    "standard": ("The format's own", "The last parent varies fastest"),
    "pyagrum": ("pyAgrum's", "The first parent varies fastest"),
}


class _File(NamedTuple):
    """With the encoding and the parent order that the user chose, if any."""

    name: str
    content: bytes
    encoding: str | None
    parent_order: ParentOrder | None

    def read(self) -> Work[Reading | EngineError]:
        try:
            reading = reading_work(self.content, self.name, self.encoding, self.parent_order)
            found = yield from part(reading, 0, 0.7)
            scene = yield from part(layout.for_file_work(found.scene, self.name), 0.7, 1)
        except EngineError as error:
            return error.with_traceback(None)
        return replace(found, scene=scene)


@dataclass(frozen=True)
class Doubtful:
    """The last file, kept while the user may still pick another encoding or parent order."""

    file: _File
    document: str
    code_page: str | None
    parent_order: ParentOrder | None


def menu(workspace: Workspace) -> Blocks:
    yield markup.row(
        markup.button("New network", op("new")), markup.command("Recent work…", "recent")
    )
    names = text.listing((known.name for known in FORMATS.values() if known.reader), most=12)
    yield markup.heading("From a file")
    yield inputs.upload(
        "network file", f"{names}, gzipped or not; or a sheet of cases.", op("open_file")
    )
    if problem := workspace.scratch.get("file problem"):
        yield markup.problem(problem)
    last = doubtful(workspace)
    if last and last.parent_order:
        yield _order_choice(last)
    if last and last.code_page:
        label = f"If names look wrong, open {last.file.name} again as"
        yield encodings.picker("network encoding", label, last.code_page, op("reopen_file"))
    yield markup.heading("Examples") + markup.row(
        *(
            markup.button(scene.title, op("example", name=name), tip=scene.description)
            for name, scene in examples.catalogue().items()
        )
    )


def _order_choice(last: Doubtful) -> str:
    buttons = (
        markup.button(
            label,
            op("reopen_file", parent_order=order),
            pressed=order == last.parent_order,
            tip=tip,
        )
        for order, (label, tip) in _ORDERS.items()
    )
    name = markup.name(last.file.name)
    offer = f"If tables look wrong, open {name} again in another parent order:"
    return markup.note(offer) + markup.row(*buttons)


@operation("open_file")
def open_file(
    workspace: Workspace,
    name: str,
    content: bytes,
    encoding: str | None = None,
    parent_order: ParentOrder | None = None,
) -> None:
    """If the file does not open, the work stays and the menu says why."""
    forget_problem(workspace)
    workbook = holds_cases(name) and content.startswith(b"PK")  # A zip, but not of hand-ins.
    if not workbook and marking.take_file(workspace, name, content):
        return
    if holds_cases(name):
        arrival.begin(workspace, arrival.Arrival(name, content))
        return
    workspace.menu = None
    file = _File(name, content, encoding, parent_order)
    long_edits.after(workspace, f"Opening {name}", file.read, partial(_take, workspace, file))


def _take(workspace: Workspace, file: _File, found: Reading | EngineError) -> None:
    name, content, encoding, _ = file
    order = None
    if isinstance(found, EngineError) and holds_cases(name, content):
        arrival.begin(workspace, arrival.Arrival(name, content, encoding))
        return
    try:
        read = or_raise(found)
        order = read.parent_order
        notes = [note.replace(REMEDY, f"the Open menu, or {REMEDY}") for note in read.notes]
        workspace.open(read.scene, notes)
    except EngineError as error:
        workspace.scratch["file problem"] = f"{name} was not opened. {error}"
    legacy, document = encoding or code_page(content), workspace.history.now.document
    last = Doubtful(file, document, legacy, order)
    workspace.scratch["doubtful file"] = last if legacy or order else None
    if legacy or "file problem" in workspace.scratch:
        workspace.menu = "open"


@operation("reopen_file")
def reopen_file(
    workspace: Workspace, encoding: str | None = None, parent_order: ParentOrder | None = None
) -> None:
    last = doubtful(workspace)
    if last is None:
        raise InvalidQuery("The file is no longer here. Open it again.")
    if encoding or parent_order != last.parent_order:
        chosen = encoding or last.file.encoding, parent_order or last.file.parent_order
        open_file(workspace, last.file.name, last.file.content, *chosen)


def doubtful(workspace: Workspace) -> Doubtful | None:
    last: Doubtful | None = workspace.scratch.get("doubtful file")
    return last if last and last.document == workspace.history.now.document else None


def forget_problem(workspace: Workspace) -> None:
    workspace.scratch.pop("file problem", None)
