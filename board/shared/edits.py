"""Edits of the network that more than one page offers."""

from board.workspace import Workspace, operation
from engine import InvalidNetwork, Network, editing
from engine.model.graph import Edge


def commit_network(workspace: Workspace, network: Network) -> None:
    if network != workspace.scene.network:
        workspace.commit(workspace.scene.with_network(network))


@operation("remove")
def remove(workspace: Workspace, nodes: tuple[str, ...], edges: tuple[Edge, ...]) -> None:
    commit_network(workspace, editing.remove(workspace.scene.network, nodes, edges))


@operation("hide")
def hide(workspace: Workspace, node: str, hidden: bool) -> None:
    network = workspace.scene.network
    if not network.node(node).random:
        raise InvalidNetwork(f"{node} is a {network[node].kind}; only a variable can be hidden.")
    commit_network(workspace, network.replace(network[node].replace(hidden=hidden)))
