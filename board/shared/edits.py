"""Edits of the network that more than one page offers."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from board import layout
from board.workspace import Workspace, long_edits, operation
from board.workspace.typed_rows import without_typed_rows
from engine import InvalidNetwork, Network, Scene, editing
from engine.editing import in_time
from engine.model.dynamic import at_step
from engine.model.graph import Edge
from engine.model.nodes import Recipe
from engine.names import listing
from engine.work import Work


def commit_network(workspace: Workspace, network: Network) -> None:
    if network != workspace.scene.network:
        commit_edit(workspace, in_time.with_network(workspace.scene, network))


def commit_rewiring(
    workspace: Workspace, label: str, start: Callable[[], Work[Network]], named: Iterable[str]
) -> None:
    """Commit other edges. Their tables take inference, which is long work on a dense network."""

    def commit(network: Network) -> None:
        with workspace.editing(named):
            commit_network(workspace, network)

    long_edits.after(workspace, label, start, commit, long_edits.BRIEF)


def commit_edit(workspace: Workspace, scene: Scene) -> None:
    """Commit a change of states or edges, and tell of any gate that could not follow it."""
    if said := committed(workspace, scene):
        workspace.tell(" ".join(said))


def committed(
    workspace: Workspace, scene: Scene, renamed: Mapping[str, str] | None = None
) -> list[str]:
    """Like `commit_edit`, but it returns what there is to say. `renamed` goes by plain names."""
    old = workspace.scene
    if not (old.timeline or scene.timeline):
        workspace.commit(scene, renamed)
        return [
            *lost_gates(old.network, scene.network, renamed),
            *_merged(old.network, scene.network, renamed),
        ]
    scene = in_time.tied(old, scene)
    before, after = in_time.model_of(old), in_time.model_of(scene)
    names = in_time.continued(old, scene, renamed)
    said = lost_gates(old.network, scene.network, names)
    said += _merged(before.first, after.first, renamed)
    now = (after.first.get((renamed or {}).get(name, name)) for name in before.changing)
    if single := [node.name for node in now if node and node.name not in after.changing]:
        what = "equation" if {*after.first.continuous} >= {*single} else "table"
        titles = listing(after.first[name].title for name in single)
        said.append(f"For {titles}, the first step's {what} is now the only one.")
    if not scene.timeline:
        said.append("No edge in time is left, so this is a plain network again.")
        said += _left_behind(old, names)
    # A row that was being typed for the later steps has no table left to go to.
    unused = [at_step(name, 1) for name in after.first if name not in after.changing]
    scene = without_typed_rows(scene, unused) if scene.timeline else scene
    workspace.commit(layout.placed(scene), names)
    return said


def _merged(old: Network, new: Network, renamed: Mapping[str, str] | None) -> list[str]:
    """A sentence on continuous nodes that lost a discrete parent on which their lines differed."""
    now = {name: (renamed or {}).get(name, name) for name in old}
    merged = [
        node.title
        for name in old.continuous
        if (node := new.get(now[name])) and node.continuous and node is not old[name]
        for axis, parent in enumerate(old.discrete_parents(name))
        if now[parent] not in new.discrete_parents(node.name)
        and np.ptp(old[name].table, axis).any()
    ]
    said = "lines that differed are merged into one bell, with the same mean and sd."
    return [f"In {listing(dict.fromkeys(merged))}, {said}"] if merged else []


def _left_behind(old: Scene, names: Mapping[str, str]) -> list[str]:
    known = (*old.evidence, *old.interventions)
    lost = [old.network[name].title for name in known if names.get(name) == ""]
    return [f"What was known of {listing(lost)} is dropped."] if lost else []


def lost_gates(old: Network, new: Network, renamed: Mapping[str, str] | None = None) -> list[str]:
    """A sentence on the gates that an edit dropped, if any, with the numbers to set them again."""
    lost = [
        f"{now.title} ({_settings(node.recipe)})"
        for name, node in old.items()
        if node.recipe and (now := new.get((renamed or {}).get(name, name))) and not now.recipe
    ]
    return [f"A gate no longer fills {listing(lost)}. Undo brings it back."] if lost else []


def _settings(recipe: Recipe) -> str:
    gate = recipe.gate.upper().replace("NOISY", "noisy")
    if not recipe.strengths:
        return f"{gate}, noise {recipe.noise:g}"
    return f"{gate}, leak {recipe.noise:g}, strengths {listing(f'{s:g}' for s in recipe.strengths)}"


@operation("remove")
def remove(workspace: Workspace, nodes: tuple[str, ...], edges: tuple[Edge, ...]) -> None:
    start = partial(editing.remove_work, workspace.scene.network, nodes, edges)
    commit_rewiring(workspace, "Removing", start, [*nodes, *(child for _, child in edges)])


@operation("hide")
def hide(workspace: Workspace, node: str, hidden: bool) -> None:
    network = workspace.scene.network
    if not network.node(node).random:
        raise InvalidNetwork(f"{node} is a {network[node].kind}; only a variable can be hidden.")
    commit_network(workspace, network.replace(network[node].replace(hidden=hidden)))
