"""BIF in bnlearn's dialect, which most tools read."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from ...model.network import Network
from ...model.nodes import Node
from ...model.scene import Scene
from ..common.properties import properties_of
from ..common.scanner import quoted
from ..common.writing import (
    Spelling,
    Written,
    caution,
    number_rows,
    pieces_of,
    require_plain,
    respelled,
    single_states,
)

_SPELLING = Spelling(r'[\s,;|"{}()\[\]]+|/(?=[/*])')
_KEYWORDS = "network|variable|probability|property|type|discrete|table|default"
_PYAGRUM_NAME = re.compile(rf"(?!(?:{_KEYWORDS}|\d+)$)(?!\d+[-.%?eE])\w[\w.%?-]*", re.ASCII)
# Even inside quotes, other tools end a property at ";", split it at "=", start a comment at "//"
# and, in the network's block, start another block at these words.
_MASKED = r"[;=]|/(?=/)"
_BLOCK_WORD = r"v(?=ariable)|p(?=robability)"
_INTEGER = re.compile(r"[-+]?[0-9]+")
_NUMBERS_TO_PGMPY = re.compile(r"(?:table|default)[-+.\deE]")


def write(scene: Scene) -> Written:
    require_plain(scene.network, "BIF")
    scene, notes = respelled(scene, "BIF", _SPELLING, _SPELLING)
    return pieces_of(_lines(scene)), notes + _cautions(scene.network)


def _lines(scene: Scene) -> Iterator[str]:
    net = scene.network
    name = re.sub(r"\W+", "_", scene.title, flags=re.ASCII).strip("_")
    readable = _PYAGRUM_NAME.fullmatch(name) and not re.search(_BLOCK_WORD, name)
    yield f"network {name if readable else 'unknown'} {{"
    yield from [*_properties(scene, None), "}"]
    for node in net.values():
        states = f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
        yield from [f"variable {node.name} {{", states, *_properties(scene, node), "}"]
    for node in net.values():
        yield from _probability(net, node)


def _properties(scene: Scene, node: Node | None) -> Iterator[str]:
    masked = _MASKED if node else f"{_MASKED}|{_BLOCK_WORD}"
    for key, value, is_text in properties_of(scene, node):
        spelled = quoted(value, masked) if is_text else value
        yield f"  property {key} = {spelled};"


def _probability(net: Network, node: Node) -> Iterator[str]:
    rows = number_rows(node, ", ")
    if node.parents:
        yield f"probability ( {node.name} | {', '.join(node.parents)} ) {{"
        labels = product(*(net[parent].states for parent in node.parents))
        for label, row in zip(labels, rows, strict=True):
            yield f"  ({', '.join(label)}) {row};"
    else:
        yield f"probability ( {node.name} ) {{"
        yield f"  table {next(rows)};"
    yield "}"


def _cautions(net: Network) -> list[str]:
    states = (
        state for node in net.values() for state in node.states if not _INTEGER.fullmatch(state)
    )
    odd = [name for name in dict.fromkeys([*net, *states]) if not _PYAGRUM_NAME.fullmatch(name)]
    folded = Counter(name.lower() for name in net)
    for_pgmpy = (n for n in net if folded[n.lower()] > 1 or _NUMBERS_TO_PGMPY.search(n))
    for_bnlearn = [name for name in net if re.search(r"\W", name)] + single_states(net)
    return [
        *caution("pyAgrum", "BIF", odd + single_states(net), "For it, try XMLBIF"),
        *caution("pgmpy", "BIF", for_pgmpy, "For it, save as XMLBIF"),
        *caution(
            "bnlearn", "BIF", for_bnlearn, "It needs names of letters, digits and _, and two states"
        ),
    ]
