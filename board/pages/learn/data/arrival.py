"""A file on its way in: it is read in slices, and enters the scene only once it has been read."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import ceil, sqrt

from board import layout
from board.layout.sizes import card_size
from board.view import Unfinished
from board.workspace import Workspace
from engine import EngineError, Graph, Network, Scene, UnreadableFile
from engine.data import Columns, NoHeader
from engine.data.layouts import NO_HEADER, plain_layout
from engine.data.reading import layout_of, nodes_for, proposals_work, sheets_named
from engine.data.sheets import sheets_of
from engine.data.tables import Layout
from engine.data.values import interchangeable, meanings_by_truth
from engine.data.variables import Proposal, remarks
from engine.model.enclosure import Enclosure
from engine.spelling import StateMatcher
from engine.work import Work, part

from .. import sources
from ..settings import CaseFile, LearnSettings, Link, without_cases

ARRIVAL, EARLIER = "arriving cases", "network before the cases"
_OPENING = "Opening the file"


@dataclass(eq=False)
class Arrival:
    name: str
    content: bytes
    encoding: str | None = None
    sheet: str | None = None
    headed: bool | None = None
    """Whether the first row holds names, if the user has said."""
    header: tuple[str, ...] | None = None
    """The variable of each column, once confirmed, for a file that names none."""
    afresh: bool = False
    """Whether its columns become a new network even if they fit the open one."""
    again: bool = False
    """Whether it is the scene's own file, read in another way."""
    names: dict[int, str] = field(default_factory=dict)
    """The variables picked for columns, in place of those proposed."""
    problem: EngineError | None = None
    document: str = ""

    def column_names(self, problem: NoHeader) -> tuple[str, ...]:
        taken = set(self.names.values())
        return tuple(
            self.names.get(at, "" if name in taken else name)
            for at, name in enumerate(problem.proposed)
        )


def begin(workspace: Workspace, arrival: Arrival) -> None:
    """If it takes long, `settle` goes on from here, while the Data tool shows the progress."""
    workspace.scratch[ARRIVAL] = replace(
        arrival, problem=None, document=workspace.history.now.document
    )
    workspace.menu = None
    workspace.go("learn")
    workspace.amend(_on_data(workspace.scene))
    with workspace.jobs.slice():
        settle(workspace)


def waiting(workspace: Workspace) -> Arrival | None:
    """The file that is being read, or that has a problem. Opening other work abandons it."""
    arrival: Arrival | None = workspace.scratch.get(ARRIVAL)
    if arrival and arrival.document != workspace.history.now.document:
        del workspace.scratch[ARRIVAL]
        return None
    return arrival


def settle(workspace: Workspace) -> None:
    """Go on with the file that is on its way in, and with any edit that waits for long work."""
    with suppress(Unfinished):
        if (arrival := waiting(workspace)) and not arrival.problem:
            try:
                _take_in(workspace, arrival)
            except EngineError as error:
                arrival.problem = error.with_traceback(None)
            else:
                del workspace.scratch[ARRIVAL]
        sources.go_on(workspace)


def _on_data(scene: Scene) -> Scene:
    return LearnSettings.changed(scene, tool="data")


def _take_in(workspace: Workspace, arrival: Arrival) -> None:
    old = workspace.scene
    replaceable = not old.network or (arrival.again and _only_columns(old))
    net = Network() if arrival.afresh or replaceable else old.network
    enclosure, found, fits = sources.worked_out(
        workspace, "arrival", arrival, _OPENING, lambda: _opened(arrival, net)
    )
    file = CaseFile(name=arrival.name, encoding=arrival.encoding, layout=found)
    if arrival.again:
        file = file.replace(held_out=CaseFile.of(old).held_out)
    scene = without_cases(old).enclosing(CaseFile.KEY, enclosure).with_settings(file)
    whole = sources.book(workspace, scene).table
    if not any(len(column.codes) for column in whole.of.values()):
        raise UnreadableFile(f"There are no cases under the header in row {found.row}.")
    if not nodes_for(list(whole.weighted().weights), net):
        file = file.replace(weights=next(iter(whole.weighted().weights), ""))
    scene = scene.with_settings(file)
    table = sources.table(workspace, scene)
    if fits:
        workspace.commit(scene.with_settings(file.replace(links=named_links(file, table, net))))
        return
    proposed = proposals(workspace, table)
    scene = _of_columns(scene, proposed)
    if replaceable:
        own = without_cases(old.with_network(Network())).with_network(scene.network)
        own = own.enclosing(CaseFile.KEY, enclosure).with_settings(CaseFile.of(scene))
        with workspace.editing(old.network):
            title = old.title or scene.title
            workspace.commit(own.replace(positions=scene.positions, title=title), {})
        workspace.framing += 1
    else:
        sources.open_apart(workspace, scene)
        workspace.scratch[EARLIER] = workspace.history.now.document, old
        workspace.tell(
            f"The columns of {arrival.name} are now nodes. The network that was open is under "
            "Recent work, and Undo brings it back."
        )


