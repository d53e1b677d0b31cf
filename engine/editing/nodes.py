"""Adding, renaming, copying and converting nodes."""

from collections.abc import Mapping, Sequence
from itertools import count
from string import ascii_uppercase

import numpy as np

from ..errors import InvalidNetwork
from ..limits import check_table_shape, check_variable_count
from ..model.dynamic import Dynamic, previous
from ..model.graph import Edge, Graph
from ..model.network import Network
from ..model.nodes import Decision, Gaussian, Kind, Node, Utility, Variable
from ..model.recipes import carried
from ..model.scene import Point, Scene, Timeline
from ..names import Names, next_name
from ..work import Work, finish
from .edges import BINARY, rewired, rewired_work, with_table
from .in_time import model_of, one_step, plain_names, restructured, step_edges, with_model
from .lines import on_parents
from .renaming import find_renaming


def unused_name(net: Network) -> str:
    """A, B, … Z, then A2, B2 and so on."""
    names = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in ascii_uppercase)
    return next(name for name in names if name not in net)


def add_node(scene: Scene, name: str, at: Point, states: Sequence[str] = BINARY) -> Scene:
    """With no `states`, it is continuous."""
    _require_free(one_step(scene).network, name)
    alone = rewired(Network(), Graph([name], ()), states)
    return insert(scene, Scene(alone, positions={name: at}), (0, 0))


def rename(scene: Scene, old: str, new: str) -> Scene:
    """Give a node a new name, which also replaces any display name."""
    (old,) = plain_names(scene, [old])
    if new != old:
        _require_free(one_step(scene).network, new)
    return with_names(scene, {old: new})


def with_names(scene: Scene, names: Mapping[str, str]) -> Scene:
    """Rename several nodes at once, by their plain names."""
    if model := scene.dynamic:
        first = Network(_relabelled(node, names) for node in model.first.values())
        return with_model(scene, Dynamic(first, _later(model, model.changing, names)), names)
    nodes = (_relabelled(node, names) for node in scene.network.values())
    return scene.with_network(Network(nodes), names)


def duplicate(scene: Scene, names: Names, offset: Point) -> Scene:
    """Copy nodes with their tables and the edges among them. Copies keep outside parents."""
    net = one_step(scene).network
    return _with_copies(scene, scene, net.ordered(plain_names(scene, names)), offset)


def excerpt(scene: Scene, names: Names) -> Scene:
    """Some nodes as a scene of their own. Each keeps its distribution given the parents in it."""
    if model := scene.dynamic:
        kept = model.first.ordered(plain_names(scene, names))
        bare = Scene(scene.network, positions=scene.positions, timeline=Timeline())
        return with_model(bare, restructured(model, kept))
    net = scene.network
    part = rewired(net, net.graph.subgraph(net.ordered(net.graph.require(names))))
    return Scene(part, positions={n: at for n, at in scene.positions.items() if n in part})


def insert(scene: Scene, part: Scene, offset: Point) -> Scene:
    """Add the nodes of `part` at the end. One whose name is taken gets the next."""
    return _with_copies(scene, part, tuple(one_step(part).network), offset)


def _with_copies(scene: Scene, source: Scene, names: Sequence[str], offset: Point) -> Scene:
    net, step = one_step(scene).network, one_step(source)
    check_variable_count(len(net) + len(names))
    taken, copies = {*net, *names}, {}
    for name in filter(net.__contains__, names):
        copies[name] = next_name(name, taken)
        taken.add(copies[name])
    network = net.replace(*(_relabelled(step.network[name], copies) for name in names))
    shifted = {
        copies.get(name, name): (at[0] + offset[0], at[1] + offset[1])
        for name in names
        if (at := step.positions.get(name))
    }
    if scene.timeline or source.timeline:
        own = model_of(scene).later.values()
        model = Dynamic(network, [*own, *_later(model_of(source), names, copies)])
        return with_model(scene, model, placed=shifted)
    return scene.with_network(network).replace(positions={**scene.positions, **shifted})


def _later(model: Dynamic, nodes: Sequence[str], names: Mapping[str, str]) -> list[Node]:
    """Some later nodes under new names, which hold in the previous step too."""
    earlier = {previous(old): previous(new) for old, new in names.items()}
    return [_relabelled(model.later[name], {**earlier, **names}) for name in nodes]


