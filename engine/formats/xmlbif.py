"""XMLBIF 0.3 and 0.2, as JavaBayes, AIspace, Weka, aGrUM and pgmpy write it."""

import math
import re
from collections.abc import Iterator
from functools import partial

from ..factors.factor import Array
from ..model.nodes import Kind, Node
from ..model.scene import Scene
from ..names import clipped
from ..work import STEP_COST, Effort
from .common.parsed import ParsedNetwork, ParsedNode, Shape
from .common.properties import apply_property, key_and_value, properties_of
from .common.scanner import fault, numbers
from .common.tree import Element, xml_tree
from .common.values import child_slowest
from .common.writing import (
    XML_DECLARATION,
    Line,
    Spelling,
    Written,
    number_line,
    pieces_of,
    require_discrete,
    respelled,
    xml_text,
)

_TYPES: dict[Kind, str] = {"chance": "nature", "decision": "decision", "utility": "utility"}
_KINDS: dict[str, Kind] = {name: kind for kind, name in _TYPES.items()}
_KINDS |= {"chance": "chance", "discrete": "chance"}
_SPELLING = Spelling(r"^\s+|\s+$")
_EQUALS = r"\x3d"
"""pgmpy fails on a property with a second equals sign."""
# aGrUM writes a description as a bare property; these are what other tools mean by one.
_NO_DESCRIPTION = re.compile(r"None$|observed\b|explanation\b|\w+:")


def parse(text: str) -> Effort[ParsedNetwork]:
    root = yield from xml_tree(text, ["variable"])
    networks = [root] if root.tag == "network" else root.all("network") or [root.need("network")]
    if len(networks) > 1:
        raise fault(networks[1].line, "a second network begins here; a file may hold only one")
    network = networks[0]
    draft = ParsedNetwork(title=network.text_of("name"))
    _properties(draft, network)
    for variable in network.all("variable"):
        _variable(draft, variable)
        yield STEP_COST
    for definition in network.all("definition", "probability"):
        parents = [given.text.strip() for given in definition.all("given")]
        node = draft.family(definition.need("for").text.strip(), parents, definition.line)
        if other := definition.all("entry", "default"):
            raise fault(other[0].line, f"{node.name} needs one TABLE, not {other[0].tag.upper()}")
        if (table := definition.first("table")) and table.text.strip():
            old = definition.tag == "probability" and root.attributes.get("version") != "0.3"
            node.table_line, node.table = table.line, partial(_table, node, table, old)
        yield STEP_COST
    return draft


def _variable(draft: ParsedNetwork, variable: Element) -> None:
    name = variable.need("name").text.strip()
    kind = (variable.attributes.get("type") or variable.text_of("type") or "nature").lower()
    if kind not in _KINDS:
        raise fault(variable.line, f"{name} is {clipped(kind)}; it must be discrete")
    node = draft.add(name, variable.line, _KINDS[kind])
    node.states = [outcome.text.strip() for outcome in variable.all("outcome", "value")]
    _properties(node, variable)


def _properties(owner: ParsedNetwork | ParsedNode, element: Element) -> None:
    for child in element.all("property"):
        text = child.text.strip()
        if "=" in text:
            apply_property(owner, *key_and_value(text, _unescaped))
        elif not owner.description and not _NO_DESCRIPTION.match(text):
            owner.description = text


def _unescaped(value: str) -> str:
    return value.strip().replace(_EQUALS, "=")


def _table(node: ParsedNode, table: Element, version_02: bool, shape: Shape) -> Effort[Array]:
    values = yield from numbers(table.text, table.line, math.prod(shape))
    return child_slowest(node, values, shape) if version_02 and node.traits.random else values


def write(scene: Scene) -> Written:
    require_discrete(scene.network, "XMLBIF")
    scene, notes = respelled(scene, "XMLBIF", _SPELLING, _SPELLING)
    return pieces_of(_lines(scene)), notes


def _lines(scene: Scene) -> Iterator[Line]:
    yield from [XML_DECLARATION, '<BIF VERSION="0.3">', "<NETWORK>"]
    yield from [_tagged("NAME", scene.title or "unknown"), *_property_lines(scene, None)]
    for node in scene.network.values():
        # aGrUM needs a utility to have one outcome.
        outcomes = (_tagged("OUTCOME", state) for state in node.states or ["0"])
        yield from [f'<VARIABLE TYPE="{_TYPES[node.kind]}">', _tagged("NAME", node.name)]
        yield from [*outcomes, *_property_lines(scene, node), "</VARIABLE>"]
    for node in scene.network.values():
        yield from ["<DEFINITION>", _tagged("FOR", node.name)]
        yield from [_tagged("GIVEN", parent) for parent in node.parents]
        if node.tabular:
            yield number_line("  <TABLE>", node, "</TABLE>")
        yield "</DEFINITION>"
    yield from ["</NETWORK>", "</BIF>"]


def _tagged(tag: str, text: str) -> str:
    return f"  <{tag}>{xml_text(text)}</{tag}>"


def _property_lines(scene: Scene, node: Node | None) -> list[str]:
    found = (entry for entry in properties_of(scene, node) if entry[0] != "title")
    return [_tagged("PROPERTY", f"{key} = {text.replace('=', _EQUALS)}") for key, text, _ in found]
