"""What writers share: names that a format can spell, and numbers that read back exactly."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from itertools import chain
from typing import Any

import msgspec

from ...caching import cached_property
from ...errors import EngineError
from ...model.network import Network
from ...model.nodes import Node
from ...model.scene import Point, Scene
from ...names import fresh_name, listing

Line = str | Iterator[str]
"""One that holds a large table comes in pieces."""
Written = tuple[Iterable[str], list[str]]
"""The pieces of a text, each made when it is asked for, and notes on what it cannot hold."""

AT_ONCE = 2**14
"""The numbers in one piece, during which no other thread can run: a few milliseconds."""
XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SIGNS = {"<=": "le_", ">=": "ge_", "<": "lt_", ">": "gt_", "+": "_plus", "%": "_percent"}


class UnwritableFile(EngineError):
    """A network cannot be saved in that format or at that place."""


@dataclass(frozen=True)
class Spelling:
    """Which names a format can hold."""

    forbidden: str
    """A pattern for what a name may not contain."""
    bad_start: str = "$"
    """A pattern for how a name may not begin."""

    @cached_property
    def _flaw(self) -> re.Pattern[str]:
        return re.compile(rf"{self.forbidden}|\A(?:{self.bad_start}|\Z)")

    def of(self, name: str, prefix: str) -> str:
        """The nearest name that the format allows."""
        if not self._flaw.search(name):
            return name
        if re.search(self.forbidden, name):
            name = re.sub(r"[<>]=?|[^\x00-\x7f]|[+%]", self._stand_in, name)
            name = re.sub(self.forbidden, "_", name).strip("_")
        return prefix + name if not name or re.match(self.bad_start, name) else name

    def _stand_in(self, found: re.Match[str]) -> str:
        """Keeps the sense of a sign, or the letter under an accent."""
        if not re.search(self.forbidden, found[0]):
            return found[0]
        return _SIGNS.get(found[0]) or unicodedata.normalize("NFKD", found[0])[0]

    def changes(self, names: Iterable[str], prefix: str) -> dict[str, str]:
        """A distinct new name for each of `names` that needs one."""
        wanted = {name: self.of(name, prefix) for name in names}
        taken = {name for name, new in wanted.items() if name == new}
        changed = {}
        for number, (name, new) in enumerate(wanted.items(), 1):
            if name != new:
                clash = new in taken or new == prefix
                changed[name] = fresh_name(f"{new}_{number}" if clash else new, taken)
                taken.add(changed[name])
        return changed


def respelled(
    scene: Scene, format_name: str, variables: Spelling, states: Spelling
) -> tuple[Scene, list[str]]:
    """The scene under names that the format allows. An old name stays on as the display name."""
    renamed = variables.changes(scene.network, "Node")
    edits = [f"{old} to {new}" for old, new in renamed.items()]
    state_edits: dict[str, None] = {}
    changes_of = cache(partial(states.changes, prefix="State"))  # Many nodes have the same states.
    nodes = []
    for node in scene.network.values():
        changes: dict[str, Any] = {}
        if node.name in renamed:
            changes |= {"name": renamed[node.name], "label": node.title}
        if not renamed.keys().isdisjoint(node.parents):
            changes["parents"] = [renamed.get(parent, parent) for parent in node.parents]
        if new_states := changes_of(node.states):
            changes["states"] = [new_states.get(state, state) for state in node.states]
            state_edits |= {f"{old} to {new}": None for old, new in new_states.items()}
        nodes.append(node.replace(**changes) if changes else node)
    notes = [
        f"{format_name} cannot spell some {what}, so they were changed: {listing(changed, 40)}."
        for what, changed in (("variables' names", edits), ("states", list(state_edits)))
        if changed
    ]
    return (scene.with_network(Network(nodes), renamed) if notes else scene), notes


def require_discrete(net: Network, format_name: str) -> None:
    if net.continuous:
        raise UnwritableFile(
            f"{format_name} cannot be written with continuous nodes ({listing(net.continuous)}). "
            "Save as Bayesboard or NET instead, or discretise them."
        )


def require_plain(net: Network, format_name: str) -> None:
    """Leaving out decisions or utilities would give another model, so it is refused."""
    require_discrete(net, format_name)
    others = [node.name for node in net.values() if not node.random]
    if others:
        raise UnwritableFile(
            f"{format_name} cannot hold decision or utility nodes ({listing(others)}). "
            "Save as Bayesboard, XDSL, XMLBIF or NET instead."
        )


def caution(tool: str, format_name: str, unreadable: Iterable[str], remedy: str) -> list[str]:
    """A note on what the format allows but a widely used reader of it fails on."""
    names = listing(dict.fromkeys(unreadable), 3)
    return [f"{tool} cannot read {names} in a {format_name} file. {remedy}."] if names else []


def single_states(net: Network) -> list[str]:
    """For `caution`: bnlearn drops such a variable, and pyAgrum refuses it."""
    return [f"the single state of {name}" for name, node in net.items() if len(node.states) == 1]


def pieces_of(lines: Iterable[Line]) -> Iterator[str]:
    for line in lines:
        if isinstance(line, str):
            yield line + "\n"
        else:
            yield from line
            yield "\n"


def indented(indent: str, lines: Iterable[Line]) -> Iterator[Line]:
    return (indent + line if isinstance(line, str) else chain([indent], line) for line in lines)


def number_rows(node: Node, separator: str = " ") -> Iterator[str]:
    """The rows of a node's table, with the fewest digits that read back as the same numbers."""
    rows = node.table.reshape(-1, node.table.shape[-1] if node.table.ndim else 1)
    step = max(AT_ONCE // rows.shape[1], 1)
    for start in range(0, len(rows), step):
        # As JSON they have the digits that `repr` gives, in a tenth of the time.
        listed = msgspec.json.encode(rows[start : start + step].tolist()).decode()
        yield from listed[2:-2].replace(",", separator).split(f"]{separator}[")


def number_line(before: str, node: Node, after: str) -> Line:
    """All of a node's table on one line."""
    rows = number_rows(node)
    if node.table.size <= AT_ONCE:
        return f"{before}{' '.join(rows)}{after}"
    return chain([before, next(rows)], (f" {row}" for row in rows), [after])


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub(" ", text), quote=False).replace('"', "&quot;")


def on_the_page(positions: Mapping[str, Point], margin: float) -> Mapping[str, Point]:
    """The same layout, moved if need be for tools whose page has no negative coordinates."""
    left = min([margin, *(x for x, _ in positions.values())]) - margin
    top = min([margin, *(y for _, y in positions.values())]) - margin
    return {name: (x - left, y - top) for name, (x, y) in positions.items()}