def _opened(arrival: Arrival, net: Network) -> Work[tuple[Enclosure, Layout, bool]]:
    """The file, where its table is, and whether enough of its columns are nodes of `net`."""
    sheets, _ = yield from sheets_of(arrival.content, arrival.encoding)
    sheets, found, fits = sheets_named(sheets, arrival.sheet), None, False
    if net and (arrival.headed is not False or arrival.header):
        try:
            found = layout_of(sheets, net, arrival.header)
        except NoHeader:
            if _lacks_header(plain_layout(sheets, arrival.headed), net) and not arrival.headed:
                raise
        else:
            headings = [heading for heading in found.headings if heading]
            fits = 2 * len(nodes_for(headings, net)) >= min(len(headings), len(net))
    if not (found and fits):
        found = plain_layout(sheets, arrival.headed)
    return (yield from part(Enclosure.packing(arrival.content), 0, 1)), found, fits


def _lacks_header(found: Layout, net: Network) -> bool:
    """Whether its first row is a case by its look, or because it holds states of `net`."""
    matchers = [StateMatcher(states) for states in {node.states for node in net.values()}]
    cells = found.repeats[0] if found.repeats else found.headings
    states = sum(any(match(cell) for match in matchers) for cell in cells)
    return found.note == NO_HEADER or 2 * states > len(cells)


def _only_columns(scene: Scene) -> bool:
    """Whether the network is no more than what its file's columns made."""
    linked = {link.node for link in CaseFile.of(scene).links.values()}
    net = scene.network
    bare = net.plain and not net.graph.edges and linked >= set(net)
    return bare and all(interchangeable(scene, name) for name in net)


def proposals(workspace: Workspace, table: Columns) -> dict[str, Proposal]:
    label = "Looking at the columns"
    return sources.worked_out(workspace, "proposals", table, label, lambda: proposals_work(table))


def named_links(file: CaseFile, table: Columns, net: Network) -> dict[str, Link]:
    """The links that hold by name, written down so that they follow a renaming."""
    return {
        heading: link.replace(
            values=meanings_by_truth(table.of[heading], net[link.node].states) | link.values
        )
        for heading, link in sources.links(file, list(table.of), net).items()
    }


def link_for(node: str, proposal: Proposal) -> Link:
    differing = {value: state for value, state in proposal.meanings.items() if value != state}
    return Link(node, dict(differing), proposal.cuts)


def _of_columns(scene: Scene, proposed: dict[str, Proposal]) -> Scene:
    """A scene of its own for the cases of `scene`, with a node for each column worth one."""
    file = CaseFile.of(scene)
    states = {heading: own.states for heading, own in proposed.items() if not own.objection}
    if not states:
        raise UnreadableFile(
            " ".join(["No column holds the states of a variable.", *remarks(proposed)])
        )
    net = Network.uniform(Graph(list(states)), states)
    links = {heading: link_for(heading, proposed[heading]) for heading in states}
    own = Scene(net, positions=in_rows(net), page="learn").with_settings(file.replace(links=links))
    own = own.enclosing(CaseFile.KEY, scene.enclosures[CaseFile.KEY])
    return own.replace(title=layout.title_of(file.name))


def in_rows(net: Network) -> dict[str, tuple[float, float]]:
    """Places for nodes with no edges yet, in reading order and with room for edges between."""
    sizes = [card_size(net, name) for name in net]
    across, positions, top = ceil(sqrt(len(net))), {}, 0.0
    width, names = max(w for w, _ in sizes) + 50, list(net)
    for row, first in enumerate(range(0, len(net), across)):
        height = max(h for _, h in sizes[first : first + across]) + 50
        for place, name in enumerate(names[first : first + across]):
            positions[name] = (place + row % 2 / 2) * width, top + height / 2
        top += height
    return positions
