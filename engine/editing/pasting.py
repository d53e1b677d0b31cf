"""Match a pasted block to a table by its headings and row labels, if it has any."""

from dataclasses import dataclass, field
from itertools import zip_longest

from ..cells import check_paste_size, is_figure, parse_lines
from ..errors import InvalidNetwork, TooLarge
from ..limits import MAX_TABLE_ENTRIES
from ..model.network import Network
from ..model.nodes import Node
from ..names import clipped, listing
from .copying import read_back, whole_table
from .headings import Vocabulary, is_bare_chance, tightened
from .layouts import Row as Row
from .layouts import from_grid, labels_in, with_labels_apart

_MARGIN = 100
"""Rows or columns that a block may spend on titles, headings and sums."""


@dataclass(frozen=True)
class Pasted:
    cells: list[Row]
    columns: list[int] | None
    """The state that each column is headed by."""
    given: list[dict[str, str]] | None
    """The parents' states that each row is labelled with."""
    read_as: dict[str, str] = field(default_factory=dict)
    """For another node's table, the parent that each of its parents was taken for."""


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: Row


def matched(net: Network, name: str, text: str) -> Pasted:
    check_paste_size(text)
    if not (whole := whole_table(net, name, text)):
        return _matched(net, name, text)
    (headings, cells), parents = whole, net[name].parents
    columns, named = list(range(len(cells[0]))), read_back(list(net), headings)
    if named == list(parents):
        return Pasted(cells, columns, None)
    if None in named or len(set(named)) < len(named) or set(named) == set(parents):
        return _matched(net, name, text)
    pairs = zip(named, parents, strict=True)
    return Pasted(cells, columns, None, {a: b for a, b in pairs if a and a != b})


def _matched(net: Network, name: str, text: str) -> Pasted:
    height = len(text.rstrip().splitlines())
    _check_fit(net[name], height, 1)
    text = "".join(text.splitlines(keepends=True)[:height])
    lines = text.split()
    if len(net[name].states) == 2 and lines[1:] and {"0,1"} <= set(lines) <= {"0,1", "1,0"}:
        raise InvalidNetwork(
            "“0,1” could be one number or a row of two. Write 0.1, or part the cells with tabs."
        )
    words = Vocabulary(net, name)
    block = parse_lines(tightened(text))
    _check_fit(net[name], height, max((len(row) - row.count("") for row in block), default=0))
    block = _untitled(words, _rectangle(block))
    if len(block) == 1 and len(block[0]) == 1:
        return Pasted(block, None, None)
    columns = _trimmed(words, _headed(words, _upright(words, block)))
    labels = _labels(words, columns)
    numbers = [column for place, column in enumerate(columns) if place not in labels.values()]
    if not labels:
        numbers, states = _outcomes(words, numbers, labelled=False)
        return Pasted(_transposed([column.cells for column in numbers]), states, None)
    return _labelled(words, {member: columns[place] for member, place in labels.items()}, numbers)


def _check_fit(node: Node, height: int, width: int) -> None:
    """Refuse a block that no labels or layout could make fit, before its cells are looked at."""
    size, margin = len(node.states) or 1, len(node.parents) + _MARGIN
    # Every other line may be blank.
    if max(height, width) > 2 * node.table.size + margin or min(height, width) > 2 * size + margin:
        extent = f"{height:,} × {width:,} cells" if width > 1 else f"{height:,} rows"
        raise InvalidNetwork(
            f"A block of {extent} does not fit. "
            f"The table of {node.title} is {node.table.size // size:,} × {size:,}."
        )


def _transposed(block: list[Row]) -> list[Row]:
    return [list(cells) for cells in zip_longest(*block, fillvalue="")]


def _rectangle(lines: list[Row]) -> list[Row]:
    """Rows of one width. An empty line is a blank cell in a column, and mere spacing in a block."""
    width = max(map(len, lines), default=0)
    if width * len(lines) > MAX_TABLE_ENTRIES:
        raise TooLarge(f"The pasted block has more than {MAX_TABLE_ENTRIES:,} cells.")
    kept = [cells for cells in lines if width == 1 or len(cells) > 1 or any(cells)]
    while kept and not any(kept[-1]):
        kept.pop()
    if not kept:
        raise InvalidNetwork("There is nothing to paste.")
    return [cells + [""] * (width - len(cells)) for cells in kept]


def _untitled(words: Vocabulary, block: list[Row]) -> list[Row]:
    """Without the rows at the top that hold one text, unless it heads or labels something."""
    start = 0
    for at, cells in enumerate(block[:-1]):
        texts = [cell for cell in cells if cell]
        if len(cells) == 1 or len(texts) > 1 or any(map(is_figure, texts)):
            break
        if texts:
            named = words.variable(texts[0]) in words.node.parents
            if named or words.outcome(texts[0]) or words.parents_with(texts):
                break
            if len(words.node.parents) > 1 and labels_in(words, texts[0]):
                break
        if texts or start:
            start = at + 1
    return block[start:]


