"""The blocks of a BIF file."""

from functools import partial

from ...limits import check_table_shape, check_variable_count
from ...names import clipped
from ...work import STEP_COST, Effort
from ..common.parsed import ParsedNetwork, ParsedNode
from ..common.properties import apply_property, key_and_value
from ..common.scanner import C_SYNTAX, PART_COST, STRING, Scanner, fault, last_line, pattern
from .rows import Entries, Tables
from .words import names, phrases, single, words

_GAP = C_SYNTAX.gap
_RUN = C_SYNTAX.run_without("{};")
_BLOCK = pattern(rf"(?i:(network|variable|probability))\b({_RUN})\{{")
_INNER_BLOCK = pattern(r"(?i:variable|probability)\b")
_TYPE = pattern(r"(?i:type)\s++(\w++)")
_STATES = pattern(
    rf"(?i:type\s++discrete){_GAP}\[\s*+(\d{{1,18}})\s*+\]{_GAP}"
    rf"\{{({_RUN})\}}{_GAP};?"
)
# Some tools leave out the semicolon, so a line break ends a property when a statement follows.
_PROPERTY = pattern(
    rf'(?i:property)\b((?:[^;"\\\n]++|\\.|"(?:[^"\\\n]++|\\.)*+"|{STRING}(?=\s*+;)|"'
    r"|\n(?!\s*+(?:[}(]|(?:property|type|table|default)\b"
    r"|(?:variable|probability)\b[^\n;]*\{))\s*+)*+);?"
)
_ENTRY = pattern(r"(?i:table|default)\b")
_VALUES = pattern(rf"({_RUN});")
_PLAIN_ROWS = pattern(r'(?:\s*+\([^;{}"/]*+;){1,1024}+')
_ROW = pattern(rf"\({_RUN};")


_Family = tuple[str, Entries, int]
"""A probability block: the names in its header, what it holds and its line."""


def parse(text: str) -> Effort[ParsedNetwork]:
    scanner, draft = Scanner(text, C_SYNTAX), ParsedNetwork()
    families: list[_Family] = []
    closed = yield from _block(scanner, draft, families)
    while not scanner.done:
        closed = yield from _block(scanner, draft, families)
    # A probability block may come before the variables that it names.
    tables = Tables(draft)
    for header, entries, line in families:
        node = _family(draft, header, line)
        if entries.table or entries.default or entries.runs:
            node.table = partial(tables.table, node, entries)
        yield PART_COST
    if not closed:
        draft.check_whole(last_line(text), "probability ( {} ) {{ }}")
    return draft


def _block(scanner: Scanner, draft: ParsedNetwork, families: list[_Family]) -> Effort[bool]:
    """Read one block. True if it is a network that encloses others."""
    line, encloses = scanner.line, False
    keyword, header = scanner.need(_BLOCK, "a network, variable or probability block").groups()
    keyword, header = keyword.lower(), C_SYNTAX.without_comments(header).strip()
    if keyword == "probability":
        if header[:1] + header[-1:] != "()":
            raise fault(line, "the variables need brackets, as in probability (Wet | Rain)")
        families.append((header[1:-1], (yield from _entries(scanner, header[1:-1])), line))
        check_variable_count(len(families))
    elif keyword == "variable":
        yield from _variable(scanner, draft.add(single(header), line))
    else:
        draft.title = single(header)
        while not scanner.accept("}"):
            if _INNER_BLOCK.match(scanner.text, scanner.at):
                encloses = True
                yield from _block(scanner, draft, families)
            else:
                apply_property(draft, *_property(scanner, "a property, a block or “}”"))
                yield PART_COST
    scanner.accept(";")
    yield STEP_COST
    return encloses


def _property(scanner: Scanner, expected: str) -> tuple[str, str]:
    return key_and_value(single(scanner.need(_PROPERTY, expected)[1]), single)


def _variable(scanner: Scanner, node: ParsedNode) -> Effort[None]:
    while not scanner.accept("}"):
        yield PART_COST
        if found := scanner.take(_STATES):
            count = int(found[1])
            check_table_shape(node.name, [count])
            node.states = states = names(found[2], count)
            if len(states) != count:
                raise fault(node.line, f"{node.name} has [{count}] states but lists {len(states)}")
        elif kind := _TYPE.match(scanner.text, scanner.at):
            if kind[1].lower() == "discrete":
                raise scanner.missing("a type such as “type discrete [2] {yes, no};”")
            raise fault(node.line, f"{node.name} is {clipped(kind[1])}; it must be discrete")
        else:
            apply_property(node, *_property(scanner, "a type, a property or “}”"))


def _entries(scanner: Scanner, header: str) -> Effort[Entries]:
    entries = Entries()
    while not scanner.accept("}"):
        line, start = scanner.line, scanner.at
        if scanner.sees("("):
            run = scanner.take(_PLAIN_ROWS) or scanner.need(_ROW, "a row that ends in “;”")
            entries.runs.append((C_SYNTAX.without_comments(run[0]), line))
        elif entry := scanner.take(_ENTRY):
            keyword, line = entry[0].lower(), scanner.line
            if getattr(entries, keyword):
                raise fault(line, f"the block has a second {keyword}")
            values = scanner.need(_VALUES, "numbers that end in “;”")[1]
            setattr(entries, keyword, (C_SYNTAX.without_comments(values), line))
        else:
            key, value = _property(scanner, "a row, a table or “}”")
            if key == "function":
                raise fault(
                    line,
                    f"the rows of {clipped(' '.join(words(header)[:1]))} are given through "
                    f"“function {clipped(value)}”. Only full tables can be read",
                )
        yield PART_COST + scanner.at - start
    return entries


def _family(draft: ParsedNetwork, header: str, line: int) -> ParsedNode:
    family = words(header)
    if not family:
        raise fault(line, "the probability block names no variable")
    if not all(map(draft.nodes.__contains__, family)):
        spaced = [name for name in phrases(header) if name]
        family = spaced if spaced and spaced[0] in draft.nodes else family
    return draft.family(family[0], family[1:], line)
