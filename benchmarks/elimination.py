"""Variable elimination beside pgmpy's, and how it and the most probable explanation grow."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from engine import Network, eliminate, most_probable

from .harness import Row, growth_row, timed, timed_each
from .networks import chain, published, random_evidence, to_pgmpy

_QUERIES = 10


def _elimination(name: str) -> Row:
    from pgmpy.inference import VariableElimination

    net = published(name)
    peer, ours, theirs = VariableElimination(to_pgmpy(net)), 0.0, 0.0
    for evidence in random_evidence(net, _QUERIES, findings=6):
        query, _ = evidence.popitem()
        seconds, run = timed(eliminate, net, [query], evidence)
        ours += seconds
        seconds, expected = timed(partial(peer.query, [query], evidence, show_progress=False))
        theirs += seconds
        if not np.allclose(run.posterior.values, expected.values, atol=1e-6):
            raise AssertionError(f"Elimination on {name} differs from pgmpy's.")
    return Row("Elimination, every step kept", name, ours / _QUERIES, "pgmpy", theirs / _QUERIES)


def _time_at(work: Callable[[Network], object], size: int) -> float:
    # A new network each time, so that nothing remembered about it can help.
    return timed_each(work, [chain(size) for _ in range(3)])


def rows() -> Iterator[Row]:
    for name in "alarm", "andes", "munin":
        yield _elimination(name)
    works: dict[str, Callable[[Network], object]] = {
        "Elimination, every step kept": lambda net: eliminate(net, list(net)[-1]),
        "Most probable explanation": most_probable,
    }
    for name, work in works.items():
        yield growth_row(name, "chain", partial(_time_at, work))
