"""Opening an uploaded network, and opening it again when it could be read in another way."""

from dataclasses import dataclass

from engine import EngineError
from engine import InvalidQuery
from engine.formats import ParentOrder
from engine.formats import code_page
from engine.formats import reading

from board import layout
from board.view import markup
from board.view import op
from board.workspace import operation
from board.workspace import Workspace

_ORDERS: dict[ParentOrder, tuple[str, str]] = {
    "standard": ("The format's own", "The last parent varies fastest"),
    "pyagrum": ("pyAgrum's", "The first parent varies fastest"),
}


@dataclass(frozen=True)
class Doubtful:
    """The last file, kept while the user may still pick another encoding or parent order."""

    name: str
    content: bytes
    document: str
    code_page: str | None
    parent_order: ParentOrder | None
    chosen_encoding: str | None
    chosen_order: ParentOrder | None


def open_upload(
    workspace: Workspace,
    name: str,
    content: bytes,
    encoding: str | None = None,
    parent_order: ParentOrder | None = None,
) -> bool:
    """Whether the file opened. If not, the work stays and the Open menu says why."""
    found = None
    try:
        found = reading(content, name, encoding, parent_order)
    except EngineError as error:
        problem = f"{markup.name(name)} was not opened. {markup.escape(str(error))}"
        workspace.scratch["file problem"] = problem
    else:
        workspace.open(layout.for_file(found.scene, name), found.notes)
    legacy, order = encoding or code_page(content), found.parent_order if found else None
    document = workspace.history.now.document
    last = Doubtful(name, content, document, legacy, order, encoding, parent_order)
    workspace.scratch["doubtful file"] = last if legacy or order else None
    return found is not None


def doubtful(workspace: Workspace) -> Doubtful | None:
    last: Doubtful | None = workspace.scratch.get("doubtful file")
    return last if last and last.document == workspace.history.now.document else None


def order_choice(last: Doubtful) -> str:
    buttons = (
        markup.button(
            label,
            op("reopen_file", parent_order=order),
            pressed=order == last.parent_order,
            tip=tip,
        )
        for order, (label, tip) in _ORDERS.items()
    )
    offer = f"If tables look wrong, open {markup.name(last.name)} again in another parent order:"
    return markup.note(offer) + markup.row(*buttons)


@operation("reopen_file")
def reopen_file(workspace: Workspace, parent_order: ParentOrder) -> None:
    last = doubtful(workspace)
    if last is None:
        raise InvalidQuery("The file is no longer here. Open it again.")
    if parent_order != last.parent_order:
        open_upload(workspace, last.name, last.content, last.chosen_encoding, parent_order)
