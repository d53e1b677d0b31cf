"""What a reader found in a file, and the checks that turn it into a Scene.

Readers know syntax only. Table sizes, row sums, limits and notes are settled here, once.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...errors import CycleError, InvalidNetwork, TooLarge, UnreadableFile
from ...factors.factor import Array
from ...limits import MAX_FILE_BYTES, check_table_shape, check_variable_count
from ...model.equations import Equation, read_equation
from ...model.network import Network
from ...model.nodes import Decision, Gaussian, Kind, Node, Utility, Variable
from ...model.scene import Point, Scene
from ...names import clipped, listing
from ...work import STEP_COST, Effort, Work, paced
from .parent_order import OrderClue, ParentOrder
from .scanner import NUMBER_COST, fault

Shape = tuple[int, ...]

NAMED_ERROR = 0.001
"""A row whose sum is further than this from one is rescaled with a note."""
REFUSED_ERROR = 0.02
RESIDUE = 1e-5
"""A number this little below zero is what rounding left of 1 minus the rest of its row."""
MAX_FILE_ENTRIES = MAX_FILE_BYTES // 2
"""As many numbers as the largest file could spell out. A short file may imply no more."""
MAX_NUMBERED_STATES = 1_000_000
BYTES_AN_ENTRY = 24
"""A table is there three times while it is checked."""
_SLACK = 1e-9
_NAMED_ROWS = 20
_CLASSES: dict[Kind, type[Node]] = {
    own.kind: own for own in (Variable, Gaussian, Decision, Utility)
}


@dataclass(slots=True)
class ParsedNode:
    name: str
    line: int
    kind: Kind = "chance"
    states: Sequence[str] = ()
    parents: Sequence[str] = ()
    label: str = ""
    description: str = ""
    position: Point | None = None
    hidden: bool = False
    table: Callable[[Shape], Array | Effort[Array]] | None = None
    """Makes the numbers, in row-major order, once their shape is known to be within limits."""
    table_line: int = 0
    row_line: Callable[[int], int] | None = None

    @property
    def traits(self) -> type[Node]:
        """The class of node that it will become."""
        return _CLASSES[self.kind]

    def fault(self, problem: str, row: int | None = None) -> UnreadableFile:
        """An error at the node's table, or at one row if the format can tell where that is."""
        exact = row is not None and self.row_line and self.row_line(row)
        return fault(exact or self.table_line or self.line, problem)

    def check_count(self, found: int, shape: Shape) -> None:
        if found != math.prod(shape):
            needed = math.prod(shape)
            raise self.fault(f"the table of {self.name} has {found:,} numbers, not {needed:,}")


@dataclass(frozen=True)
class Reading:
    scene: Scene
    notes: list[str]
    parent_order: ParentOrder | None = None
    """The one that was used, if the other would give different tables."""


