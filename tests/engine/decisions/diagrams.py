"""Small influence diagrams, and an oracle that tries every policy."""

import math
from itertools import product

import numpy as np

from engine import Decision, Network, Utility, Variable


def wildcatter():
    """Raiffa's oil wildcatter."""
    seismic = [[0.1, 0.3, 0.6], [0.3, 0.4, 0.3], [0.5, 0.4, 0.1]]
    return Network(
        [
            Variable("Oil", ["dry", "wet", "soaking"], table=[0.5, 0.3, 0.2]),
            Decision("Test", ["yes", "no"]),
            Variable(
                "Result",
                ["closed", "open", "diffuse"],
                ["Test", "Oil"],
                [seismic, np.full((3, 3), 1 / 3)],
            ),
            Decision("Drill", ["yes", "no"], ["Result"]),
            Utility("Cost", ["Test"], [-10, 0]),
            Utility("Reward", ["Drill", "Oil"], [[-70, 50, 200], [0, 0, 0]]),
        ]
    )


def random_diagram(rng, chance=4, decisions=2, zeros=0.15):
    """A diagram with few enough policies to list them."""
    while True:
        net = _any_diagram(rng, chance, decisions, zeros)
        known = information(net)
        if math.prod(len(net[d].states) ** math.prod(net.shape(known[d])) for d in known) <= 600:
            return net


def _any_diagram(rng, chance, decisions, zeros):
    nodes, sizes, last = [], {}, None
    for i, kind in enumerate(rng.permutation(["C"] * chance + ["D"] * decisions)):
        name, size = f"{kind}{i}", 2 + (rng.random() < 0.25)
        parents = [n for n in sizes if rng.random() < (0.5 if kind == "C" else 0.25)]
        states = [str(state) for state in range(size)]
        if kind == "D":
            if last and last not in Network(nodes).graph.ancestors(parents):
                parents.append(last)
            nodes.append(Decision(last := name, states, parents))
        else:
            table = rng.dirichlet(np.ones(size), [sizes[parent] for parent in parents])
            table *= (rng.random(table.shape) >= zeros) | (table == table.max(-1, keepdims=True))
            nodes.append(Variable(name, states, parents, table / table.sum(-1, keepdims=True)))
        sizes[name] = size
    for i in range(rng.integers(1, 4)):
        parents = [str(n) for n in rng.permutation(list(sizes))[: rng.integers(0, 4)]]
        nodes.append(Utility(f"U{i}", parents, rng.normal(0, 50, [sizes[n] for n in parents])))
    return Network(nodes[i] for i in rng.permutation(len(nodes)))


def random_findings(rng, net):
    """Some actions taken, and hard or soft findings on what no open decision affects."""
    decisions = list(information(net))
    taken = {name: str(rng.choice(net[name].states)) for name in decisions if rng.random() < 0.25}
    later = net.intervene(taken).graph.descendants([d for d in decisions if d not in taken])
    evidence = {}
    for name, node in net.items():
        if node.kind == "chance" and name not in later and rng.random() < 0.3:
            soft = tuple(rng.random(len(node.states)).tolist())
            evidence[name] = soft if rng.random() < 0.4 else str(rng.choice(node.states))
    return evidence, taken


def information(net):
    """All that each decision knows, with nothing forgotten."""
    known, result = [], {}
    for name in net.graph.topological_order:
        if net[name].kind == "decision":
            result[name] = known = list(dict.fromkeys([*known, *net[name].parents]))
            known = [*known, name]
    return result


def world(net, evidence, do):
    """For every joint state: each variable's state, the weight but for decisions, the utility."""
    names = [name for name in net if net[name].states]
    grid = dict(zip(names, np.indices(net.shape(names)).reshape(len(names), -1), strict=True))
    weight, utility = np.ones(len(grid[names[0]])), np.zeros(len(grid[names[0]]))
    for name, node in net.items():
        if node.kind == "utility":
            utility += node.table[tuple(grid[parent] for parent in node.parents)]
        elif node.kind == "chance" and name not in do:
            weight *= node.table[tuple(grid[member] for member in node.family)]
    for name, found in [*evidence.items(), *do.items()]:
        hard = isinstance(found, str)
        weight *= grid[name] == net[name].index(found) if hard else np.array(found)[grid[name]]
    return grid, weight, utility


def brute_force(net, evidence=None, do=None, known=None):
    """The greatest expected utility over all policies, or None if the evidence is impossible."""
    grid, weight, utility = world(net, evidence or {}, do or {})
    if not weight.any():
        return None
    options = []
    for name, seen in (known or information(net)).items():
        if name not in (do or {}):
            row = np.ravel_multi_index([grid[n] for n in seen], net.shape(seen)) if seen else 0
            rules = product(range(len(net[name].states)), repeat=math.prod(net.shape(seen)))
            options.append([np.array(rule)[row] == grid[name] for rule in rules])
    weights = (math.prod(masks, start=weight) for masks in product(*options))
    return max(each @ utility / each.sum() for each in weights)


def possible_question(seed, **shape):
    """A random diagram, with evidence that can occur and perhaps some actions taken."""
    rng = np.random.default_rng(seed)
    while True:
        net = random_diagram(rng, **shape)
        evidence, do = random_findings(rng, net)
        if world(net, evidence, do)[1].any():
            return net, evidence, do
