"""The kinds of XDSL node, and the tables that they stand for."""

import math
import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...factors.factor import Array
from ...model.dynamic import Dynamic, at_step, previous
from ...model.network import Network
from ...model.nodes import Kind
from ...model.recipes import noisy_max
from ...model.scene import MAX_TIMELINE_STEPS, Scene, Timeline
from ...model.timeline import DRAWN, scene_of
from ...names import clipped, listing
from ...work import STEP_COST, Effort, finish
from ..common.parent_order import OrderClue
from ..common.parsed import ParsedNetwork, ParsedNode, Shape, without_residues
from ..common.scanner import PART_COST, fault, numbers
from ..common.tree import Element, xml_tree
from ..common.values import certain_rows, intervals, point

_KINDS: dict[str, Kind] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "equation": "continuous",
    "decision": "decision",
    "utility": "utility",
}
_TABLE_TAGS = {"cpt": "probabilities", "deterministic": "resultingstates", "utility": "utilities"}
_EXPRESSION = "a utility expression, and only weighted sums of utilities can be opened"
_UNROLL = "Unroll it in GeNIe first"
_NOW = "[t]"
_LAST_CHECKED_PYAGRUM = (3, 3)
_REFUSED = {
    "noisyadder": "a noisy-adder node. In GeNIe, change its type to Chance - General",
    "maux": _EXPRESSION,
    "demorgan": "a DeMorgan node, and qualitative models cannot be opened",
}


def parse(text: str) -> Effort[ParsedNetwork]:
    root = yield from xml_tree(text, [*_KINDS, *_REFUSED])
    elements = root.need("nodes").children
    draft = ParsedNetwork(title=root.attributes.get("id", ""))
    weights = _weights(draft, elements)
    for element in elements:
        if element.tag != "mau":
            _node(draft, element, weights)
            yield STEP_COST
    app = ""
    for extensions in root.all("extensions"):
        for genie in extensions.all("genie"):
            yield from _describe(draft, genie)
            app = genie.attributes.get("app", app)
    temporal = [child for dynamic in root.all("dynamic") for child in dynamic.children]
    if temporal or any("dynamic" in element.attributes for element in elements):
        _in_time(draft, root, temporal)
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


def _in_time(draft: ParsedNetwork, root: Element, temporal: list[Element]) -> None:
    """Add the later tables, and the parents in time, as further nodes that `_folded` takes out."""
    names, constant = list(draft.nodes), []
    for element in root.need("nodes").children:
        name, place = _id(element), element.attributes.get("dynamic")
        if _KINDS.get(element.tag) != "chance":
            problem = (
                f"{name} is no discrete chance node, and a dynamic network here has only those"
            )
            raise fault(element.line, f"{problem}. {_UNROLL}")
        if place not in (None, "plate"):
            problem = f"{name} is in the {clipped(place)} part of a dynamic network"
            raise fault(element.line, f"{problem}, and only its plate can be opened. {_UNROLL}")
        constant += [name] * (place is None)
    for element in temporal:
        name, order = _id(element), element.attributes.get("order", "1").strip()
        if order != "1":
            problem = f"{name} has parents in time of order {clipped(order)}"
            raise fault(element.line, f"{problem}, and only order 1 can be opened. {_UNROLL}")
        earlier = element.text_of("parents").split()
        for member in name, *earlier:
            if member not in names or member in constant:
                problem = f"{clipped(member)} is not in the plate of the dynamic network"
                raise fault(element.line, problem)
        if _KINDS.get(element.tag) != "chance":
            raise fault(element.line, f"the later table of {name} is a <{clipped(element.tag)}>")
        # GeNIe lists only the parents in time, which come after the others.
        _give_table(_later(draft, name, draft.nodes[name].parents, earlier, element.line), element)
    for name in constant:
        _later(draft, name, [], [name], draft.nodes[name].line).table = lambda s: np.eye(s[0])
    if constant:
        draft.notes.append(
            f"What lies outside the plate ({listing(constant)}) keeps its state from step to step."
        )
    slices = next((own.attributes.get("numslices", "") for own in root.all("dynamic")), "")
    length = int(slices) if re.fullmatch("[0-9]{1,9}", slices) else 0
    draft.completed = partial(_folded, names, min(length, MAX_TIMELINE_STEPS))


