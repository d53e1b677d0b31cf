"""The native file: one whole Scene as versioned JSON. docs/native-file.md describes it."""

import base64
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from ..errors import InvalidNetwork, InvalidQuery, UnreadableFile
from ..factors.factor import Array
from ..limits import MAX_LESSON_STEPS, check_table_shape, check_variable_count
from ..model.enclosure import Enclosure
from ..model.evidence import Findings
from ..model.network import Network, per_network
from ..model.nodes import Decision, Gaussian, Kind, Node, Recipe, Utility, Variable
from ..model.scene import Lesson, LessonStep, Scene
from ..model.timeline import check_timeline
from ..work import STEP_COST, Effort, Work, finish, paced
from .common.joining import joined
from .common.nesting import checking_depth
from .common.parts import Part, Piece, in_parts
from .common.text import BYTES_A_CHARACTER
from .migrations import MIGRATIONS

VERSION = len(MIGRATIONS) + 1
_AT_ONCE = 2**16
"""The numbers written in one call, during which no other thread can run: a few milliseconds."""
_BYTES_AT_ONCE = 3 * 2**18
"""Likewise of an enclosure. Base 64 takes them in threes."""
_LONG_FIELD = 10_000
_FEW = 64
"""So few numbers are written sooner than they are named."""
_DIGITS = 20
"""About as many characters as a number takes at most."""
_NUMBERS = msgspec.json.Decoder(list[float])
_COMMA = re.compile(b",")
_PLACE_COST = 100
"""The effort of reading what a scene holds of one node."""


