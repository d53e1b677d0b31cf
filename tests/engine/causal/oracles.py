"""Random graphs with hidden nodes, and slow answers that share no code with the engine."""

from itertools import combinations

import networkx as nx
import numpy as np

from engine import Graph, Network, Variable


def confounded_graph(rng, size, most_hidden=4):
    """A path with shortcuts, where Verma constraints are common. A hidden node may have a parent,
    a hidden child or three children."""
    names = [f"V{i}" for i in rng.permutation(size)]
    edges = [
        (names[i], names[j])
        for i, j in combinations(range(size), 2)
        if rng.random() < (0.85 if j == i + 1 else 0.12)
    ]
    hidden = [f"U{i}" for i in range(rng.integers(1, most_hidden + 1))]
    for cause in hidden:
        children = sorted(rng.choice(size, 3 if rng.random() < 0.15 else 2, replace=False))
        if children[1] == children[0] + 1 and children[0] and rng.random() < 0.8:
            children[0] -= 1
        edges += [(cause, names[i]) for i in children]
        if children[0] and rng.random() < 0.15:
            edges.append((names[rng.integers(children[0])], cause))
    if len(hidden) > 1 and rng.random() < 0.15 and all(child != "U0" for _, child in edges):
        edges.append(("U0", "U1"))
    return Graph(sorted(names) + hidden, edges, hidden)


def digraph(graph):
    result = nx.DiGraph(graph.edges)
    result.add_nodes_from(graph.nodes)
    return result


def subsets(items):
    return [frozenset(c) for n in range(len(items) + 1) for c in combinations(sorted(items), n)]


def projected(graph):
    """The directed edges, and the bidirected ones as an undirected graph."""
    whole = digraph(graph)

    def reached(source):
        return [
            v
            for v in graph.observed
            if v != source and nx.has_path(whole.subgraph({source, v} | graph.hidden), source, v)
        ]

    directed = nx.DiGraph((v, w) for v in graph.observed for w in reached(v))
    bidirected = nx.Graph(pair for u in graph.hidden for pair in combinations(reached(u), 2))
    directed.add_nodes_from(graph.observed)
    bidirected.add_nodes_from(graph.observed)
    return directed, bidirected


def intrinsic_sets(graph):
    """The districts of every graph that fixing one node at a time can reach."""
    directed, bidirected = projected(graph)
    reachable, found = [frozenset(graph.observed)], set()
    for random in reachable:
        for district in nx.connected_components(bidirected.subgraph(random)):
            found.add(frozenset(district))
            for v in district:
                fixable = district.isdisjoint(nx.descendants(directed.subgraph(random), v))
                if fixable and random - {v} not in reachable:
                    reachable.append(random - {v})
    return directed, bidirected, found


def free_interactions(graph):
    """The sets of variables whose interaction the nested Markov model leaves free: a head, with
    any part of its tail (Evans and Richardson). Each other set stands for one constraint."""
    directed, _, intrinsic = intrinsic_sets(graph)
    free = set()
    for members in intrinsic:
        tail = {parent for v in members for parent in directed.predecessors(v)}
        free |= {(members - tail) | part for part in subsets(tail)}
    return free


def identifiable(graph, outcome, do):
    directed, bidirected, intrinsic = intrinsic_sets(graph)
    cut = directed.subgraph(set(graph.observed) - set(do))
    relevant = set(outcome).union(*(nx.ancestors(cut, y) for y in outcome))
    districts = nx.connected_components(bidirected.subgraph(relevant))
    return all(frozenset(district) in intrinsic for district in districts)


def nearly_uniform(rng, graph, step):
    """A binary joint that obeys every d-separation to first order in `step`, and nothing else.

    Near the uniform joint, X ⊥ Y | Z just forbids the interactions of X and Y with parts of Z.
    """
    names, whole = graph.observed, digraph(graph)
    allowed = set(subsets(names)[1:])
    for x, y in combinations(names, 2):
        for z in subsets(set(names) - {x, y}):
            if nx.is_d_separator(whole, {x}, {y}, set(z)):
                allowed -= {part | {x, y} for part in subsets(z)}
    signs = dict(zip(names, 1 - 2 * np.indices([2] * len(names)), strict=True))
    waves = (np.prod([signs[v] for v in part], 0) for part in sorted(map(sorted, allowed)))
    return 1 + step * sum(rng.normal() * wave for wave in waves)


def observed_only(net, joint):
    """A complete network with the given joint over the observed variables, and nothing hidden."""
    names, variables = net.graph.observed, []
    for i, name in enumerate(names):
        marginal = joint.sum(tuple(range(i + 1, len(names))))
        table = marginal / np.sum(marginal, -1, keepdims=True)
        variables.append(Variable(name, net[name].states, names[:i], table))
    return Network(variables)
