"""A network as a Python program that builds it and prints its posteriors.

Every name and number goes through `repr`, so none of it can become code.
"""

from collections.abc import Iterator
from itertools import chain

from ..factors.factor import Array
from ..model.network import Network
from ..model.nodes import Gaussian, Node
from ..model.scene import Scene
from ..names import listing
from .common.writing import AT_ONCE, Line, Written, indented, pieces_of, require_plain


def for_engine(scene: Scene) -> Written:
    net = scene.network
    classes = {type(node).__name__ for node in net.values()}
    solver = "posteriors" if net.plain else "best_policy"
    names = ", ".join([*sorted({"Network", *classes}), solver])
    lines: list[Line] = [
        "try:",
        f"    from bayesboard.engine import {names}",
        "except ImportError:  # In a checkout",
        f"    from engine import {names}",
        "",
        "net = Network([",
        *indented("    ", (line for node in net.values() for line in _constructor(node))),
        "])",
        f"evidence = {dict(scene.evidence)!r}",
        f"do = {dict(scene.interventions)!r}",
        "",
    ]
    if net.plain:
        lines += ["beliefs = posteriors(net, evidence, do)", "for name in net:"]
        lines += ["    print(name, beliefs[name])"]
    else:
        lines += ["print(best_policy(net.intervene(do), evidence).expected_utility)"]
    return pieces_of(lines), []


def _constructor(node: Node) -> Iterator[Line]:
    states = [repr(list(node.states))] if node.discrete else []
    options = {
        "parents": list(node.parents),
        "hidden": node.hidden,
        "label": node.label,
        "description": node.description,
    }
    arguments = [repr(node.name), *states, *(f"{k}={v!r}" for k, v in options.items() if v)]
    call = f"{type(node).__name__}({', '.join(arguments)}"
    if isinstance(node, Gaussian):
        numbers = {"intercept": node.intercept, "weights": node.weights, "sd": node.sd}
        given = (f"{key}={value.tolist()!r}" for key, value in numbers.items() if value.size)
        yield f"{call}, {', '.join(given)}),"
    elif not node.tabular:
        yield f"{call}),"
    elif node.table.ndim < 2:
        yield f"{call}, table={node.table.tolist()!r}),"
    else:
        yield f"{call}, table=["
        yield _rows(node.table)
        yield "]),"


def for_pgmpy(scene: Scene) -> Written:
    require_plain(scene.network, "pgmpy")
    net = scene.network.intervene(scene.interventions)
    findings = {**scene.evidence, **scene.interventions}
    hard = {name: state for name, state in findings.items() if isinstance(state, str)}
    latents = f"model.latents = set({sorted(net.graph.hidden)!r})"
    lines: list[Line] = [
        "from pgmpy.factors.discrete import TabularCPD",
        "from pgmpy.inference import VariableElimination",
        "from pgmpy.models import DiscreteBayesianNetwork",
        "",
        "states = {",
        *(f"    {name!r}: {list(node.states)!r}," for name, node in net.items()),
        "}",
        "model = DiscreteBayesianNetwork()",
        "model.add_nodes_from(states)",
        *([latents] if net.graph.hidden else []),
        f"model.add_edges_from({list(net.graph.edges)!r})",
        "model.add_cpds(",
        *indented("    ", (line for node in net.values() for line in _cpd(net, node))),
        ")",
        f"evidence = {hard!r}",
        "",
        "inference = VariableElimination(model)",
        "for name in states:",
        "    if name not in evidence:",
        "        print(inference.query([name], evidence))",
    ]
    notes = []
    if scene.interventions:
        notes.append(
            f"{listing(scene.interventions)}: the table is the one after the intervention."
        )
    if soft := [name for name in findings if name not in hard]:
        notes.append(f"The soft findings on {listing(soft)} are left out.")
    if any(node.label or node.description for node in net.values()):
        notes.append("pgmpy has no display names or descriptions, so they are left out.")
    return pieces_of(lines), notes


def _cpd(net: Network, node: Node) -> Iterator[Line]:
    """pgmpy has one row a state, and one column for each combination of the parents."""
    yield f"TabularCPD({node.name!r}, {len(node.states)}, ["
    yield _rows(node.table.reshape(-1, len(node.states)).T)
    given = f"{list(node.parents)!r}, {list(net.shape(node.parents))!r}, " if node.parents else ""
    yield f"], {given}state_names={{name: states[name] for name in {list(node.family)!r}}}),"


def _rows(table: Array) -> Iterator[str]:
    """The items of a list, a line each, inside a call that is itself indented."""
    for at, row in enumerate(table):
        yield from chain(["\n        " if at else "    "], _listed(row), ",")


def _listed(array: Array) -> Iterator[str]:
    """`repr(array.tolist())`, in pieces."""
    if array.size <= AT_ONCE:
        yield repr(array.tolist())
        return
    step = AT_ONCE // array[0].size
    for at in range(0, len(array), step or 1):
        yield ", " if at else "["
        yield from [repr(array[at : at + step].tolist())[1:-1]] if step else _listed(array[at])
    yield "]"
