"""dagitty's text, a subset of Graphviz's. It holds a graph and no tables.

dag { X [exposure, pos="0,1"]  U [latent]  X -> {M Y}  M <-> Y }
"""

import json
import math
import re
from itertools import product

import msgspec

from ..errors import TooLarge
from ..limits import MAX_TABLE_AXES, MAX_VARIABLES, check_variable_count
from ..model.graph_text import parse_graph
from ..model.scene import Scene
from ..names import clipped, listing
from ..work import STEP_COST, Effort
from .common.parsed import ParsedNetwork, ParsedNode
from .common.scanner import STRING, Scanner, Syntax, fault, pattern
from .common.tree import MAX_DEPTH
from .common.values import point
from .common.writing import Spelling, Written, pieces_of, respelled

_QUOTED = rf"""{STRING}|'(?:[^'\\\n]++|\\.)*+'|“[^”\n]*+”|‘[^’\n]*+’"""
# A hyphen inside a word belongs to it, since no arrow has a letter on both sides of one dash.
_ID = rf"{_QUOTED}|(?:-(?=[\d.]))?[\w.](?:[\w.'’]|-(?=[\w.]))*+"
# Any lines may stand above it, such as an address or the R call that the text was cut from.
OPENING = rf".{{0,4000}}?\b((?i:p?dag|mag|pag|(?:di)?graph))\b\s*+({_ID})?\s*+\{{"

_SYNTAX = Syntax(r";|(?:#|//)[^\n]*+|/\*(?:[^*]++|\*(?!/))*+\*/", "#")
_NAME = pattern(_ID)
_ARROW = pattern(r"<->|@->|<-@|@-@|--@|@--|->|<-|--")
_VALUE = pattern(rf"{_ID}|<(?:[^<>]++|<[^<>]*+>)*+>")
_OPTION = pattern(rf"(?:{_ID})\s*+=\s*+(?:{_VALUE.pattern})")
_DEFAULTS = pattern(r"(?i:graph|node|edge)(?=\s*+\[)")
_SUBGRAPH = pattern(rf"(?i:subgraph)\b\s*+(?:{_ID})?\s*+(?=\{{)")
_MAX_EDGES = MAX_VARIABLES * MAX_TABLE_AXES
_SYNONYMS = {
    "exposure": ("e", "source"),
    "outcome": ("o", "target"),
    "adjusted": ("a",),
    "selected": ("s",),
    "latent": ("l", "u", "unobserved"),
}
_LONG_FORMS = {short: long for long, shorts in _SYNONYMS.items() for short in shorts}
_QUESTION = "independence"
"""The key of a scene's settings that holds X, Y and Z."""
_ROLES = {"exposure": "X", "outcome": "Y", "adjusted": "Z", "selected": "Z"}
# Graphviz's attributes that only say how something is drawn.
_LOOKS = re.compile(
    r"\w*(?:color|label|font|width|height|size|style|tooltip|port|margin)\w*|arrow(?:head|tail)"
    r"|pos|lp|shape|peripheries|len|minlen|weight|constraint|group|rank|id|class|url|href"
)
_SPELLING = Spelling(r"\\+", r"(?:graph|node)$")
_KEYWORD = re.compile(r"(?i:node|edge|(?:sub|di)?graph|strict)")


def parse(text: str) -> Effort[ParsedNetwork]:
    scanner = Scanner(text, _SYNTAX)
    scanner.at = 0
    kind, title = scanner.need(pattern(OPENING), "“dag {”").groups("")
    reader = _Reader(scanner, kind.lower(), _plain(title))
    yield from reader.statements(depth=0)
    line = scanner.line
    if re.search(r"\w", text[scanner.at :]):
        reader.draft.notes.append(f"The text after the graph, from line {line} on, was not read.")
    return reader.finish()


def _plain(word: str) -> str:
    if not word.startswith(('"', "'", "“", "‘")):
        return word
    return word[1:-1].replace("\\" + word[0], word[0]).replace("\\\n", "")


