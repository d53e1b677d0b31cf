"""NET that Hugin, and as far as can be pgmpy, bnlearn and pyAgrum, read."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain, islice

from ...model.network import Network
from ...model.nodes import Node
from ...model.scene import Point, Scene
from ..common.scanner import (
    quoted,
)
from ..common.writing import (
    AT_ONCE,
    Line,
    Spelling,
    Written,
    caution,
    number_rows,
    on_the_page,
    pieces_of,
    respelled,
    single_states,
)
from .conventions import KEYWORDS, NODE_IN_PROSE, flipped

_RESERVED = (
    "net|node|potential|data|experience|decision|utility|discrete|continuous|function|class"
    "|instance|temporal|normal"
)
_IDENTIFIER = Spelling(r"[^A-Za-z0-9_]+", rf"[0-9]|(?:{_RESERVED})$")
# Readers disagree on how a string escapes these.
_STATE = Spelling(r'["\\]+')
# pgmpy and bnlearn look for their keywords inside strings too.
_MASKED = r"[{}]|p(?=otential\s*\()|=(?=\s*[-+.\deE(])|/(?=\*)"


def write(scene: Scene) -> Written:
    scene, notes = respelled(scene, "NET", _IDENTIFIER, _STATE)
    own = (node.label + node.description for node in scene.network.values())
    if any('"' in text for text in (scene.title, scene.description, *own)):
        notes.append("NET cannot hold a double quote, so each became a single one.")
    return pieces_of(_lines(scene)), notes + _cautions(scene.network)


def _lines(scene: Scene) -> Iterator[Line]:
    net = scene.network
    positions = flipped(on_the_page(scene.positions, 0))
    yield from ["net", "{", "  node_size = (100 40);", *_texts(scene.title, scene.description), "}"]
    listed = cache(_listed)  # Many nodes have the same states.
    for node in net.values():
        keyword = "continuous node" if node.continuous else KEYWORDS[node.kind]
        fields = _fields(node, listed(node.states), positions)
        yield "\n".join(["", f"{keyword} {node.name}", "{", *fields, "}"])
    for node in net.values():
        parents = node.parents
        if node.continuous:  # Hugin lists the discrete parents first.
            parents = net.discrete_parents(node.name) + net.continuous_parents(node.name)
        given = f" | {' '.join(parents)}" if parents else ""
        yield f"\npotential ({node.name}{given})\n{{"
        if not node.chosen:
            rows = _normals(net, node) if node.continuous else map("({})".format, number_rows(node))
            yield chain(["  data = "], _nested(rows, node.table.shape), [";"])
        yield "}"


def _cautions(net: Network) -> list[str]:
    every = dict.fromkeys(state for node in net.values() for state in node.states)

    def states(unreadable: str) -> list[str]:
        return [state for state in every if re.search(unreadable, state)]

    # In "(C | my_node B)" pgmpy sees the declaration of a node B.
    for_pgmpy = [
        name for node in net.values() for name in node.parents[:-1] if name.endswith("node")
    ]
    for_pgmpy += states(r"[^!-~]|[(),]|//|data=")
    for_pyagrum = states(r"[^\x00-\x7f]") + single_states(net)
    for_bnlearn = states(r"[%)]|\{(?!.*\})|(?:states|potential)\W*\(") + single_states(net)
    unknown = {"decisions or utilities": not net.plain, "continuous nodes": net.continuous}
    none = "pgmpy, bnlearn and pyAgrum cannot read {} in a NET file."
    return [
        *(none.format(nodes) for nodes, held in unknown.items() if held),
        *caution("pyAgrum", "NET", for_pyagrum, "For it, try XMLBIF"),
        *caution("pgmpy", "NET", for_pgmpy, "For it, save as XMLBIF"),
        *caution("bnlearn", "NET", for_bnlearn, "For it, try BIF"),
    ]


def _texts(label: str, description: str) -> Iterator[str]:
    for field, text in (("label", label), ("HR_Desc", description)):
        if text := text.replace('"', "'"):
            yield f"  {field} = {quoted(text.replace('node ', NODE_IN_PROSE), _MASKED)};"


def _listed(states: tuple[str, ...]) -> str:
    return " ".join(map(quoted, states))


def _fields(node: Node, states: str, positions: Mapping[str, Point]) -> Iterator[str]:
    yield from _texts(node.label, node.description)
    if node.name in positions:
        x, y = positions[node.name]
        yield f"  position = ({round(x)} {round(y)});"
    if node.discrete:
        yield f"  states = ({states});"
    if node.hidden:
        yield '  BB_Hidden = "true";'


def _normals(net: Network, node: Node) -> Iterator[str]:
    inputs = net.continuous_parents(node.name)
    for intercept, *weights, sd in node.table.reshape(-1, len(inputs) + 2).tolist():
        terms = (
            f" {'-' if w < 0 else '+'} {abs(w)!r} * {name}"
            for w, name in zip(weights, inputs, strict=True)
        )
        yield f"normal ({intercept!r}{''.join(terms)}, {sd * sd!r})"


def _nested(rows: Iterator[str], shape: tuple[int, ...]) -> Iterator[str]:
    """The next table of this shape, with one level of brackets an axis."""
    if len(shape) > 1 and math.prod(shape) > AT_ONCE:
        for at in range(shape[0]):
            yield "\n    " if at else "("
            yield from _nested(rows, shape[1:])
        yield ")"
        return
    groups = [*islice(rows, math.prod(shape[:-1]))]
    for size in reversed(shape[:-1]):
        starts = range(0, len(groups), size)
        groups = ["(" + "\n    ".join(groups[at : at + size]) + ")" for at in starts]
    yield groups[0]
