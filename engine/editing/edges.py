"""Changing the graph under a network's tables."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..errors import InvalidNetwork, TooLarge
from ..factors.factor import Array, Factor
from ..inference.exact.batch import CHUNK_TERMS, batch_work
from ..inference.queries import joint_posterior_work
from ..limits import check_table_shape
from ..model.graph import Edge, Graph
from ..model.network import Network
from ..model.nodes import Gaussian, NeedsStates, Node, Variable
from ..model.recipes import carried
from ..names import Names
from ..work import Progress, Work, finish, part
from .lines import on_parents, standard_lines, with_lines, without_idle
from .moments import averaged

BINARY = ("0", "1")
_MANY_QUERIES = 32
"""Each walks all the ancestors of a node, so past this many one sweep may be quicker."""


def add_edge(net: Network, parent: str, child: str) -> Network:
    """The distribution stays as it was: the child ignores its new parent."""
    net.graph.require((parent, child))
    return rewired(net, net.graph.with_edges([*net.graph.edges, (parent, child)]))


def reverse_edge(net: Network, parent: str, child: str) -> Network:
    """Both tables follow from the old distribution by Bayes' rule."""
    return finish(reverse_edge_work(net, parent, child))


def reverse_edge_work(net: Network, parent: str, child: str) -> Work[Network]:
    if not net.graph.has_edge(parent, child):
        raise InvalidNetwork(f"There is no edge {parent} → {child}.")
    others = [edge for edge in net.graph.edges if edge != (parent, child)]
    return rewired_work(net, net.graph.with_edges([*others, (child, parent)]))


def remove(net: Network, nodes: Names = (), edges: tuple[Edge, ...] = ()) -> Network:
    """A child that loses a parent keeps its distribution given the parents that remain."""
    return finish(remove_work(net, nodes, edges))


def remove_work(net: Network, nodes: Names, edges: tuple[Edge, ...]) -> Work[Network]:
    gone, cut = set(net.graph.require(nodes)), set(edges)
    graph = net.graph.subgraph([name for name in net if name not in gone])
    return rewired_work(net, graph.with_edges(edge for edge in graph.edges if edge not in cut))


def rewired(net: Network, graph: Graph, states: Sequence[str] = BINARY) -> Network:
    """The network on `graph`: each table is the old distribution's, given the new parents.

    New nodes are uniform over `states`, or standard normal if there are none or they must be
    continuous. Old nodes keep their states and whether they are hidden.
    """
    return finish(rewired_work(net, graph, states))


def rewired_work(net: Network, graph: Graph, states: Sequence[str] = BINARY) -> Work[Network]:
    numeric, states = continuous_newcomers(net, graph, states), states or BINARY
    sizes = {
        name: len(net[name].states) if name in net else len(states) * (name not in numeric)
        for name in graph.nodes
    }
    for name, parents in graph.parents_of.items():
        for parent in parents:
            net.require_may_be_parent(parent, name)
            if parent in numeric and name in net and not net[name].continuous:
                source = min(graph.ancestors(parent) & {*net.continuous})
                raise NeedsStates(
                    f"{name} is not continuous, so it cannot descend from {source}, which is. "
                    f"Discretise {source} first.",
                    source,
                    name,
                )
        if name not in net or not net[name].chosen:
            check_table_shape(name, [sizes[n] for n in (*parents, name) if sizes[n]])
    nodes = {name: net.get(name) or _newcomer(graph, name, sizes, states) for name in graph.nodes}
    changed = [node for name, node in nodes.items() if {*node.parents} != {*graph.parents_of[name]}]
    families = yield from part(_families(net, len(changed)), 0, 0)
    for done, node in enumerate(changed):
        if done:
            yield Progress(done / len(changed))
        work = _under(net, node, graph.parents_of[node.name], sizes, families)
        nodes[node.name] = yield from part(work, done / len(changed), (done + 1) / len(changed))
    return carried(net, Network(nodes.values()))


def continuous_newcomers(net: Network, graph: Graph, states: Sequence[str]) -> Collection[str]:
    """The new nodes below a continuous one, and with no `states`, all that may be continuous."""
    come = {name for name in graph if name not in net}
    if not come:
        return come
    forced = come & graph.descendants([name for name in net.continuous if name in graph])
    if states:
        return forced
    others = [name for name in graph if name in net and not net[name].continuous]
    return forced | (come - graph.ancestors(others))


def _newcomer(graph: Graph, name: str, sizes: dict[str, int], states: Sequence[str]) -> Node:
    parents, hidden = graph.parents_of[name], name in graph.hidden
    if not sizes[name]:
        return Gaussian.of_lines(name, parents, standard_lines(parents, sizes), hidden=hidden)
    table = np.full([sizes[member] for member in (*parents, name)], 1 / len(states))
    return Variable(name, states, parents, table, hidden=hidden)


def _under(
    net: Network,
    node: Node,
    parents: tuple[str, ...],
    sizes: dict[str, int],
    families: Mapping[str, Array],
) -> Work[Node]:
    """An old node under other parents."""
    if node.chosen:
        return node.replace(parents=parents)
    if node.continuous:
        return on_parents(net, node.name, parents, sizes)
    scope = (*parents, node.name) if node.discrete else parents
    given = yield from _given(net, node, [parent for parent in parents if parent in net], families)
    table = np.broadcast_to(given.aligned(scope), [sizes[member] for member in scope])
    return with_table(node, table, parents=parents)


def with_table(node: Node, table: Array, **changes: object) -> Node:
    """The node with another table, which no recipe describes."""
    if node.continuous:
        return with_lines(node, node.parents, table)
    forgotten = {"recipe": None} if node.recipe else {}
    return node.replace(table=table, **forgotten, **changes)


def _given(
    net: Network, node: Node, parents: list[str], families: Mapping[str, Array]
) -> Work[Factor]:
    """The node's table given `parents`, with no axis for those that it cannot depend on."""
    table = net.factor(node.name)
    for parent in set(node.parents) - set(parents):
        table = without_idle(table, parent)
    lost = [parent for parent in table.scope if parent != node.name and parent not in parents]
    average, come = averaged(table, lost), set(parents) - set(node.parents)
    if node.payoff or not (lost or (come and net.graph.descendants(node.name) & come)):
        return average
    scope = (*parents, node.name)
    relevant = net if net.plain and not net.continuous else net.restrict(scope)
    if not relevant.plain:
        return average
    if node.name in families and not come:
        others = [parent for parent in node.parents if parent not in parents]
        family = Factor(node.family, families[node.name]).aligned((*others, *scope))
        joint = family.sum(axis=tuple(range(len(others))))
    else:
        try:
            joint = (yield from joint_posterior_work(relevant, scope)).values
        except TooLarge:
            return average
    totals = joint.sum(axis=-1, keepdims=True)
    # Rows that the old distribution never reaches take the plain average.
    rows = np.array(np.broadcast_to(average.aligned(scope), joint.shape))
    return Factor(scope, np.divide(joint, totals, out=rows, where=totals > 0))


def _families(net: Network, queries: int) -> Work[Mapping[str, Array]]:
    """P(family) for every node, or for none if so many `queries` are cheaper one by one."""
    if queries < _MANY_QUERIES or not net.plain or net.continuous:
        return {}
    try:
        nothing_seen = yield from batch_work(net, {next(iter(net)): np.array([-1])})
    except TooLarge:
        return {}
    if nothing_seen.terms > CHUNK_TERMS:
        return {}
    return (yield from nothing_seen.run(counts=True)).counts