def _upright(words: Vocabulary, block: list[Row]) -> list[Row]:
    """The block with the parents' states down the side, each parent's in a column of its own."""
    filled = [cells for cells in block if any(cells)]
    if entries := from_grid(words, filled):
        return entries
    if _sideways(words, filled):
        block = _transposed(filled)
        # The node's name stood over its states, and must not come to head a parent's.
        above = len(filled) - len(words.node.states)
        block[0][:above] = ["" if words.is_about_node(cell) else cell for cell in block[0][:above]]
    return with_labels_apart(words, block)


def _sideways(words: Vocabulary, block: list[Row]) -> bool:
    """Whether the node's states run down the side, as GeNIe and Hugin show a table."""
    node, size = words.node, len(words.node.states)
    if size < 2 or len(block) < size or len(block[0]) < 2 or not node.parents:
        return False
    above, side = [cells[0] for cells in block[:-size]], [cells[0] for cells in block[-size:]]
    if set(map(words.outcome, side)) != set(node.states):
        return False
    if len(set(map(words.variable, above)) & set(node.parents)) > 1:
        return True
    if not words.parents_with(side):
        return not all(map(is_figure, side))
    if len(node.parents) > 1:
        return not any(words.parents_with([cell]) for cell in block[-1][1:2] if cell)
    # The node and its parent have the same states, so only the corner can tell.
    if not above or not all(cell and words.parents_with([cell]) for cell in block[-size - 1][1:]):
        return False
    across = block[-size - 1][1:]
    if not all(map(words.outcome, across)) and not (above[-1] and any(map(is_figure, across))):
        return True
    if not above[-1]:
        raise InvalidNetwork(
            "The block has the same states across and down. Put the parent's name in its "
            f"corner, with a row for each of its states and a column for each of {node.name}."
        )
    return words.variable(above[-1]) == node.name


def _headed(words: Vocabulary, block: list[Row]) -> list[_Column]:
    """The columns, each under the lowest of its headings that names something."""
    start = 0
    for at, cells in enumerate(block[:-1]):
        if any(cells):
            if not _is_heading(words, cells, block[at + 1], len(block) - at):
                break
            start = at + 1
    columns = []
    for cells in _transposed(block):
        headings = [cell for cell in reversed(cells[:start]) if cell]
        named = [cell for cell in headings if words.outcome(cell) or words.variable(cell)]
        columns.append(_Column([*named, *headings, ""][0], cells[start:]))
    return columns


def _is_heading(words: Vocabulary, cells: Row, below: Row, rows_left: int) -> bool:
    node = words.node
    numbers = [cell for cell in cells if is_figure(cell)]
    if not numbers:
        # A row that lacks its numbers still has labels, with more of them under it.
        pairs = zip(cells, below, strict=True)
        worded = [[cell, under] for cell, under in pairs if cell and under and not is_figure(under)]
        return not (worded and all(map(words.parents_with, worded)))
    # The states 0 and 1 are a row of numbers too, unless something shows that they are not.
    states = set(map(words.outcome, numbers))
    if None in states or len(states) < len(numbers):
        return False
    named = any(words.variable(c) in node.parents and not words.parents_with([c]) for c in cells)
    no_room = rows_left > node.table.size // len(node.states)
    return named or (no_room and len(numbers) == len(node.states))


def _trimmed(words: Vocabulary, columns: list[_Column]) -> list[_Column]:
    """Without the empty columns that a selection too wide brings. Others keep their place."""
    used = [place for place, column in enumerate(columns) if column.heading or any(column.cells)]
    if any(column.heading for column in columns):
        return [columns[place] for place in used]
    too_wide = len(columns) > (len(words.node.states) or 1)
    return columns[used[0] : used[-1] + 1] if too_wide else columns