@dataclass
class ParsedNetwork:
    title: str = ""
    description: str = ""
    nodes: dict[str, ParsedNode] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    order_clue: OrderClue | None = None
    may_hold_counts: bool = False
    completed: Callable[[Scene], Scene] | None = None
    """What is left to do once the nodes are a network."""
    _numbered: int = 0
    _maybe_cut: str = ""
    _counts_found: bool = False

    def add(self, name: str, line: int, kind: Kind = "chance") -> ParsedNode:
        if name in self.nodes:
            raise fault(line, f"{name} was already declared on line {self.nodes[name].line}")
        check_variable_count(len(self.nodes) + 1)
        node = self.nodes[name] = ParsedNode(name, line, kind)
        return node

    def family(self, name: str, parents: Sequence[str], line: int) -> ParsedNode:
        """The declared node `name`, whose parents and table are given apart from it."""
        if name not in self.nodes:
            raise fault(line, f"there is a table for {clipped(name)}, but no such variable")
        node = self.nodes[name]
        if node.table_line:
            raise fault(line, f"{name} already has a table, on line {node.table_line}")
        node.parents, node.table_line = parents, line
        return node

    def numbered_states(self, node: ParsedNode, count: int, prefix: str = "") -> list[str]:
        """Names for states that the file only counts."""
        check_table_shape(node.name, [count])
        self._numbered += count
        if self._numbered > MAX_NUMBERED_STATES:
            raise TooLarge(f"Line {node.line}: there are over {MAX_NUMBERED_STATES:,} states.")
        return [f"{prefix}{index}" for index in range(count)]

    def row_name(self, node: ParsedNode, row: int) -> str:
        """Like "the row of Wet for Rain = yes"."""
        if not node.parents:
            return f"the table of {node.name}"
        states = [self.nodes[parent].states for parent in node.parents]
        indices = map(int, np.unravel_index(row, [len(own) for own in states]))
        given = (f"{p} = {own[i]}" for p, own, i in zip(node.parents, states, indices, strict=True))
        return f"the row of {node.name} for {', '.join(given)}"

    def equation(self, node: ParsedNode, text: str) -> Equation:
        """One over the node's continuous parents. In a file, a comma is never a decimal mark."""
        try:
            return read_equation(text.replace(",", ", "), self.inputs(node), own=node.name)
        except InvalidNetwork as error:
            raise node.fault(f"the equation of {node.name} cannot be opened. {error}") from None

    def inputs(self, node: ParsedNode) -> list[str]:
        return [name for name in node.parents if self.nodes[name].traits.continuous]

    def check_whole(self, last_line: int, empty_block: str) -> None:
        """In a file with no closing mark, only a missing block shows that its end was lost.

        Tools write the blocks in the order of the variables, so a cut takes the last one's first.
        """
        nodes = list(self.nodes.values())
        missing = [node for node in nodes if not node.table_line]
        if not missing:
            return
        names = listing(node.name for node in missing)
        graph_only = len(missing) < len(nodes) and not any(node.table for node in nodes)
        if (
            missing[-1] is nodes[-1]
            and not graph_only
            and any(not n.traits.chosen for n in missing)
        ):
            raise fault(
                last_line,
                f"the file ends with no parents or table for {names}, so it seems to be cut off. "
                f"If it is whole, give each an empty block: {empty_block.format(missing[0].name)}",
            )
        self._maybe_cut = f"The file may be cut off: it does not give the parents of {names}."

    def finish(self, parent_order: ParentOrder | None = None, memory: int = 0) -> Work[Reading]:
        """`memory` is what the file and its parts take meanwhile."""
        parent_order = self._order_parents(parent_order)
        shapes = [self._shape(node) for node in self.nodes.values()]
        if (entries := sum(map(math.prod, shapes))) > MAX_FILE_ENTRIES:
            raise TooLarge(
                f"The file's tables would have {entries:,} entries in all; "
                f"the limit is {MAX_FILE_ENTRIES:,}."
            )
        self._note_missing_tables()
        self.notes += filter(None, [self._maybe_cut])
        effort = STEP_COST * len(shapes) + NUMBER_COST * entries
        nodes = yield from paced(self._nodes(shapes), effort, memory + BYTES_AN_ENTRY * entries)
        try:
            network = Network(nodes)
        except CycleError as error:
            raise self.nodes[error.cycle[0]].fault(str(error)) from None
        positions = {name: node.position for name, node in self.nodes.items() if node.position}
        title = "" if self.title == "unknown" else " ".join(self.title.split())
        scene = Scene(network, title, self.description, positions)
        scene = scene.replace(settings=self.settings)
        return Reading(self.completed(scene) if self.completed else scene, self.notes, parent_order)

    def _order_parents(self, chosen: ParentOrder | None) -> ParentOrder | None:
        clue = self.order_clue
        if clue is None or not clue.tables:
            return None
        self.notes += clue.notes(chosen)
        order = chosen or clue.order
        if order == "pyagrum":
            for name in clue.tables:
                self.nodes[name].parents = self.nodes[name].parents[::-1]
        return order

    def _shape(self, node: ParsedNode) -> Shape:
        sizes = []
        for name in node.parents:
            parent = self.nodes.get(name)
            if parent is None:
                raise node.fault(f"{node.name} has the parent {clipped(name)}, which is undeclared")
            if parent.traits.payoff:
                raise node.fault(f"{node.name} has the utility {name} as a parent")
            if not parent.traits.continuous:
                sizes.append(len(parent.states))
            elif not node.traits.continuous:
                raise node.fault(
                    f"{node.name} is not continuous, so it cannot have the continuous parent {name}"
                )
        if node.traits.discrete and not node.states:
            raise fault(node.line, f"{node.name} has no states")
        if node.traits.continuous:
            sizes.append(len(node.parents) - len(sizes) + 2)
        elif not node.traits.tabular:
            return ()
        shape = (*sizes, len(node.states)) if node.traits.discrete else tuple(sizes)
        check_table_shape(node.name, shape)
        return shape

    def _note_missing_tables(self) -> None:
        tabled = [node for node in self.nodes.values() if node.traits.tabular]
        missing = [node for node in tabled if node.table is None]
        if bare := [n.name for n in self.nodes.values() if n.traits.continuous and not n.table]:
            self.notes.append(
                f"The file gives no equation for {listing(bare)}, so N(0, 1) stands in."
            )
        if not self.nodes:
            self.notes.append("The file holds no variables.")
        elif (
            missing
            and len(missing) == len(tabled)
            and not any(n.table for n in self.nodes.values())
        ):
            self.notes.append("The file gives the structure only, so every table is uniform.")
        elif missing:
            names = listing(node.name for node in missing)
            self.notes.append(f"The file gives no table for {names}, so a uniform one stands in.")

    def _nodes(self, shapes: list[Shape]) -> Effort[list[Node]]:
        nodes = []
        for node, shape in zip(self.nodes.values(), shapes, strict=True):
            nodes.append((yield from self._node(node, shape)))
            yield STEP_COST + math.prod(shape)
        return nodes

    def _node(self, node: ParsedNode, shape: Shape) -> Effort[Node]:
        table = yield from _table(node, shape)
        try:
            try:
                return _built(node, table)
            except InvalidNetwork:
                if node.traits is not Variable:
                    raise
                rows = without_residues(table.reshape(-1, shape[-1]))
                counted = self.may_hold_counts and (
                    _are_counts(rows) or (_exceed_one(rows) and (yield from self._has_counts()))
                )
                rows = self._shares(node, rows) if counted else self._rescaled(node, rows)
                return _built(node, rows.reshape(shape))
        except InvalidNetwork as error:
            raise fault(node.line, str(error)) from None
        finally:
            node.row_line = None  # Lets go of the rows' text.

    def _has_counts(self) -> Effort[bool]:
        """Whether some table, wherever in the file, holds counts beyond doubt."""
        for node in self.nodes.values():
            if self._counts_found:
                break
            if node.traits is Variable:
                table = yield from _table(node, self._shape(node))
                rows = without_residues(table.reshape(-1, table.shape[-1]))
                self._counts_found = _exceed_one(rows) and _are_counts(rows)
        return self._counts_found

    def _shares(self, node: ParsedNode, counts: Array) -> Array:
        empty = counts.sum(axis=1) == 0
        if counts.sum(axis=1).max() > 1 + REFUSED_ERROR:
            self.notes.append(
                f"The table of {node.name} holds counts, so each row was divided by its sum."
            )
        if empty.any():
            first = self.row_name(node, int(empty.argmax()))
            more = f", as are {empty.sum() - 1:,} more" if empty.sum() > 1 else ""
            self.notes.append(f"The file has only zeros in {first}, so it is uniform{more}.")
        counts = np.where(empty[:, None], 1.0, counts)
        shares: Array = counts / counts.sum(axis=1, keepdims=True)
        return shares

    def _rescaled(self, node: ParsedNode, rows: Array) -> Array:
        if not (rows.min() >= 0 and rows.max() <= 1 + REFUSED_ERROR):
            row, column = np.argwhere(~((rows >= 0) & (rows <= 1 + REFUSED_ERROR)))[0]
            problem = f"holds {rows[row, column]:g}, which is not a probability"
            if self.may_hold_counts and _exceed_one(rows):
                problem += (
                    ". If the table holds counts, divide each row by its sum; "
                    "they are not taken for counts while another row sums to 1"
                )
            raise node.fault(f"{self.row_name(node, row)} {problem}", row)
        sums = rows.sum(axis=1, keepdims=True)
        error = np.abs(sums - 1)
        worst = error.max()
        if worst > REFUSED_ERROR + _SLACK:
            row = int(np.argmax(error > REFUSED_ERROR + _SLACK))
            raise node.fault(f"{self.row_name(node, row)} sums to {sums[row, 0]:.6g}, not 1", row)
        if worst > NAMED_ERROR + _SLACK:
            off = np.flatnonzero(error > NAMED_ERROR + _SLACK)
            self.notes += [
                f"Rescaled {self.row_name(node, row)}, which summed to {sums[row, 0]:.6g}."
                for row in off[:_NAMED_ROWS]
            ]
            if (more := len(off) - _NAMED_ROWS) > 0:
                self.notes.append(f"Rescaled {more:,} more such rows of {node.name}.")
        rescaled: Array = rows / sums
        return rescaled


