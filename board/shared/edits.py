"""Edits of the network that more than one page offers."""

from collections.abc import Mapping

from board.workspace import Workspace, operation
from engine import InvalidNetwork, Network, Scene, editing
from engine.model.graph import Edge
from engine.model.nodes import Recipe
from engine.names import listing


def commit_network(workspace: Workspace, network: Network) -> None:
    if network != workspace.scene.network:
        commit_edit(workspace, workspace.scene.with_network(network))


def commit_edit(workspace: Workspace, scene: Scene) -> None:
    """Commit a change of states or edges, and tell of any gate that could not follow it."""
    said = lost_gates(workspace.scene.network, scene.network)
    workspace.commit(scene)
    if said:
        workspace.tell(" ".join(said))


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
    commit_network(workspace, editing.remove(workspace.scene.network, nodes, edges))


@operation("hide")
def hide(workspace: Workspace, node: str, hidden: bool) -> None:
    network = workspace.scene.network
    if not network.node(node).random:
        raise InvalidNetwork(f"{node} is a {network[node].kind}; only a variable can be hidden.")
    commit_network(workspace, network.replace(network[node].replace(hidden=hidden)))