class StoredNode(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    kind: Kind = "chance"
    states: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    table: list[float] = []
    hidden: bool = False
    label: str = ""
    description: str = ""
    recipe: Recipe | None = None


class _UnreadNode(StoredNode):
    table: msgspec.Raw = msgspec.Raw(b"[]")  # type: ignore[assignment]


class _StoredStep(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    network: Annotated[int, msgspec.Meta(ge=0)]
    caption: str = ""
    answer: str = ""
    scene: dict[str, Any] = {}


class _StoredLesson(msgspec.Struct, forbid_unknown_fields=True):
    steps: Annotated[list[msgspec.Raw], msgspec.Meta(max_length=MAX_LESSON_STEPS)]
    networks: list[msgspec.Raw]
    """Lists of nodes. They and the steps are decoded one by one, with pauses in between."""
    title: str = ""
    description: str = ""


class _Header(msgspec.Struct):
    format: Literal["bayesboard"]
    version: int


class _Document(_Header, forbid_unknown_fields=True):
    nodes: list[_UnreadNode]
    scene: dict[str, Any] = {}
    lesson: _StoredLesson | None = None
    enclosures: dict[str, bytes] = {}


def dumps(scene: Scene) -> str:
    """The scene as compact JSON text."""
    return joined(dump_pieces(scene))


def dump_pieces(scene: Scene) -> Iterator[str]:
    return (part.text() for part in chain(*dump_parts(scene).values()))


def dump_parts(scene: Scene) -> dict[str, list[Part]]:
    """The text in named sections, yet to be written. An edit leaves most parts as they were."""
    return {
        "scene": _scene_section(scene),
        **_enclosures_section(scene),
        "lesson": _lesson_section(scene.lesson) if scene.lesson else in_parts([]),
        "nodes": _nodes_section(scene.network),
    }


def _scene_section(scene: Scene) -> list[Part]:
    """A long field, such as a large network's positions, is a part that a click leaves alone."""
    runs = [f'{{"format":"bayesboard","version":{VERSION},\n"scene":{{']
    for place, (name, value) in enumerate(_fields(scene).items()):
        runs[-1] += "," * bool(place)
        if len(field := f'"{name}":{_json(value)}') > _LONG_FIELD:
            runs += [field, ""]
        else:
            runs[-1] += field
    runs[-1] += "},\n"
    return [part for run in runs for part in in_parts([run])]


def _json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=float).decode()


def _lines(lines: Iterable[Iterable[Piece]]) -> Iterator[Piece]:
    """A JSON list, with a line for each item."""
    yield "[\n"
    for place, line in enumerate(lines):
        if place:
            yield ",\n"
        yield from line
    yield "\n]"


def _scenes(scene: Scene) -> list[Scene]:
    return [scene, *(step.scene for step in (scene.lesson.steps if scene.lesson else ()))]


def _fields(scene: Scene) -> dict[str, Any]:
    """What differs from a bare scene, but for the lesson."""
    defaults = msgspec.structs.asdict(Scene(scene.network, lesson=scene.lesson))
    fields = msgspec.structs.asdict(scene)
    fields["enclosures"] = {key: own.digest for key, own in scene.enclosures.items()}
    return {name: value for name, value in fields.items() if value != defaults[name]}


def _enclosures_section(scene: Scene) -> dict[str, list[Part]]:
    """Each is written once, however many steps of a lesson hold it."""
    enclosures = sorted({own for each in _scenes(scene) for own in each.enclosures.values()})
    pieces: list[Piece] = ['"enclosures":{']
    for place, own in enumerate(enclosures):
        starts = range(0, len(own.packed), _BYTES_AT_ONCE)
        pieces += [
            "," * bool(place),
            f'"{own.digest}":"',
            *(_base64(own, at) for at in starts),
            '"',
        ]
    return {"enclosures": in_parts([*pieces, "},\n"])} if enclosures else {}


def _base64(enclosure: Enclosure, start: int) -> Part:
    packed = memoryview(enclosure.packed)[start : start + _BYTES_AT_ONCE]
    source = f"{enclosure.digest} from {start} for {len(packed)}"
    return Part(len(packed) * 4 // 3, lambda: base64.b64encode(packed).decode(), source.encode)


def _lesson_section(lesson: Lesson) -> list[Part]:
    memo: dict[str, list[Part]] = vars(lesson)
    if "parts" not in memo:
        places: dict[tuple[str, ...], int] = {}
        networks, steps = {}, []
        for step in lesson.steps:
            parts = _network_parts(step.scene.network)
            place = places.setdefault(tuple(part.digest for part in parts), len(places))
            networks[place] = parts
            steps.append(
                [_json(_StoredStep(place, step.caption, step.answer, _fields(step.scene)))]
            )
        head = f'"lesson":{{"title":{_json(lesson.title)},"description":{_json(lesson.description)}'
        listed = [*_lines(steps), ',\n"networks":', *_lines(networks.values())]
        memo["parts"] = in_parts([head, ',\n"steps":', *listed, "},\n"])
    return memo["parts"]


def _nodes_section(network: Network) -> list[Part]:
    return in_parts(['"nodes":', *_network_parts(network), "}\n"])


@per_network
def _network_parts(network: Network) -> list[Part]:
    return in_parts(_lines(map(_node_pieces, network.values())))


def _node_pieces(node: Node) -> list[Piece]:
    """They are remembered, so that an edit hashes only the tables that it changed."""
    memo: dict[str, list[Piece]] = vars(node)
    if "_pieces" not in memo:
        table = node.table
        if table.size <= _FEW:
            pieces: list[Piece] = [_json(_stored(node, table.ravel().tolist()))]
        else:
            # Inside a name or a description, these quotes would be escaped.
            before, after = _json(_stored(node, [0])).split('"table":[0]')
            pieces = [f'{before}"table":[']
            for start in range(0, table.size, _AT_ONCE):
                pieces += ["," * bool(start), _numbers(table, start)]
            pieces.append(f"]{after}")
        memo["_pieces"] = pieces
    return memo["_pieces"]


def _numbers(table: Array, start: int) -> Part:
    end = min(start + _AT_ONCE, table.size)

    def numbers() -> Array:
        # Of a transposed table, `ravel` would copy the whole.
        return table.ravel()[start:end] if table.flags.c_contiguous else table.flat[start:end]

    return Part(_DIGITS * (end - start), lambda: _json(numbers().tolist())[1:-1], numbers)


def stored_nodes(network: Network) -> list[StoredNode]:
    return [_stored(node, node.table.ravel().tolist()) for node in network.values()]


def _stored(node: Node, table: list[float]) -> StoredNode:
    described = node.hidden, node.label, node.description, node.recipe
    return StoredNode(node.name, node.kind, node.states, node.parents, table, *described)


def loads(text: str) -> Scene:
    """The scene that `dumps` wrote, in this release or an earlier one."""
    return finish(loading(text))


def loading(text: str) -> Work[Scene]:
    return paced(_loaded(text), 4 * len(text), BYTES_A_CHARACTER * len(text))


def _loaded(text: str) -> Effort[Scene]:
    try:
        yield from checking_depth(text)
        version = msgspec.json.decode(text, type=_Header).version
        yield len(text) // 4
        if not 1 <= version <= VERSION:
            raise UnreadableFile(
                f"The file has format version {version}, and this Bayesboard reads up to "
                f"version {VERSION}. Update Bayesboard to open it."
            )
        document = msgspec.json.decode(text, type=_Document)
        enclosed = {key: Enclosure.of(packed) for key, packed in document.enclosures.items()}
        yield len(text) // 4
        stored = document.lesson
        lesson = (yield from _lesson(stored, version, enclosed)) if stored else None
        network = yield from _network(document.nodes)
        return _scene(document.scene, version, network, enclosed).replace(lesson=lesson)
    except msgspec.ValidationError as error:
        raise UnreadableFile(f"This is not a valid Bayesboard file: {error}.") from None
    except msgspec.DecodeError as error:
        raise UnreadableFile(f"Line {_line_of(error, text)}: {error}.") from None
    except (InvalidNetwork, InvalidQuery) as error:
        raise UnreadableFile(str(error)) from None


def _scene(
    fields: dict[str, Any], version: int, network: Network, enclosed: Mapping[str, Enclosure]
) -> Scene:
    for migrate in MIGRATIONS[version - 1 :]:
        fields = migrate(fields)
    named = msgspec.convert(fields.get("enclosures", {}), dict[str, str])
    if not enclosed.keys() >= set(named.values()):
        raise UnreadableFile("The file names an enclosure that is not there.")
    own = {key: enclosed[digest] for key, digest in named.items()}
    scene = msgspec.convert(fields | {"network": network, "lesson": None, "enclosures": own}, Scene)
    Findings.of(network, scene.evidence)
    Findings.of(network, scene.interventions)
    check_timeline(scene)
    return scene.with_network(network)


def _lesson(
    stored: _StoredLesson, version: int, enclosed: Mapping[str, Enclosure]
) -> Effort[Lesson]:
    networks, steps = [], []
    for raw in stored.networks:
        networks.append((yield from _network(msgspec.json.decode(raw, type=list[_UnreadNode]))))
    for number, raw in enumerate(stored.steps, 1):
        try:
            step = msgspec.json.decode(raw, type=_StoredStep)
        except msgspec.ValidationError as error:
            raise UnreadableFile(f"Step {number} of the lesson is not valid: {error}.") from None
        if step.network >= len(networks):
            raise UnreadableFile(f"Step {number} of the lesson names a network that is not there.")
        scene = _scene(step.scene, version, networks[step.network], enclosed)
        steps.append(LessonStep(scene, step.caption, step.answer))
        yield _PLACE_COST * len(scene.network)
    return Lesson(stored.title, stored.description, tuple(steps))


def _line_of(error: msgspec.DecodeError, text: str) -> int:
    offset = re.search(r"byte (\d+)", str(error))
    return text.encode()[: int(offset[1]) if offset else None].count(b"\n") + 1


def network_of(stored: list[StoredNode]) -> Network:
    return finish(_network(stored))


def _network(stored: Sequence[StoredNode]) -> Effort[Network]:
    check_variable_count(len(stored))
    sizes = {node.name: len(node.states) for node in stored}
    numeric = {node.name for node in stored if node.kind == "continuous"}
    nodes = []
    for node in stored:
        nodes.append(_node(node, (yield from _entries(node)), sizes, numeric))
        yield STEP_COST
    return Network(nodes)


def _entries(stored: StoredNode) -> Effort[Array]:
    if not isinstance(stored, _UnreadNode):
        return np.array(stored.table)
    text, pieces, start = memoryview(stored.table), [], 0
    try:
        # A long list is cut at commas, and each piece closed and opened again.
        while comma := _COMMA.search(text, start + 8 * _AT_ONCE):
            piece = b"[" * bool(start) + text[start : comma.start()] + b"]"
            pieces.append(np.array(_NUMBERS.decode(piece)))
            start = comma.end()
            yield len(piece)
        last = np.array(_NUMBERS.decode(b"[" * bool(start) + text[start:]))
    except msgspec.DecodeError:
        raise UnreadableFile(f"The table of {stored.name} is not a list of numbers.") from None
    yield len(text) - start
    return np.concatenate([*pieces, last]) if pieces else last


def _node(stored: StoredNode, entries: Array, sizes: dict[str, int], numeric: set[str]) -> Node:
    name, parents = stored.name, stored.parents
    described: dict[str, Any] = {"label": stored.label, "description": stored.description}
    if stored.kind == "decision":
        return Decision(name, stored.states, parents, **described)
    for parent in parents:
        if parent not in sizes:
            raise InvalidNetwork(f"{name} has the parent {parent}, which is not in the file.")
    shape = [sizes[parent] for parent in parents if parent not in numeric]
    if stored.kind == "continuous":
        shape.append(len(parents) - len(shape) + 2)
    elif len(shape) < len(parents):
        raise InvalidNetwork(f"{name} has a table, so it cannot have a continuous parent.")
    if stored.kind == "chance":
        shape.append(len(stored.states))
    check_table_shape(name, shape)
    if len(entries) != math.prod(shape):
        raise InvalidNetwork(
            f"The table of {name} has {len(entries)} numbers, not {math.prod(shape)}."
        )
    table = entries.reshape(shape)
    if stored.kind == "continuous":
        return Gaussian.of_lines(name, parents, table, hidden=stored.hidden, **described)
    if stored.kind == "utility":
        return Utility(name, parents, table, **described)
    return Variable(
        name, stored.states, parents, table, hidden=stored.hidden, recipe=stored.recipe, **described
    )