def without_residues(values: Array) -> Array:
    return np.where((values < 0) & (values >= -RESIDUE), 0.0, values)


def _exceed_one(rows: Array) -> bool:
    """Whether the numbers could be counts, and not all could be probabilities."""
    return bool(rows.min() >= 0 and 1 + REFUSED_ERROR < rows.max() < 1e100)


def _are_counts(rows: Array) -> bool:
    """Whether the rows that are no distributions look like counts, and not like slips."""
    if not (rows.min() >= 0 and rows.max() < 1e100):
        return False
    off = np.abs(rows.sum(axis=1) - 1) > NAMED_ERROR + _SLACK
    whole = off.any() and not (rows[off] % 1).any()
    # Weighted cases and priors give fractions, but then no row is a distribution.
    return bool(whole or (off.all() and _exceed_one(rows)))


def _built(node: ParsedNode, table: Array) -> Node:
    name, parents, text = node.name, node.parents, node.description
    text = "" if text == name else text
    label = " ".join(node.label.split()) if node.label != name else ""
    if node.traits.chosen:
        return Decision(name, node.states, parents, label=label, description=text)
    if node.traits.payoff:
        return Utility(name, parents, table, label=label, description=text)
    if node.traits.continuous:
        return Gaussian.of_lines(
            name, parents, table, hidden=node.hidden, label=label, description=text
        )
    return Variable(
        name, node.states, parents, table, hidden=node.hidden, label=label, description=text
    )


def _table(node: ParsedNode, shape: Shape) -> Effort[Array]:
    if node.table is None and node.traits.continuous:
        return np.broadcast_to(np.eye(1, shape[-1], shape[-1] - 1)[0], shape)
    if node.table is None or node.traits.chosen:  # A stored policy is worked out anew.
        return np.broadcast_to(1 / shape[-1] if node.traits.random else 0.0, shape)
    made = node.table(shape)
    table = made if isinstance(made, np.ndarray) else (yield from made)
    node.check_count(table.size, shape)
    return table.reshape(shape)
