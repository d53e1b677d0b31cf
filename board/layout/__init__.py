"""Where nodes go. There is always room for cards, so that one layout serves every page."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from engine import Graph, Network, Scene
from engine.drawing.layers import in_layers
from engine.drawing.ordering import VISIT_COST
from engine.model.dynamic import at_step
from engine.model.scene import Point
from engine.work import STRETCH, Effort, Pace, Progress, Work, finish

from .grid import MAX_NODES, on_grid
from .sizes import Size, card_size
from .spacing import magnification, separated, stretched
from .steps import by_step
from .steps import moved_in_time as moved_in_time

_READABLE = 0.7
_MOST_ROWS = 6
_EDGE_ROOM = 32
"""The least gap between two cards in which an edge and its arrowhead can be seen."""
_BRIEF = 6 * STRETCH
"""The effort between pauses. That of a textbook's network is less, so it is laid out at once."""
_HALF_WAY = 60 * STRETCH


def tidy(network: Network, graph: Graph | None = None) -> dict[str, Point]:
    """A layout of the network, or of another graph on its nodes, with edges pointing down."""
    return finish(_tidy(network, network.graph if graph is None else graph))


def placed(scene: Scene) -> Scene:
    """The scene with a position for every node. Those that it has are kept as they are."""
    return finish(_placed(scene))


def placed_work(scene: Scene) -> Work[Scene]:
    return _gauged(_placed(scene))


def with_room(scene: Scene, newcomer: str | None = None) -> Scene:
    """The scene with any cards that overlap nudged apart. A newcomer gives way to the others."""
    return finish(_with_room(scene, newcomer))


def for_file(scene: Scene, filename: str) -> Scene:
    """A scene just read, titled and placed. Another tool's layout is stretched to fit our cards."""
    return finish(_for_file(scene, filename))


def for_file_work(scene: Scene, filename: str) -> Work[Scene]:
    return _gauged(_for_file(scene, filename))


def title_of(filename: str) -> str:
    return Path(filename.removesuffix(".gz")).stem


def _gauged(effort: Effort[Scene]) -> Work[Scene]:
    """Which layouts are tried shows only on the way, so there is no total to count towards."""
    pace, done = Pace(_BRIEF), 0
    try:
        while True:
            if pace.due(next(effort)):
                done += _BRIEF
                yield Progress(done / (done + _HALF_WAY))
    except StopIteration as end:
        scene: Scene = end.value
        return scene


def _sizes(network: Network, names: Iterable[str]) -> Effort[dict[str, Size]]:
    sizes = {}
    for name in names:
        sizes[name] = card_size(network, name)
        yield 2 * VISIT_COST
    return sizes


def _tidy(network: Network, graph: Graph) -> Effort[dict[str, Point]]:
    sizes = yield from _sizes(network, graph.nodes)
    layouts = [(yield from in_layers(graph, sizes))]
    if len(graph) <= MAX_NODES and magnification(layouts[0], sizes) < _READABLE:
        layouts.append((yield from on_grid(graph, sizes, layouts[0])))
    best = max(layouts, key=lambda positions: magnification(positions, sizes))
    return {name: (float(round(best[name][0])), float(round(best[name][1]))) for name in graph}


def _placed(scene: Scene) -> Effort[Scene]:
    network = scene.network
    if all(name in scene.positions for name in network):
        return scene
    if model := scene.dynamic:
        chains = {at_step(name, 0) for name in model.carried}
        return (yield from by_step(scene, lambda step: _a_row_each(step, chains)))
    if len(scene.positions) <= len(network) / 2:
        return scene.replace(positions=(yield from _tidy(network, network.graph)))
    bottom = max(y for _, y in scene.positions.values()) + 150
    left = min(x for x, _ in scene.positions.values())
    newcomers = [name for name in network if name not in scene.positions]
    row = {name: (left + 180.0 * i, bottom) for i, name in enumerate(newcomers)}
    return (yield from _with_room(scene.replace(positions=dict(scene.positions) | row)))


def _a_row_each(step: Scene, chains: set[str]) -> Effort[Scene]:
    """`placed`, with the chains on rows of their own, so that no edge in time crosses a card."""
    graph = step.network.graph
    if len(step.positions) <= len(graph) / 2 and len(chains) <= _MOST_ROWS:
        downwards = pairwise(name for name in graph.topological_order if name in chains)
        rows = Graph(graph.nodes, dict.fromkeys([*graph.edges, *downwards]).keys())
        step = step.replace(positions=(yield from _tidy(step.network, rows)))
    return (yield from _placed_with_room(step))


def _placed_with_room(scene: Scene, newcomer: str | None = None) -> Effort[Scene]:
    return (yield from _with_room((yield from _placed(scene)), newcomer))


def _with_room(scene: Scene, newcomer: str | None = None) -> Effort[Scene]:
    if scene.timeline:
        return (yield from by_step(scene, lambda step: _placed_with_room(step, newcomer)))
    sizes = yield from _sizes(scene.network, scene.network)
    return scene.replace(positions=(yield from separated(scene.positions, sizes, newcomer)))


def _for_file(scene: Scene, filename: str) -> Effort[Scene]:
    scene = scene.replace(title=scene.title or title_of(filename))
    if filename.lower().removesuffix(".gz").endswith(".json"):
        return (yield from _placed(scene))
    if scene.timeline:
        return (yield from by_step(scene, lambda step: _for_file(step, filename)))
    if len(set(scene.positions.values())) <= len(scene.network) / 2:
        return (yield from _placed(scene.replace(positions={})))
    sizes = yield from _sizes(scene.network, scene.network)
    padded = {name: (w + _EDGE_ROOM, h + _EDGE_ROOM) for name, (w, h) in sizes.items()}
    readable = magnification(scene.positions, sizes) > _READABLE
    if readable and (yield from separated(scene.positions, padded)) == scene.positions:
        return (yield from _placed(scene))
    scene = scene.replace(positions=(yield from stretched(scene.positions, padded)))
    scene = yield from _placed(scene)
    return scene.replace(positions=(yield from separated(scene.positions, padded)))
