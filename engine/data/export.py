"""Cases drawn from a network, and a CSV file of cases that a spreadsheet opens safely."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InvalidQuery, TooLarge
from ..inference.gaussian import discrete_part
from ..inference.sampling.arguments import checked_count, seeded
from ..inference.sampling.problem import SamplingProblem
from ..limits import MAX_FILE_BYTES
from ..model.lines import foretold
from ..model.network import Network
from ..spelling import defused
from ..work import Progress, Work, finish, part
from .cases import MISSING, Cases, compact
from .tables import MAX_ROWS

MAX_DRAWN_CELLS = 250_000_000
_CELLS_AT_ONCE = 400_000
_SAMPLES_AT_ONCE = 2**15
"""As in `prior_samples`, so that a seed gives the same samples."""


def _cell(text: str) -> str:
    text = defused(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;]|^\s|\s$', text) else text


def most_samples(net: Network) -> int:
    """How many samples are sure to fit in a file that can be opened again."""
    nodes = [net[name] for name in net.graph.observed]
    header = sum(len(_cell(node.name).encode()) + 1 for node in nodes) + 8
    cells = (node.states if not node.continuous else ["0" * 24] for node in nodes)
    widest = sum(max(len(_cell(s).encode()) for s in own or [""]) + 1 for own in cells) + 1
    return min((MAX_FILE_BYTES - header) // widest, MAX_ROWS - 1)


def samples_csv(net: Network, samples: int, seed: int = 0) -> bytes:
    """Samples of the joint distribution, with a column for each variable that is not hidden."""
    return finish(samples_work(net, samples, seed)).encode()


def samples_work(net: Network, samples: int, seed: int, missing: float = 0) -> Work[str]:
    if net.graph.observed and samples > (most := most_samples(net)):
        raise TooLarge(f"At most {most:,} samples of this network fit in a file.")
    cases = yield from part(drawing_work(net, samples, seed, missing), 0, 0.3)
    return (yield from part(_csv_work(cases), 0.3, 1))


def draw_cases(net: Network, count: int, seed: int = 0, missing: float = 0) -> Cases:
    """Samples of the variables that are not hidden. Each cell is empty with chance `missing`."""
    return finish(drawing_work(net, count, seed, missing))


def drawing_work(net: Network, count: int, seed: int, missing: float = 0) -> Work[Cases]:
    if not net.graph.observed:
        raise InvalidQuery("There is no observable variable to sample.")
    if not 0 <= missing < 1:
        raise InvalidQuery(f"The share of missing cells must be from 0 to below 1, not {missing}.")
    discrete, width = discrete_part(net), len(net) + 7 * len(net.continuous)
    problem, random, count = SamplingProblem(discrete), seeded(seed), checked_count(count)
    if count * width > MAX_DRAWN_CELLS:
        raise TooLarge(f"At most {MAX_DRAWN_CELLS // width:,} cases of this network can be drawn.")
    draws = yield from problem.paced(problem.draws(problem.free))
    shown = {name: at for at, name in enumerate(discrete) if not net[name].hidden}
    states = {name: compact(np.zeros(count, np.int8), len(net[name].states)) for name in shown}
    numbers = {name: np.empty(count) for name in net.continuous if not net[name].hidden}
    # A stream of its own, so that the same cases lie under any share of gaps.
    gaps = np.random.default_rng([int(seed), 1])
    for first in range(0, count, _SAMPLES_AT_ONCE):
        drawn = problem.blank(min(_SAMPLES_AT_ONCE, count - first))
        progress = Progress(first / count, count * width + drawn.nbytes)
        for draw in draws:
            yield progress
            draw(drawn, random)
        for name, at in shown.items():
            own = states[name][first : first + _SAMPLES_AT_ONCE]
            own[:] = drawn[at]
            if missing:
                yield progress
                own[gaps.random(len(own)) < missing] = MISSING
        values: dict[str, NDArray[Any]] = dict(zip(discrete, drawn, strict=False))
        size = drawn.shape[1]
        for name in (name for name in net.graph.topological_order if net[name].continuous):
            yield progress
            mean, sd, _ = foretold(net, name, values)
            values[name] = mean + sd * random.normal(size=size)
            if name in numbers:
                kept = np.where(gaps.random(size) < missing, np.nan, values[name])
                numbers[name][first : first + size] = kept
    variables = {name: node.states for name, node in net.items() if not node.hidden}
    return Cases(variables, states, None, numbers)


def _csv_work(cases: Cases) -> Work[str]:
    cells = {n: np.array([*map(_cell, own), ""], object) for n, own in cases.variables.items()}
    # The byte-order mark tells Excel that this is UTF-8.
    parts = ["\ufeff" + ",".join(map(_cell, cells))]
    for at in range(0, cases.count, step := max(_CELLS_AT_ONCE // len(cells), 1)):
        yield Progress(at / cases.count, 8 * cases.count * len(cells))
        rows = slice(at, at + step)
        columns = [
            own[cases.states[name][rows]].tolist()
            if name in cases.states
            else ["" if math.isnan(n) else repr(n) for n in cases.numbers[name][rows].tolist()]
            for name, own in cells.items()
        ]
        parts.append("\r\n".join(map(",".join, zip(*columns, strict=True))))
    return "\r\n".join([*parts, ""])
