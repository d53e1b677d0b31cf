"""The UAI competition's format: counts, scopes with the child last, then the tables.

Nothing has a name, so variables and states are called 0, 1, 2 and so on.
"""

import math
import re
from contextlib import suppress
from functools import partial
from itertools import islice

from ..errors import UnreadableFile
from ..factors.factor import Array
from ..limits import check_table_shape, check_variable_count
from ..work import STEP_COST, Effort
from .common.parent_order import OrderClue
from .common.parsed import ParsedNetwork, ParsedNode, Shape
from .common.scanner import PART_COST, Scanner, Syntax, fault, numbers, pattern

SYNTAX = Syntax(r"#[^\n]*+", "#")

_COUNT = pattern(r"[0-9]{1,18}(?![^\s#])")
_PYAGRUM_LABEL = pattern(r"[0-9]   # ([^\n]++)")
_PYAGRUM_LAYOUT = pattern(
    r"BAYES\n\d++\n[\d ]++\n\d++\n(?:\d++(?: \d++)++   # [^\n]++\n)++\n"
    r"(?:\n\d++\n(?:  \S[^\n#]*+(?:\n|\Z))++)++\s*+"
)
"""pyAgrum does not sign its files. Anyone may comment a scope, so every line has to match."""
_KIND = pattern(r"(?i:BAYES|MARKOV)\b")


def parse(text: str) -> Effort[ParsedNetwork]:
    scanner, draft = Scanner(text, SYNTAX), ParsedNetwork()
    line = scanner.line
    if scanner.need(_KIND, "BAYES")[0].upper() == "MARKOV":
        raise fault(line, "this is a Markov network, and only Bayesian ones can be opened")
    size = _count(scanner, "the number of variables")
    check_variable_count(size)
    for index in range(size):
        node = draft.add(str(index), scanner.line)
        node.states = draft.numbered_states(node, _count(scanner, "a number of states"))
        yield PART_COST * len(node.states)
    line = scanner.line
    if (functions := _count(scanner, "the number of functions")) != size:
        raise fault(line, f"{size} variables need as many functions, not {functions}")
    start, families = scanner.at, []
    for _ in range(size):
        families.append(_family(scanner, draft))
        yield STEP_COST
    labels = _PYAGRUM_LABEL.findall(text, start, scanner.at)
    draft.order_clue = _clue(text, families, labels)
    tables = _Tables(SYNTAX.without_comments(text[scanner.at :]), scanner.line, draft.notes)
    for node in families:
        scope = [draft.nodes[name] for name in (*node.parents, node.name)]
        node.table = partial(tables.at, node, tables.end)
        tables.end += 1 + math.prod(len(member.states) for member in scope)
    return draft


def _clue(text: str, families: list[ParsedNode], labels: list[str]) -> OrderClue:
    """Also names the variables of a file from pyAgrum, whose comments are their names."""
    tables = [node.name for node in families if len(node.parents) > 1]
    if len(labels) != len(families):
        return OrderClue(tables)
    if not _PYAGRUM_LAYOUT.fullmatch(text):
        reason = "The scopes have comments like pyAgrum's, but the file is not laid out as its are."
        return OrderClue(tables, "standard", reason)
    for node, label in zip(families, labels, strict=True):
        node.label = label
    reason = "The file is laid out just as by pyAgrum, which lists parents in reverse."
    return OrderClue(tables, "pyagrum", reason)


def _count(scanner: Scanner, what: str) -> int:
    return int(scanner.need(_COUNT, what)[0])


def _family(scanner: Scanner, draft: ParsedNetwork) -> ParsedNode:
    line, size = scanner.line, _count(scanner, "the size of a scope")
    if not 1 <= size <= len(draft.nodes):
        raise fault(line, f"a scope cannot have {size} of {len(draft.nodes)} variables")
    scope = [str(_count(scanner, "a variable of the scope")) for _ in range(size)]
    if unknown := [name for name in scope if name not in draft.nodes]:
        raise fault(line, f"there is no variable {unknown[0]}")
    check_table_shape(scope[-1], [len(draft.nodes[name].states) for name in scope])
    return draft.family(scope[-1], scope[:-1], line)


class _Tables:
    """All that follows the scopes: for each table its length, then its numbers."""

    def __init__(self, text: str, line: int, notes: list[str]) -> None:
        self._text, self._line, self._notes = text, line, notes
        self._values: Array | None = None
        self.end = 0

    def at(self, node: ParsedNode, start: int, shape: Shape) -> Effort[Array]:
        if self._values is None:
            self._values = yield from self._numbers()
        values, size = self._values, math.prod(shape)
        if start < values.size and values[start] != size:
            problem = f"the table of {node.name} has {size:,} numbers, not {values[start]:g}"
            raise fault(self._line_of(start), problem)
        if start + size >= values.size:
            problem = f"the file ends before the table of {node.name} does"
            raise fault(self._line_of(max(values.size - 1, 0)), problem)
        node.row_line = lambda row: self._line_of(start + 1 + row * shape[-1])
        return values[start + 1 : start + 1 + size]

    def _numbers(self) -> Effort[Array]:
        """Some tools append evidence, names or an ordering, which need not be numbers."""
        with suppress(UnreadableFile):
            values = yield from numbers(self._text, self._line, self.end)
            if values.size <= self.end:
                return values
        rest = self._offset_of(self.end)
        if rest is not None:
            line = self._line + self._text.count("\n", 0, rest)
            self._notes.append(f"The text after the tables, from line {line} on, was not read.")
        return (yield from numbers(self._text[:rest], self._line, self.end))

    def _offset_of(self, index: int) -> int | None:
        word = next(islice(re.finditer(r"[^\s,]+", self._text), index, None), None)
        return word.start() if word else None

    def _line_of(self, index: int) -> int:
        return self._line + self._text.count("\n", 0, self._offset_of(index) or 0)
