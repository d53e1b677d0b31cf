"""A network in time is laid out as one step, which is then repeated from left to right."""

from collections.abc import Callable, Iterable

from engine import Scene
from engine.model.dynamic import at_step, split
from engine.model.timeline import DRAWN
from engine.work import Effort

from .sizes import card_size

_GAP = 70


def by_step(scene: Scene, arrange: Callable[[Scene], Effort[Scene]]) -> Effort[Scene]:
    """Have `arrange` place every node of one step, and put the others beside it."""
    return _repeated(scene, (yield from arrange(_one_step(scene, DRAWN))), DRAWN)


def _one_step(scene: Scene, anchor: int) -> Scene:
    """The first step, placed as the step `anchor` is."""
    places = {name: split(name) for name in scene.network}
    first = {name: at_step(plain, anchor) for name, (plain, step) in places.items() if not step}
    at = {name: scene.positions[own] for name, own in first.items() if own in scene.positions}
    return Scene(scene.network.restrict(first), scene.title, positions=at)


def _repeated(scene: Scene, one: Scene, anchor: int) -> Scene:
    halves = [(x, card_size(one.network, name)[0] / 2) for name, (x, _) in one.positions.items()]
    stride = round(max(x + w for x, w in halves) - min(x - w for x, w in halves)) + _GAP
    positions = {}
    for name in scene.network:
        plain, step = split(name)
        x, y = one.positions[at_step(plain, 0)]
        positions[name] = x + stride * (step - anchor), y
    return scene.replace(positions=positions)


def moved_in_time(scene: Scene, moved: Iterable[str]) -> Scene:
    """Every step follows the latest one in which a node has moved."""
    steps = [split(name)[1] for name in moved if name in scene.network]
    anchor = max(steps, default=DRAWN)
    return _repeated(scene, _one_step(scene, anchor), anchor)