def _later(
    draft: ParsedNetwork, name: str, within: Sequence[str], earlier: list[str], line: int
) -> ParsedNode:
    for parent in earlier:
        if previous(parent) not in draft.nodes:
            past = draft.add(previous(parent), line)
            past.states, past.table = draft.nodes[parent].states, lambda s: np.full(s, 1 / s[0])
    node = draft.add(name + _NOW, line)
    node.states, node.parents = draft.nodes[name].states, [*within, *map(previous, earlier)]
    return node


def _folded(names: list[str], length: int, scene: Scene) -> Scene:
    net = scene.network
    later = [net[name + _NOW].replace(name=name) for name in names if name + _NOW in net]
    bare = scene_of(Dynamic(Network(net[name] for name in names), later))
    return scene.replace(
        network=bare.network,
        positions={at_step(name, DRAWN): at for name, at in scene.positions.items()},
        timeline=Timeline(length),
    )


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
        own = finish(numbers(element.text_of("weights"), element.line)).tolist()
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
    if node.traits.continuous:
        node.table_line = element.need("definition").line
        node.table = partial(_line, draft, node, element.text_of("definition"))
    else:
        _give_table(node, element, weights.get(name, 1))


def _line(draft: ParsedNetwork, node: ParsedNode, definition: str, shape: Shape) -> Array:
    """GeNIe's Normal takes the sd. Its bounds only frame the chart."""
    if len(shape) > 1:
        raise node.fault(
            f"the equation of {node.name} has a discrete parent, and only those over other "
            "equation nodes can be opened"
        )
    found = draft.equation(node, definition)
    weights = [found.weights.get(parent, 0) for parent in node.parents]
    return np.array([found.intercept, *weights, found.sd or 0])


def _give_table(node: ParsedNode, element: Element, weight: float = 1) -> None:
    if element.tag == "noisymax":
        node.table = partial(_noisy_max, node, element)
    elif element.tag in _TABLE_TAGS:
        table = element.need(_TABLE_TAGS[element.tag])
        node.table_line = table.line
        node.table = partial(_table, node, table, weight)


def _states(element: Element) -> list[str]:
    """A state that stands for an interval or a number need not have an id."""
    ids = [_id(state) for state in element.all("state")]
    if all(ids):
        return ids
    values = element.text_of("pointvalues").split() or intervals(
        element.text_of("intervals").split()
    )
    return values if len(values) == len(ids) else [f"State{i}" for i in range(len(ids))]


def _table(node: ParsedNode, table: Element, weight: float, shape: Shape) -> Effort[Array]:
    if table.tag == "resultingstates":
        return certain_rows(node, table.text.split(maxsplit=math.prod(shape)), shape)
    values = yield from numbers(table.text, table.line, math.prod(shape))
    if weight == 1:
        return values
    with np.errstate(all="ignore"):
        return values * weight


def _noisy_max(node: ParsedNode, element: Element, shape: Shape) -> Effort[Array]:
    """One distribution for each parent state, in order of strength, and then the leak."""
    *sizes, width = shape
    parameters = element.need("parameters")
    node.table_line = parameters.line
    strengths = element.first("strengths") or Element("strengths", element.line)
    order = yield from numbers(strengths.text, strengths.line)
    if not order.size:  # The parents' states are then in their own order.
        order = np.array([state for size in sizes for state in range(size)], dtype=float)
    values = without_residues((yield from numbers(parameters.text, parameters.line)))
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


def _describe(draft: ParsedNetwork, genie: Element) -> Effort[None]:
    draft.title = genie.attributes.get("name", draft.title)
    draft.description = _comment(genie)
    for element in genie.descendants():  # Submodels nest.
        yield PART_COST
        if element.tag == "node" and (node := draft.nodes.get(_id(element))):
            node.label, node.description = element.text_of("name"), _comment(element)
            box = element.text_of("position").split()
            if (corner := point(box[:2])) and (opposite := point(box[2:])):
                node.position = (corner[0] + opposite[0]) / 2, (corner[1] + opposite[1]) / 2


def _comment(element: Element) -> str:
    parts = element.text_of("comment").split("\\\\")
    return "\\".join(part.replace("\\n", "\n") for part in parts)