def _labels(words: Vocabulary, columns: list[_Column]) -> dict[str, int]:
    """The place of the column of labels for each parent, and for the node if it has one."""
    node = words.node
    places: dict[str, int] = {}
    unnamed = []
    too_wide = len(columns) > max(len(node.states), len(node.parents))
    for place, column in enumerate(columns):
        texts = [cell for cell in dict.fromkeys(column.cells) if cell]
        worded = bool(texts) and not any(map(is_figure, texts))
        if words.outcome(column.heading) and not worded:
            continue
        member = words.variable(column.heading or (texts or [""])[0].rpartition("=")[0])
        # The last column holds numbers, unless it is headed and filled like a parent's.
        if column is columns[-1] and not (
            place and member in words.parents_with(texts) and not words.is_plain(column.heading)
        ):
            continue
        own = bool(texts) and all(words.state(node.name, text) for text in texts)
        if member == node.name and not own and not worded:
            continue
        if member is not None:
            if member not in node.family:
                raise InvalidNetwork(f"The block has {member}, which is no parent of {node.name}.")
            if places.setdefault(member, place) != place:
                raise InvalidNetwork(f"The block has two columns for {member}.")
        elif worded or (too_wide and texts and words.parents_with(texts)):
            unnamed.append((place, worded))
    free = [parent for parent in node.parents if parent not in places]
    for place, worded in unnamed:
        if free:
            places[_parent_of(words, columns[place], free)] = place
        elif worded and node.name not in places and node.discrete:
            places[node.name] = place
    if places and free:
        raise InvalidNetwork(f"The block's rows are labelled, but not for {listing(free)}.")
    return places


def _parent_of(words: Vocabulary, column: _Column, free: list[str]) -> str:
    """Take from `free` the parent of a column that names none: the next that has its labels."""
    fitting = [parent for parent in words.parents_with(column.cells) if parent in free]
    if column.heading and len(fitting) > 1:
        raise InvalidNetwork(
            f"The heading “{clipped(column.heading)}” names no parent of {words.node.name}. "
            f"Its labels fit {listing(fitting)}, so head it with one of those."
        )
    return free.pop(free.index((fitting or free)[0]))


def _outcomes(
    words: Vocabulary, columns: list[_Column], labelled: bool
) -> tuple[list[_Column], list[int] | None]:
    """The columns of numbers, and the state that each is headed by if they have such headings."""
    node = words.node
    named = {state: c for c in columns if (state := words.outcome(c.heading))}
    others = [column for column in columns if not words.outcome(column.heading)]
    if len(named) + len(others) < len(columns):
        raise InvalidNetwork(f"Two of the pasted columns are headed by one state of {node.name}.")
    # Beside a column for every state, any other holds sums or row numbers.
    if named and (not others or len(named) == len(node.states)):
        return list(named.values()), list(map(node.index, named))
    # P over the only column is short for P(Wet). Beside labels, so is any word for it.
    only = columns[0].heading if len(columns) == 1 and len(node.states) > 1 else ""
    short = bool(only) and words.is_plain(only) and (labelled or is_bare_chance(only))
    if short and words.off_and_on:
        return columns, [node.index(words.off_and_on[1])]
    for column in others:
        if node.discrete and (named or short or not words.is_plain(column.heading)):
            heading = f"The heading “{clipped(column.heading)}”" if column.heading else "A column"
            raise InvalidNetwork(
                f"{heading} names no state of {node.name}. Its states are {listing(node.states)}."
            )
    return columns, None


def _labelled(words: Vocabulary, labels: dict[str, _Column], numbers: list[_Column]) -> Pasted:
    node = words.node
    states = {member: _states(words, member, column) for member, column in labels.items()}
    own = states.pop(node.name, None)
    if own is not None and len(numbers) > 1:
        raise InvalidNetwork(f"Beside a column of the states of {node.name}, paste one of numbers.")
    numbers, columns = _outcomes(words, numbers, labelled=True) if own is None else (numbers, None)
    rows = _transposed([column.cells for column in numbers])
    filled = [at for at, cells in enumerate(rows) if any(cells)]
    given = [tuple(states[parent][at] for parent in node.parents) for at in filled]
    cells = [rows[at] for at in filled]
    keys = given if own is None else [(*u, own[at]) for u, at in zip(given, filled, strict=True)]
    if not keys:
        raise InvalidNetwork("The block has labels, but no numbers beside them.")
    if any("" in key for key in keys):
        raise InvalidNetwork("The first of the pasted rows lacks a label.")
    if len(set(keys)) < len(keys):
        raise InvalidNetwork("Two of the pasted rows have the same labels.")
    if own is not None:  # One entry a line, as in a factor.
        entries = {key: row[0] for key, row in zip(keys, cells, strict=True)}
        given, columns = list(dict.fromkeys(given)), list(range(len(node.states)))
        cells = [[entries.get((*u, state), "") for state in node.states] for u in given]
    return Pasted(cells, columns, [dict(zip(node.parents, u, strict=True)) for u in given])


def _states(words: Vocabulary, member: str, column: _Column) -> Row:
    """The state in each row. A blank label repeats the one above, as merged cells copy."""
    for label in filter(None, column.cells):
        if not words.state(member, label):
            raise InvalidNetwork(
                f"The label “{clipped(label)}” is not one of the states of {member}, which are "
                f"{listing(words.net[member].states)}."
            )
    states = [""]
    for label in column.cells:
        states.append(words.state(member, label) or states[-1])
    return states[1:]
