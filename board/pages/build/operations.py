"""The gestures of the Build page, and the commands of its table editor."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Literal

from board import layout
from board.shared.edits import commit_edit, commit_network, commit_rewiring, lost_gates
from board.view import op
from board.workspace import Workspace, operation
from board.workspace.renamings import NameChange
from board.workspace.typed_rows import without_typed_rows
from engine import InvalidNetwork, Scene, editing
from engine.editing import in_time
from engine.model import recipes
from engine.model.dynamic import BEFORE, at_step
from engine.model.nodes import Recipe
from engine.model.scene import Point
from engine.model.timeline import DRAWN
from engine.names import fresh_name

from .offers import offering_bins
from .settings import NewNodes, selecting
from .sheet import Sheet, settle

_COPY_GAP = 190


@operation("select")
def select(workspace: Workspace, nodes: tuple[str, ...]) -> None:
    scene = workspace.scene
    workspace.amend(selecting(scene, tuple(name for name in nodes if name in scene.network)))


@operation("add_node")
def add_node(workspace: Workspace, at: Point, alias: str = "") -> None:
    """`alias` is what the browser calls the node until it has heard the name."""
    old = workspace.scene
    name = editing.unused_name(in_time.one_step(old).network)
    drawn, first = (at_step(name, step) if old.timeline else name for step in (DRAWN, 0))
    workspace.renamings.add(NameChange(old.page, {alias: drawn}))
    scene = editing.add_node(old, name, at, NewNodes.of(old).given)
    workspace.commit(selecting(layout.with_room(scene, newcomer=first), (drawn,)))


@operation("add_edge")
def add_edge(workspace: Workspace, parent: str, child: str) -> None:
    with offering_bins(workspace, op("add_edge", parent=parent, child=child)):
        commit_network(workspace, editing.add_edge(workspace.scene.network, parent, child))
        select(workspace, (child,))


@operation("reverse")
def reverse(workspace: Workspace, parent: str, child: str) -> None:
    with offering_bins(workspace, op("reverse", parent=parent, child=child)):
        start = partial(editing.reverse_edge_work, workspace.scene.network, parent, child)
        commit_rewiring(workspace, "Reversing the edge", start, (parent, child))


@operation("rename")
def rename(workspace: Workspace, node: str, name: str) -> None:
    scene, name = workspace.scene, name.strip()
    if scene.timeline:
        name = name.removesuffix(BEFORE)  # The field shows it for a node of the previous step.
    workspace.commit(layout.with_room(editing.rename(scene, node, name)))


@operation("duplicate")
def duplicate(workspace: Workspace, nodes: tuple[str, ...]) -> None:
    old = workspace.scene
    at = in_time.one_step(old).positions
    xs = [at[name][0] for name in in_time.plain_names(old, nodes)]
    scene = editing.duplicate(old, nodes, (max(xs, default=0) - min(xs, default=0) + _COPY_GAP, 0))
    copies = tuple(name for name in scene.network if name not in old.network)
    workspace.commit(selecting(layout.with_room(scene), copies))


@operation("add_state")
def add_state(workspace: Workspace, node: str, alias: str = "") -> None:
    """`alias` is what the browser calls the state until it has heard the name."""
    old = workspace.scene.network.node(node).states
    state = fresh_name(str(len(old)) if "0" in old else "new", old)
    commit_edit(workspace, layout.with_room(editing.add_state(workspace.scene, node, state)))
    if alias:
        workspace.renamings.add(NameChange(workspace.scene.page, {}, {node: {alias: state}}))


def _nth(names: tuple[str, ...], index: int) -> str:
    """The editor goes by position, since a name may have changed while its click travelled."""
    if not 0 <= index < len(names):
        raise InvalidNetwork("That column of the table is gone.")
    return names[index]


def _state(workspace: Workspace, node: str, index: int) -> str:
    return _nth(workspace.scene.network.node(node).states, index)


@operation("rename_state")
def rename_state(workspace: Workspace, node: str, index: int, name: str, state: str = "") -> None:
    """`state` stands in for `index` while the browser has yet to see a new state's column."""
    if state and state not in workspace.scene.network.node(node).states:
        raise InvalidNetwork(f"The state was not added, so it cannot be called {name}.")
    state = state or _state(workspace, node, index)
    scene = editing.rename_state(workspace.scene, node, state, name.strip())
    workspace.commit(layout.with_room(scene))


@operation("move_state")
def move_state(workspace: Workspace, node: str, index: int, to: int) -> None:
    workspace.commit(editing.move_state(workspace.scene, node, _state(workspace, node, index), to))


@operation("remove_state")
def remove_state(workspace: Workspace, node: str, index: int) -> None:
    old = workspace.scene
    workspace.commit(editing.remove_state(old, node, _state(workspace, node, index)))
    if said := [*lost_gates(old.network, workspace.scene.network), *settle(workspace, [node])]:
        workspace.tell(" ".join(said))


@operation("move_parent")
def move_parent(workspace: Workspace, node: str, index: int, to: int) -> None:
    network = workspace.scene.network
    moved = _nth(network.node(node).parents, index)
    parents = [parent for parent in network[node].parents if parent != moved]
    parents.insert(to, moved)
    commit_network(workspace, editing.reorder_parents(network, node, parents))


@operation("type")
def type_cell(workspace: Workspace, node: str, row: int, column: int, text: str) -> None:
    workspace.commit(Sheet(workspace.scene, node).typed(row, column, [[text.strip()]]))


@operation("mend")
def mend(
    workspace: Workspace,
    node: str,
    how: Literal["normalise", "complement", "revert", "uniform", "random"],
    row: int | None = None,
    column: int = -1,
) -> None:
    sheet = Sheet(workspace.scene, node)
    ways: dict[str, Callable[[], Scene]] = {
        "normalise": lambda: sheet.normalised(row),
        "complement": lambda: sheet.complemented(row, column),
        "revert": lambda: sheet.reverted(row or 0),
        "uniform": sheet.uniform,
        "random": lambda: sheet.random(secrets.randbits(32)),
    }
    workspace.commit(ways[how]())


@operation("fill")
def fill(workspace: Workspace, node: str, recipe: Recipe) -> None:
    scene = workspace.scene
    network = scene.network.replace(recipes.filled(scene.network, node, recipe))
    workspace.commit(without_typed_rows(scene, [node]).replace(network=network))


@operation("choose_off")
def choose_off(workspace: Workspace, node: str, member: str, state: str) -> None:
    fill(workspace, node, recipes.with_off_state(workspace.scene.network, node, member, state))


@operation("turn")
def turn_page(workspace: Workspace, node: str, row: int) -> None:
    workspace.scratch["table"] = node, row
