"""NET in the dialects of all who write it."""

import math
import re
from functools import partial

import numpy as np

from ...factors.factor import Array
from ...names import clipped, listing
from ...work import STEP_COST, Effort
from ..common.parsed import ParsedNetwork, ParsedNode, Shape
from ..common.scanner import (
    STRING,
    Syntax,
    fault,
    last_line,
    numbers,
    pattern,
    unbracketed,
    unquoted,
)
from ..common.tree import Element, block_tree
from ..common.values import intervals, point
from .conventions import KEYWORDS, NODE_IN_PROSE, flipped

SYNTAX = Syntax(r"%[^\n]*+", "%")

_KINDS = {keyword: kind for kind, keyword in KEYWORDS.items()}
_REFUSED = {
    "function": "a function node, which is given by an equation",
    "instance": "an instance of another class. In Hugin, save the run-time network instead",
    "temporal": "a temporal clone, and dynamic networks cannot be opened",
}
# Found before the blocks are, because an instance's bindings hold a semicolon.
_OBJECT = pattern(
    rf'(?:{STRING}|%[^\n]*+|[^"%\w]++|(?!(?:instance|temporal)\s++\w++\s*+:)\w++)*+'
    r"(instance|temporal)\s++(\w++)"
)
_ITEM = pattern(rf'{STRING}|[^\s(),"]++')
_NORMAL = re.compile(r"\bnormal\s*\(([^(),]*),([^(),]*)\)", re.IGNORECASE)


def parse(text: str) -> Effort[ParsedNetwork]:
    if ("instance" in text or "temporal" in text) and (found := _OBJECT.match(text)):
        line = text.count("\n", 0, found.start(1)) + 1
        raise fault(line, f"{clipped(found[2])} is {_REFUSED[found[1]]}")
    root = yield from block_tree(text, SYNTAX, [*_KINDS, "discrete", "continuous"])
    draft = ParsedNetwork(may_hold_counts=True)
    classes = root.all("class")
    body = classes[-1] if classes else root
    if len(classes) > 1:
        raise fault(classes[1].line, "a second class begins here; save the run-time network")
    for about in classes or root.all("net"):
        draft.title = _string(about, "label") or _string(about, "name") or about.text
        draft.description = _string(about, "hr_desc")
    closed = bool(classes)
    for net in root.all("net"):
        if net.all("potential", *_KINDS, "discrete", "continuous"):  # It encloses the rest.
            body.children += net.children
            closed = True
    for block in body.children:
        if block.tag == "temporal_clones" and _items(body, block.tag):
            raise fault(block.line, "the network is dynamic, and those cannot be opened")
        if block.tag in (*_KINDS, *_REFUSED, "discrete", "continuous"):
            _node(draft, block)
        elif block.children and block.tag not in ("net", "potential"):
            raise fault(block.line, f"expected a node or potential, not “{clipped(block.tag)}”")
        yield STEP_COST
    computed: list[str] = []
    for block in body.all("potential"):
        computed += filter(None, [_potential(draft, block)])
        yield STEP_COST
    if not closed:
        draft.check_whole(last_line(text), "potential ({}) {{ }}")
    if computed:
        draft.notes.append(f"The stored tables of {listing(computed)} are used, not the equations.")
    placed = {name: node.position for name, node in draft.nodes.items() if node.position}
    for name, position in flipped(placed).items():
        draft.nodes[name].position = position
    return draft


def _items(block: Element, field: str) -> list[str]:
    text = block.text_of(field)
    return list(map(unquoted, _ITEM.findall(text))) if text else []


def _string(block: Element, field: str) -> str:
    return "".join(_items(block, field)).replace(NODE_IN_PROSE, "node ")


def _node(draft: ParsedNetwork, block: Element) -> None:
    *keywords, name = block.tag, *block.text.partition(":")[0].split()
    if refused := [_REFUSED[word] for word in keywords if word in _REFUSED]:
        raise fault(block.line, f"{name} is {refused[0]}")
    if not keywords or keywords[-1] not in _KINDS:
        raise fault(block.line, "expected a kind and one name, as in “node Rain {”")
    kind = _KINDS[keywords[-1]]
    if "continuous" in keywords and kind != "chance":
        raise fault(block.line, f"{name} is a continuous {kind}, and only a node can be continuous")
    node = draft.add(name, block.line, "continuous" if "continuous" in keywords else kind)
    node.states = _states(block)
    node.label, node.description = _string(block, "label"), _string(block, "hr_desc")
    node.position = point(_items(block, "position"))
    node.hidden = _string(block, "bb_hidden") == "true"


def _states(block: Element) -> list[str]:
    """Numbered, interval and Boolean states may have empty labels."""
    labels = _items(block, "states")
    if all(map(str.strip, labels)):
        return labels
    subtype, values = block.text_of("subtype"), _items(block, "state_values")
    implied = {"boolean": ["false", "true"], "interval": intervals(values)}.get(subtype, values)
    if len(implied) != len(labels):
        implied = [f"State {i + 1}" for i in range(len(labels))]
    return [label.strip() or other for label, other in zip(labels, implied, strict=True)]


def _potential(draft: ParsedNetwork, block: Element) -> str | None:
    """Returns the node's name if an equation stands behind its table."""
    child, _, parents = unbracketed(block.text).partition("|")
    if len(child.split()) != 1:
        raise fault(block.line, "a potential must be for one node, as in (Wet | Rain)")
    node = draft.family(child.strip(), parents.replace(",", " ").split(), block.line)
    equation = bool(_items(block, "model_data"))
    if (data := block.first("data")) and _ITEM.search(data.text):
        node.table_line = data.line
        node.table = lambda shape: numbers(data.text, data.line, math.prod(shape), unbracketed)
        if node.traits.continuous:
            node.table = partial(_lines, draft, node, data.text)
    elif equation:
        raise node.fault(f"{node.name} is given by an equation only. Generate its table in Hugin")
    return node.name if equation else None


def _lines(draft: ParsedNetwork, node: ParsedNode, data: str, shape: Shape) -> Effort[Array]:
    rest, count = _NORMAL.subn("", data)
    if unbracketed(rest).strip() or count != math.prod(shape[:-1]):
        raise node.fault(
            f"{node.name} is continuous, so its data must be {math.prod(shape[:-1]):,} of "
            "normal (mean, variance), one for each state of its discrete parents"
        )
    lines, inputs = [], draft.inputs(node)
    for texts in _NORMAL.findall(data):
        mean, variance = (draft.equation(node, text) for text in texts)
        if not variance.constant or variance.intercept < 0:
            raise node.fault(f"the variance of {node.name} must be a number, and not negative")
        weights = (mean.weights.get(name, 0) for name in inputs)
        lines.append([mean.intercept, *weights, math.sqrt(variance.intercept)])
        yield STEP_COST
    return np.array(lines)