class _Reader:
    def __init__(self, scanner: Scanner, kind: str, title: str) -> None:
        self._scanner, self._kind = scanner, kind
        self.draft = ParsedNetwork(title)
        self._edges: list[tuple[str, str]] = []
        self._confounded: list[tuple[str, str]] = []
        self._marked: dict[str, dict[str, None]] = {role: {} for role in _ROLES}
        self._left_out: dict[str, None] = {}

    def statements(self, depth: int) -> Effort[list[str]]:
        """Read up to the closing brace, and return the names inside."""
        if depth > MAX_DEPTH:
            raise fault(self._scanner.line, f"the file is nested more than {MAX_DEPTH} deep")
        names: dict[str, None] = {}
        while not self._scanner.accept("}"):
            names.update(dict.fromkeys((yield from self._statement(depth))))
        return list(names)

    def _statement(self, depth: int) -> Effort[list[str]]:
        """A node with its attributes, or a path whose steps are nodes or groups in braces."""
        scanner = self._scanner
        if scanner.take(_OPTION):  # Such as bb="0,0,1,1"
            return []
        if keyword := scanner.take(_DEFAULTS):
            return self._defaults(keyword[0])
        names = left = yield from self._group(depth)
        edge = ""
        while True:
            line = scanner.line
            if not (arrow := scanner.take(_ARROW)):
                break
            right = yield from self._group(depth)
            self._join(left, arrow[0], right, line)
            edge = edge or " ".join([*left[:1], arrow[0], *right[:1]])
            names += right
            left = right
        attributes = self._attributes()
        if edge:
            self._leave_out(attributes, edge)
        for name in [] if edge else names:
            self._describe(name, attributes)
        return names

    def _defaults(self, keyword: str) -> list[str]:
        """Graphviz's `node [shape=box]`, unless dagitty's own attributes show it to be a name."""
        line, attributes = self._scanner.line, self._attributes()
        if keyword.lower() == "graph":
            return []
        if self._kind.endswith("graph") or attributes.keys().isdisjoint(["pos", *_SYNONYMS]):
            self._leave_out(attributes, f"every {keyword.lower()}")
            return []
        self._describe(self._declared(keyword, line), attributes)
        return [keyword]

    def _group(self, depth: int) -> Effort[list[str]]:
        yield STEP_COST
        self._scanner.take(_SUBGRAPH)
        if self._scanner.accept("{"):
            return (yield from self.statements(depth + 1))
        line = self._scanner.line
        return [self._declared(_plain(self._scanner.need(_NAME, "a name or “}”")[0]), line)]

    def _declared(self, name: str, line: int) -> str:
        if name not in self.draft.nodes:
            self.draft.add(name, line)
        return name

    def _join(self, left: list[str], arrow: str, right: list[str], line: int) -> None:
        if arrow not in ("->", "<-", "<->"):
            edge = f"{''.join(left[:1])} {arrow} {''.join(right[:1])}"
            raise fault(line, f"the edge {edge} has no direction. Make it ->, <- or <->")
        if loops := set(left).intersection(right):
            raise fault(line, f"an edge joins {min(loops)} to itself")
        edges = self._confounded if arrow == "<->" else self._edges
        if len(edges) + len(left) * len(right) > _MAX_EDGES:
            raise TooLarge(f"Line {line}: the graph has more than {_MAX_EDGES:,} edges.")
        edges += product(right, left) if arrow == "<-" else product(left, right)

    def _attributes(self) -> dict[str, str]:
        scanner, attributes = self._scanner, {}
        while scanner.accept("["):
            while not scanner.accept("]"):
                key = _plain(scanner.need(_NAME, "an attribute or “]”")[0]).lower()
                value = scanner.need(_VALUE, "a value")[0] if scanner.accept("=") else "1"
                attributes[_LONG_FORMS.get(key, key)] = _plain(value)
                scanner.accept(",")
        return attributes

    def _describe(self, name: str, attributes: dict[str, str]) -> None:
        node = self.draft.nodes[name]
        for key, value in attributes.items():
            if key == "pos":
                node.position = point(value.split(","))
            elif key == "label":
                node.label = value
            elif key == "latent":
                node.hidden = True
            elif key in _ROLES:
                self._marked[key][name] = None
            else:
                self._leave_out({key: value}, name)

    def _leave_out(self, attributes: dict[str, str], owner: str) -> None:
        for key, value in attributes.items():
            # An invisible edge is there for the layout's sake, but is an edge here.
            if not _LOOKS.fullmatch(key) or (key, value) == ("style", "invis"):
                self._left_out[f"{clipped(key)} on {owner}"] = None

    def _question(self) -> dict[str, object]:
        """X, Y and Z. A variable with several roles keeps the first."""
        sets: dict[str, str] = {}
        for role, names in self._marked.items():
            for name in names:
                if sets.setdefault(name, _ROLES[role]) != _ROLES[role]:
                    self._left_out[f"{role} on {name} (it is in {sets[name]})"] = None
        if selected := [name for name in self._marked["selected"] if sets[name] == "Z"]:
            self.draft.notes.append(
                f"Selection is conditioning, so Z holds {listing(selected)}. "
                "Causal effects are worked out as if there were no selection."
            )
        x, y, z = (tuple(name for name in sets if sets[name] == own) for own in "XYZ")
        return {_QUESTION: {"x": x, "y": y, "z": z}} if sets else {}

    def finish(self) -> ParsedNetwork:
        draft = self.draft
        check_variable_count(len(self._confounded) // 2)
        # The engine's own graph text knows how <-> becomes a hidden cause.
        lines = [*map(json.dumps, draft.nodes)] if self._confounded else []
        lines += [f"{json.dumps(a)} <-> {json.dumps(b)}" for a, b in self._confounded]
        _, edges, causes = parse_graph("\n".join(lines))
        for cause in causes:
            draft.add(cause, 1).hidden = True
        parents: dict[str, list[str]] = {name: [] for name in draft.nodes}
        children: dict[str, list[ParsedNode]] = {name: [] for name in draft.nodes}
        for parent, child in dict.fromkeys(self._edges + edges):
            parents[child].append(parent)
            children[parent].append(draft.nodes[child])
        for name, node in draft.nodes.items():
            node.states, node.parents = ("0", "1"), parents[name]
        for cause in causes:
            _place_between(draft.nodes[cause], *children[cause])
        if causes:
            draft.notes.append(f"Each <-> became a hidden common cause: {listing(causes, 4)}.")
        draft.settings = self._question()
        if self._left_out:
            draft.notes.append(f"These attributes were not kept: {listing(self._left_out)}.")
        if self._kind in ("mag", "pag"):
            draft.notes.append(
                f"The graph is a {self._kind.upper()}, whose arrows may hide confounding. "
                "They were read as those of a DAG."
            )
        return draft


def _place_between(cause: ParsedNode, left: ParsedNode, right: ParsedNode) -> None:
    if left.position and right.position:
        (x1, y1), (x2, y2) = left.position, right.position
        cause.position = (x1 + x2) / 2, (y1 + y2) / 2 - math.hypot(x2 - x1, y2 - y1) / 4


def write(scene: Scene) -> Written:
    scene, notes = respelled(scene, "dagitty", _SPELLING, Spelling("(?!)"))
    net, asked = scene.network, msgspec.to_builtins(scene.settings.get(_QUESTION, {}))
    roles = {"exposure": asked.get("x"), "outcome": asked.get("y"), "adjusted": asked.get("z")}
    lines = []
    for name, node in net.items():
        attributes = [role for role, names in roles.items() if name in (names or ())]
        attributes += ["latent"] * node.hidden
        if node.label:
            attributes.append(f"label={_quoted(node.label)}")
        if name in scene.positions:
            attributes.append('pos="{:.3f},{:.3f}"'.format(*scene.positions[name]))
        lines.append(_quoted(name) + (f" [{','.join(attributes)}]" if attributes else ""))
    lines += [f"{_quoted(parent)} -> {_quoted(child)}" for parent, child in net.graph.edges]
    notes.append("dagitty holds the graph only: states, tables and descriptions are left out.")
    if others := [name for name, node in net.items() if not node.random]:
        notes.append(f"Decisions and utilities became plain variables: {listing(others)}.")
    return pieces_of(["dag {", *lines, "}"]), notes


def _quoted(text: str) -> str:
    if re.fullmatch(r"\w+", text, re.ASCII) and not _KEYWORD.fullmatch(text):
        return text
    # dagitty has no way to escape a backslash that comes before a quote.
    text = re.sub(r'\\++(?="|$)', "", " ".join(text.splitlines()))
    return '"' + text.replace('"', '\\"') + '"'
