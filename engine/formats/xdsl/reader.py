"""The kinds of XDSL node, and the tables that they stand for."""

import math
import re
from functools import partial

import numpy as np

from ...factors.factor import Array
from ...model.nodes import Kind
from ...model.recipes import noisy_max
from ...names import clipped
from ..common.parent_order import OrderClue
from ..common.parsed import ParsedNetwork, ParsedNode, Shape, without_residues
from ..common.scanner import fault, numbers
from ..common.tree import Element, xml_tree
from ..common.values import certain_rows, intervals, point

_KINDS: dict[str, Kind] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "decision": "decision",
    "utility": "utility",
}
_TABLE_TAGS = {"cpt": "probabilities", "deterministic": "resultingstates", "utility": "utilities"}
_EXPRESSION = "a utility expression, and only weighted sums of utilities can be opened"
_LAST_CHECKED_PYAGRUM = (3, 3)
_REFUSED = {
    "equation": "an equation node, and only discrete networks can be opened",
    "noisyadder": "a noisy-adder node. In GeNIe, change its type to Chance - General",
    "maux": _EXPRESSION,
    "demorgan": "a DeMorgan node, and qualitative models cannot be opened",
}


def parse(text: str) -> ParsedNetwork:
    root = xml_tree(text, [*_KINDS, *_REFUSED])
    elements = root.need("nodes").children
    _refuse_dynamic(root, elements)
    draft = ParsedNetwork(title=root.attributes.get("id", ""))
    weights = _weights(draft, elements)
    for element in elements:
        if element.tag != "mau":
            _node(draft, element, weights)
    app = ""
    for extensions in root.all("extensions"):
        for genie in extensions.all("genie"):
            _describe(draft, genie)
            app = genie.attributes.get("app", app)
    listed = (_id(element) for element in elements if element.tag in _TABLE_TAGS)
    draft.order_clue = _clue(app, [name for name in listed if len(draft.nodes[name].parents) > 1])
    return draft


def _id(element: Element) -> str:
    return element.attributes.get("id", "")


def _clue(app: str, tables: list[str]) -> OrderClue:
    """No release of pyAgrum is known to keep to the format, so later ones are not assumed to."""
    if "agrum" not in app.lower():
        return OrderClue(tables)
    reason = "pyAgrum wrote this file, and lists parents in reverse"
    release = tuple(map(int, re.findall(r"[0-9]{1,4}", app)[:2]))
    if not release or release > _LAST_CHECKED_PYAGRUM:
        reason += f" in every release that was checked, though {clipped(app)} was not"
    return OrderClue(tables, "pyagrum", f"{reason}.")


def _refuse_dynamic(root: Element, elements: list[Element]) -> None:
    temporal = [element for element in elements if element.attributes.get("dynamic") == "plate"]
    temporal += [child for dynamic in root.all("dynamic") for child in dynamic.children]
    if temporal:
        problem = f"{_id(temporal[0])} repeats over time, and dynamic networks cannot be opened"
        raise fault(temporal[0].line, f"{problem}. Unroll it in GeNIe first")


def _weights(draft: ParsedNetwork, elements: list[Element]) -> dict[str, float]:
    """What each utility counts for in the weighted sums (<mau>) above it."""
    kinds = ("utility", "mau", "maux")
    utilities = {_id(e): at for at, e in enumerate(elements) if e.tag in kinds}
    weights: dict[str, float] = {}
    for at, element in reversed(list(enumerate(elements))):
        if element.tag != "mau":
            continue
        name, parents = _id(element), element.text_of("parents").split()
        if element.all("expression", "expressions"):
            raise fault(element.line, f"{name} is {_EXPRESSION}")
        own = numbers(element.text_of("weights"), element.line).tolist()
        if len(own) != len(parents) or any(utilities.get(p, at) >= at for p in parents):
            raise fault(element.line, f"{name} is not a weighted sum of the utilities before it")
        for parent, weight in zip(parents, own, strict=True):
            weights[parent] = weights.get(parent, 0) + weight * weights.get(name, 1)
        draft.notes.append(
            f"Utilities add up here, so {name} was left out and its weights were multiplied "
            "into the tables below it."
        )
    return weights