def redraw(
    scene: Scene,
    graph: Graph,
    renamed: Mapping[str, str] | None = None,
    states: Sequence[str] = BINARY,
    edges_in_time: Sequence[Edge] = (),
) -> Scene:
    """The scene on another graph. Unless `renamed` is given, `find_renaming` works it out.

    In time, `graph` is that of one step.
    """
    if renamed is None:
        renamed = find_renaming(one_step(scene).network.graph, graph).names
    return finish(redraw_work(scene, graph, renamed, states, edges_in_time))


def redraw_work(
    scene: Scene,
    graph: Graph,
    renamed: Mapping[str, str],
    states: Sequence[str],
    edges_in_time: Sequence[Edge],
) -> Work[Scene]:
    if renamed:
        scene = with_names(scene, renamed)
    old = one_step(scene).network.graph
    come = [name for name in graph if name not in old]
    ordered = Graph([*(name for name in old if name in graph), *come], graph.edges, graph.hidden)
    if scene.timeline or edges_in_time:
        model = model_of(scene)
        had = step_edges(model)
        edges = [*((previous(parent), child) for parent, child in edges_in_time), *graph.edges]
        added, removed = [edge for edge in edges if edge not in had], {*had} - {*edges}
        model = restructured(model, ordered.nodes, added, removed, graph.hidden, states)
        return with_model(scene, model)
    return scene.with_network((yield from rewired_work(scene.network, ordered, states)))


def reorder_parents(net: Network, name: str, parents: Sequence[str]) -> Network:
    node = net.node(name)
    if sorted(parents) != sorted(node.parents):
        raise InvalidNetwork(f"The parents of {name} are {', '.join(node.parents)}.")
    if node.chosen:
        return net.replace(node.replace(parents=parents))
    if node.continuous:
        return net.replace(on_parents(net, name, parents, _sizes(net)))
    table = net.factor(name).aligned((*parents, name) if node.discrete else parents)
    return carried(net, net.replace(with_table(node, table, parents=parents)))


def convert(net: Network, names: Names, kind: Kind, states: Sequence[str] = BINARY) -> Network:
    """Make nodes uniform variables, decisions, utilities of zero, or standard normal. A continuous
    child whose parent gains or loses its states keeps its distribution given the others."""
    graph = net.graph
    nodes = [net[name] for name in graph.require(names) if net[name].kind != kind]
    if not nodes:
        return net
    own = {node.name for node in nodes}
    crossing = {node.name for node in nodes if node.continuous or kind == "continuous"}
    # Edges that change their meaning are taken out meanwhile.
    loose = {
        (parent, child)
        for parent, child in graph.edges
        if (child in crossing or (parent in crossing and child not in own))
    }
    cut = rewired(net, graph.with_edges(e for e in graph.edges if e not in loose or e[1] in own))
    new = (_converted(cut, node, kind, states or BINARY, node.name in crossing) for node in nodes)
    result = cut.replace(*new)
    return (
        rewired(result, Graph(graph.nodes, graph.edges, result.graph.hidden)) if loose else result
    )


def _converted(net: Network, node: Node, kind: Kind, states: Sequence[str], alone: bool) -> Node:
    name = node.name
    states, parents = node.states if node.discrete else states, () if alone else node.parents
    shape = net.shape(parents)
    new: Node
    if kind == "decision":
        new = Decision(name, states, parents)
    elif kind == "continuous":
        new = Gaussian(name)
    elif kind == "utility":
        check_table_shape(name, shape)
        new = Utility(name, parents, np.zeros(shape))
    else:
        check_table_shape(name, (*shape, len(states)))
        new = Variable(name, states, parents, np.full((*shape, len(states)), 1 / len(states)))
    hidden = {"hidden": node.hidden} if new.random else {}
    return new.replace(label=node.label, description=node.description, **hidden)


def _sizes(net: Network) -> dict[str, int]:
    return {name: len(node.states) for name, node in net.items()}


def _relabelled(node: Node, names: Mapping[str, str]) -> Node:
    """A new name also replaces any display name."""
    renamed = _renamed(node, names)
    return renamed.replace(label="") if node.name in names else renamed


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    if names.keys().isdisjoint(node.family):
        return node
    *parents, name = (names.get(member, member) for member in node.family)
    return node.replace(name=name, parents=parents)


def _require_free(net: Network, name: str) -> None:
    if name in net:
        raise InvalidNetwork(f"There is already a node called {name}.")
