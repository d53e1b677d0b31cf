"""Netica's text format, DNET-1.

bnet Garden { node Wet { states = (no, yes); parents = (Rain); probs = (0.9, 0.1, 0.2, 0.8); }; };
"""

import math
import re
from collections import defaultdict
from functools import partial

import numpy as np

from ..factors.factor import Array
from ..model.nodes import Kind
from ..names import clipped, listing
from ..work import STEP_COST, Effort
from .common.parsed import ParsedNetwork, ParsedNode, Shape
from .common.scanner import (
    C_SYNTAX,
    STRING,
    fault,
    is_number,
    numbers,
    pattern,
    unbracketed,
    unquoted,
)
from .common.tree import Element, block_tree
from .common.values import certain_rows, intervals, point

_KINDS: dict[str, Kind] = {
    "NATURE": "chance",
    "DISCONNECTED": "chance",
    "DECISION": "decision",
    "UTILITY": "utility",
}
_ITEM = pattern(rf'[(,]\s*+({STRING}|[^\s(),"]*+)')
_UNDEFINED = re.compile(r"@(?:undef|imposs)\w*|\*")

_REMARKS = {
    "note": "{} is a text note in Netica, so it went into the network's description.",
    "constant": "Netica's constants are not variables, and were left out: {}.",
    "stub": "The disconnected links {} are variables here.",
    "equation": "The stored tables of {} are used, not the equations.",
    "intervals": "The states of {} are the intervals into which Netica cut them.",
    "finding": "The findings on {} were not entered.",
}


def parse(text: str) -> Effort[ParsedNetwork]:
    root = yield from block_tree(text, C_SYNTAX, ["node", "param"])
    net = root.need("bnet")
    if second := root.all("bnet")[1:]:
        raise fault(second[0].line, "a second network begins here; a file may hold only one")
    draft = ParsedNetwork(_string(net, "title") or net.text, _string(net, "comment"))
    remarks: dict[str, list[str]] = defaultdict(list)
    classes: dict[str, Element] = {}
    for block in [*root.all("define"), *net.children]:
        yield STEP_COST
        if block.tag not in ("define", "node", "param"):
            if block.all("kind", "states", "probs"):
                raise fault(block.line, f"expected a node, not “{clipped(block.tag)}”")
            continue
        name = _inherit(block, classes)
        if block.tag == "define":
            classes[name] = block
        else:
            for remark in _node(draft, name, block):
                remarks[remark].append(name)
    for node in draft.nodes.values():
        for constant in set(node.parents).intersection(remarks.get("constant", ())):
            raise node.fault(f"{node.name} depends on the constant {constant} through an equation")
    draft.notes += [_REMARKS[remark].format(listing(names)) for remark, names in remarks.items()]
    return draft


def _inherit(block: Element, classes: dict[str, Element]) -> str:
    """The name in `node Wet (Switch)`, after adding the fields of `define node Switch`."""
    head, _, bases = block.text.partition("(")
    for base in bases.rstrip(")").replace(",", " ").split():
        if base not in classes:
            raise fault(block.line, f"the class {clipped(base)} is not defined")
        own = {child.tag for child in block.children}
        block.children += [child for child in classes[base].children if child.tag not in own]
    return "".join(head.split()[-1:])


def _string(block: Element, field: str) -> str:
    return unquoted(block.text_of(field))


def _list(block: Element, field: str) -> list[str]:
    """The items of `(a, , "c d")`. An empty one keeps its place."""
    text = block.text_of(field)
    items = [unquoted(item) for item in _ITEM.findall(text if "(" in text else "(" + text)]
    return [] if items == [""] else items