def _node(draft: ParsedNetwork, element: Element, weights: dict[str, float]) -> None:
    name = _id(element)
    if element.tag not in _KINDS:
        unknown = f"of the unknown kind <{clipped(element.tag)}>"
        raise fault(element.line, f"{name} is {_REFUSED.get(element.tag, unknown)}")
    node = draft.add(name, element.line, _KINDS[element.tag])
    node.states = _states(element)
    node.parents = element.text_of("parents").split()
    node.hidden = any(_id(p) == "hidden" and p.text == "true" for p in element.all("property"))
    if element.tag == "noisymax":
        node.table = partial(_noisy_max, node, element)
    elif element.tag in _TABLE_TAGS:
        table = element.need(_TABLE_TAGS[element.tag])
        node.table_line = table.line
        node.table = partial(_table, node, table, weights.get(name, 1))


def _states(element: Element) -> list[str]:
    """A state that stands for an interval or a number need not have an id."""
    ids = [_id(state) for state in element.all("state")]
    if all(ids):
        return ids
    values = element.text_of("pointvalues").split() or intervals(
        element.text_of("intervals").split()
    )
    return values if len(values) == len(ids) else [f"State{i}" for i in range(len(ids))]


def _table(node: ParsedNode, table: Element, weight: float, shape: Shape) -> Array:
    if table.tag == "resultingstates":
        return certain_rows(node, table.text.split(maxsplit=math.prod(shape)), shape)
    with np.errstate(all="ignore"):
        return numbers(table.text, table.line, math.prod(shape)) * weight


def _noisy_max(node: ParsedNode, element: Element, shape: Shape) -> Array:
    """One distribution for each parent state, in order of strength, and then the leak."""
    *sizes, width = shape
    parameters = element.need("parameters")
    node.table_line = parameters.line
    strengths = element.first("strengths") or Element("strengths", element.line)
    order = numbers(strengths.text, strengths.line)
    if not order.size:  # The parents' states are then in their own order.
        order = np.array([state for size in sizes for state in range(size)], dtype=float)
    values = without_residues(numbers(parameters.text, parameters.line))
    node.check_count(values.size, (sum(sizes) + 1, width))
    if not ((values >= 0) & (values <= 1 + 1e-6)).all():
        raise node.fault(f"a parameter of {node.name} is not a probability")
    # GeNIe's last state is "off", and the recipe's first.
    *columns, leak = np.split(values.reshape(-1, width)[:, ::-1], np.cumsum(sizes, dtype=int))
    *orders, extra = np.split(order, np.cumsum(sizes, dtype=int))
    if extra.size or any(sorted(o) != list(range(n)) for o, n in zip(orders, sizes, strict=True)):
        raise fault(strengths.line, f"the strengths of {node.name} must list each state once")
    causes = [column[np.argsort(own)] for column, own in zip(columns, orders, strict=True)]
    return noisy_max(causes, leak[0])[..., ::-1]


def _describe(draft: ParsedNetwork, genie: Element) -> None:
    draft.title = genie.attributes.get("name", draft.title)
    draft.description = _comment(genie)
    for element in genie.descendants():  # Submodels nest.
        if element.tag == "node" and (node := draft.nodes.get(_id(element))):
            node.label, node.description = element.text_of("name"), _comment(element)
            box = element.text_of("position").split()
            if (corner := point(box[:2])) and (opposite := point(box[2:])):
                node.position = (corner[0] + opposite[0]) / 2, (corner[1] + opposite[1]) / 2


def _comment(element: Element) -> str:
    parts = element.text_of("comment").split("\\\\")
    return "\\".join(part.replace("\\n", "\n") for part in parts)
