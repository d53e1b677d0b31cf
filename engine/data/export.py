"""Samples as a CSV file that a spreadsheet opens safely, and that `read_cases` reads back."""

import re

import numpy as np

from ..errors import InvalidQuery, TooLarge
from ..inference.sampling.arguments import checked_count, seeded
from ..inference.sampling.problem import SamplingProblem
from ..limits import MAX_FILE_BYTES
from ..model.network import Network
from ..spelling import defused
from ..work import Progress, Work, finish
from .columns import MAX_ROWS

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
    widest = sum(max(len(_cell(s).encode()) for s in node.states or [""]) + 1 for node in nodes) + 1
    return min((MAX_FILE_BYTES - header) // widest, MAX_ROWS - 1)


def samples_csv(net: Network, samples: int, seed: int = 0) -> bytes:
    """Samples of the joint distribution, with a column for each variable that is not hidden."""
    return finish(samples_work(net, samples, seed)).encode()


def samples_work(net: Network, samples: int, seed: int) -> Work[str]:
    if not net.graph.observed:
        raise InvalidQuery("There is no observable variable to sample.")
    if samples > (most := most_samples(net)):
        raise TooLarge(f"At most {most:,} samples of this network fit in a file.")
    problem, random, samples = SamplingProblem(net), seeded(seed), checked_count(samples)
    draws = yield from problem.draws(problem.free)
    shown = [(at, node) for at, node in enumerate(net.values()) if not node.hidden]
    cells = {at: np.array([_cell(state) for state in node.states], object) for at, node in shown}
    # The byte-order mark tells Excel that this is UTF-8.
    parts = ["\ufeff" + ",".join(_cell(node.name) for _, node in shown)]
    memory = MAX_FILE_BYTES * samples // most
    for first in range(0, samples, _SAMPLES_AT_ONCE):
        drawn = problem.blank(min(_SAMPLES_AT_ONCE, samples - first))
        for draw in draws:
            yield Progress(first / samples, memory + drawn.nbytes)
            draw(drawn, random)
        for at in range(0, drawn.shape[1], step := max(_CELLS_AT_ONCE // len(shown), 1)):
            yield Progress((first + at) / samples, memory + drawn.nbytes)
            columns = [own[drawn[row, at : at + step]].tolist() for row, own in cells.items()]
            parts.append("\r\n".join(map(",".join, zip(*columns, strict=True))))
    return "\r\n".join([*parts, ""])