def _node(draft: ParsedNetwork, name: str, block: Element) -> list[str]:
    """Add the node, and return the keys of what there is to remark on it."""
    kind = block.text_of("kind").upper() or "NATURE"
    if kind in ("CONSTANT", "ASSUME"):
        if block.all("states", "levels", "value", "equation"):
            return ["constant"]
        draft.description = f"{draft.description}\n{_string(block, 'title')}".strip()
        return ["note"]
    if kind not in _KINDS:
        raise fault(block.line, f"{name} is of the unknown kind {clipped(kind)}")
    if any(digit in block.text_of("delays") for digit in "123456789"):
        raise fault(block.line, f"{name} has a delayed link, and dynamic networks cannot be opened")
    node = draft.add(name, block.line, _KINDS[kind])
    node.parents = _list(block, "parents")
    node.label, node.description = _string(block, "title"), _string(block, "comment")
    if visual := block.first("visual"):
        node.position = point(_list(visual, "center"))
    cut = block.text_of("discrete").upper() == "FALSE" and node.traits.discrete
    if node.traits.discrete:
        node.states = _states(draft, node, block, cut)
    table = block.first("probs") or block.first("functable")
    equation = bool(_string(block, "equation")) and node.traits.tabular
    if table:
        node.table_line = table.line
        node.table = partial(_table, draft, node, table, _list(block, "levels"))
    elif equation:
        raise node.fault(f"{name} is given by an equation only. In Netica, use Equation to Table")
    remarks = {
        "stub": kind == "DISCONNECTED",
        "equation": equation,
        "intervals": cut,
        "finding": block.first("evidence"),
    }
    return [remark for remark, holds in remarks.items() if holds]


def _states(draft: ParsedNetwork, node: ParsedNode, block: Element, cut: bool) -> list[str]:
    """Named by the first that there is of: names, titles, levels, a bare count."""
    names, titles, levels = (_list(block, field) for field in ("states", "statetitles", "levels"))
    if cut and not (levels or names):
        problem = f"{node.name} is a continuous node, and only discrete networks can be opened"
        raise fault(node.line, problem)
    spellings = [names, [" ".join(t.split()) for t in titles], intervals(levels) if cut else levels]
    for states in spellings:
        if states and all(states) and len(set(states)) == len(states):
            return states
    declared = block.text_of("numstates")
    count = int(declared) if re.fullmatch("[0-9]{1,18}", declared) else max(map(len, spellings))
    return names if names and all(names) else draft.numbered_states(node, count, "state")


def _table(
    draft: ParsedNetwork, node: ParsedNode, table: Element, levels: list[str], shape: Shape
) -> Effort[Array]:
    if node.traits.payoff:
        return (yield from numbers(table.text, table.line, math.prod(shape), unbracketed))
    if table.tag == "functable" or "#" in table.text:
        words = unbracketed(table.text).replace(",", " ").split(maxsplit=math.prod(shape))
        state_of = {word: _state(node, word, levels) for word in set(words)}
        return certain_rows(node, [state_of[word] for word in words], shape)
    values = yield from numbers(table.text, table.line, math.prod(shape), _plain)
    count, width = math.prod(shape[:-1]), shape[-1]
    if values.size == count * (width - 1):
        values = _completed(values.reshape(count, width - 1))
    node.check_count(values.size, shape)
    rows = values.reshape(count, width)
    if (undefined := np.isnan(rows).all(axis=1)).any():
        rows[undefined] = 1 / width
        first = draft.row_name(node, int(undefined.argmax()))
        more = f", as are {undefined.sum() - 1:,} more" if undefined.sum() > 1 else ""
        draft.notes.append(f"The file leaves {first} undefined, so it is uniform{more}.")
    return rows


def _plain(text: str) -> str:
    return _UNDEFINED.sub("nan", unbracketed(text))


def _completed(rows: Array) -> Array:
    """Old files leave out the last number of each row."""
    with np.errstate(all="ignore"):
        return np.column_stack([rows, np.maximum(1 - rows.sum(axis=1), 0)])


def _state(node: ParsedNode, word: str, levels: list[str]) -> str:
    """The state that a function table means by a name, an index such as #2, or a value."""
    states = node.states
    if re.fullmatch("#[0-9]{1,9}", word) and int(word[1:]) < len(states):
        return states[int(word[1:])]
    if is_number(word) and all(map(is_number, levels)):
        value, edges = float(word), list(map(float, levels))
        if len(edges) == len(states) and value in edges:
            return states[edges.index(value)]
        if len(edges) == len(states) + 1:
            bounds = [sorted(edges[i : i + 2]) for i in range(len(states))]
            inside = [i for i, (low, high) in enumerate(bounds) if low <= value <= high]
            # A value on a threshold belongs to the interval above it.
            return states[max(inside, key=bounds.__getitem__)] if inside else word
    return word
