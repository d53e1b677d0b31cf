"""XDSL as GeNIe wants it: identifiers only, parents before children, and a box for every node."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain

from ...editing import reorder_parents
from ...editing.in_time import one_step
from ...model.dynamic import Dynamic
from ...model.network import Network
from ...model.nodes import Node
from ...model.scene import Point, Scene, Timeline
from ...model.timeline import unrolled_steps
from ..common.writing import (
    XML_DECLARATION,
    Line,
    Spelling,
    Written,
    indented,
    number_line,
    on_the_page,
    pieces_of,
    require_discrete,
    respelled,
    xml_text,
)

# To GeNIe every character beyond ASCII is a letter.
_IDENTIFIER = Spelling(r"(?:[^\w\x80-\U0010ffff]|\s)+", r"[0-9_]")
_TAGS = {"chance": "cpt", "decision": "decision", "utility": "utility"}
_TABLE_TAGS = {"chance": "probabilities", "utility": "utilities"}
_HALF_WIDTH, _HALF_HEIGHT = 50, 20
_MARGIN = 60


def write(scene: Scene) -> Written:
    require_discrete(scene.network, "XDSL")
    model = scene.dynamic if holds_time(scene) else None
    if model:
        length = max(unrolled_steps(scene), (scene.timeline or Timeline()).length)
        scene = one_step(scene).replace(title=scene.title, description=scene.description)
    scene, notes = respelled(scene, "XDSL", _IDENTIFIER, _IDENTIFIER)
    net, positions = scene.network, _positions(scene)
    place = {name: at for at, name in enumerate(net)}
    in_order = all(place[parent] < place[child] for parent, child in net.graph.edges)
    nodes = [net[name] for name in (net if in_order else net.graph.topological_order)]
    title = xml_text(scene.title or "unknown")
    temporal: list[Line] = []
    plate = []
    if model:
        temporal = [f'<dynamic numslices="{length}">', *_later(model, net), "</dynamic>"]
        positions = {name: (x + 2 * _MARGIN, y + _MARGIN) for name, (x, y) in positions.items()}
        right, bottom = (
            round(max(own)) + 2 * _MARGIN for own in zip(*positions.values(), strict=True)
        )
        sides = f'leftwidth="{_MARGIN}" rightwidth="{_MARGIN}"'
        plate = [f"<plate {sides}>10 10 {right + _MARGIN} {bottom}</plate>"]
    definitions = (line for node in nodes for line in _definition(node, bool(model)))
    looks = (line for node in nodes for line in _appearance(node, positions[node.name]))
    lines = chain(
        [XML_DECLARATION, '<smile version="1.0" id="Network" numsamples="10000">', "  <nodes>"],
        indented("    ", definitions),
        indented("  ", ["</nodes>", *temporal, "<extensions>"]),
        [f'    <genie version="1.0" app="Bayesboard" name="{title}">'],
        indented("      ", chain(_comment(scene.description), plate, looks)),
        ["    </genie>", "  </extensions>", "</smile>"],
    )
    return pieces_of(lines), notes


def holds_time(scene: Scene) -> bool:
    """In GeNIe, the later steps differ from the first only by their parents in time."""
    return scene.dynamic is not None and not scene.dynamic.irregular


def _later(model: Dynamic, spelled: Network) -> Iterator[Line]:
    """The parents in time are listed alone, and in the table they follow the others."""
    ids = dict(zip(model.first, spelled, strict=True))
    for name in model.changing:
        earlier = {p: ids[own] for p in model.later[name].parents if (own := model.earlier(p))}
        node = reorder_parents(model.pair, name, [*model.first[name].parents, *earlier])[name]
        yield f'  <cpt id="{ids[name]}" order="1">'
        yield f"    <parents>{' '.join(earlier.values())}</parents>"
        yield number_line("    <probabilities>", node, "</probabilities>")
        yield "  </cpt>"


def _definition(node: Node, repeats: bool) -> Iterator[Line]:
    plate = ' dynamic="plate"' * repeats
    yield f'<{_TAGS[node.kind]} id="{node.name}"{plate}>'
    yield from (f'  <state id="{state}" />' for state in node.states)
    if node.parents:
        yield f"  <parents>{' '.join(node.parents)}</parents>"
    if tag := _TABLE_TAGS.get(node.kind):
        yield number_line(f"  <{tag}>", node, f"</{tag}>")
    if node.hidden:
        yield '  <property id="hidden">true</property>'
    yield f"</{_TAGS[node.kind]}>"


def _appearance(node: Node, centre: Point) -> Iterator[str]:
    x, y = map(round, centre)
    yield f'<node id="{node.name}">'
    yield f"  <name>{xml_text(node.title)}</name>"
    yield '  <interior color="e5f6f7" />'
    yield '  <outline color="000080" />'
    yield '  <font color="000000" name="Arial" size="8" />'
    box = x - _HALF_WIDTH, y - _HALF_HEIGHT, x + _HALF_WIDTH, y + _HALF_HEIGHT
    yield f"  <position>{' '.join(map(str, box))}</position>"
    yield from (f"  {line}" for line in _comment(node.description))
    yield "</node>"


def _comment(text: str) -> list[str]:
    escaped = xml_text(text.replace("\\", "\\\\").replace("\n", "\\n"))
    return [f"<comment>{escaped}</comment>"] if text else []


def _positions(scene: Scene) -> Mapping[str, Point]:
    """The scene's own or, if it lacks any, one row a generation."""
    graph = scene.network.graph
    if all(name in scene.positions for name in graph):
        return on_the_page(scene.positions, _HALF_WIDTH)
    depth: dict[str, int] = {}
    filled: Counter[int] = Counter()
    positions = {}
    for name in graph.topological_order:
        row = depth[name] = 1 + max((depth[parent] for parent in graph.parents_of[name]), default=0)
        filled[row] += 1
        positions[name] = (130.0 * filled[row], 90.0 * row)
    return positions
