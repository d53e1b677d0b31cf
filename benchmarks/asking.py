"""The Evidence page's tools that ask many questions, beside one query of all posteriors.

The page answers that query when the findings arrive, and a tool's time is all that its panel adds.
Findings come from a draw of the network. Those on leaves, as in a diagnosis, are the hard case:
they cut no loop and leave few variables barren. Each set has a target of its own: a seed's first
has the uncertain variable with the most states, the others one at random.
munin1, which has the target, gets several seeds.
"""

import gc
import random
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from board.pages.evidence import findings
from board.pages.evidence.decisions import ask, sensitivity
from board.workspace import Situation
from engine import Network, Scene, posteriors, prior_samples
from engine.learning import classify, read_cases

from .harness import Row, timed
from .networks import published

PANELS = {"Ask": ask.panel, "Findings": findings.panel, "Sensitivity": sensitivity.panel}
FINDINGS, SETS, SEEDS = 25, 7, 6
QUERY = "our query of all posteriors"

Times = dict[str, float]


def rows() -> Iterator[Row]:
    for name in "munin1", "link", "diabetes", "munin", "barley", "andes":
        for on_leaves in True, False:
            yield from _rows(name, on_leaves)
    for name in "alarm", "andes", "water", "barley":
        yield _classifying(name)


def _classifying(name: str, count: int = 200) -> Row:
    """Both sides start from a network that has answered nothing."""
    net = published(name)
    target = net.graph.topological_order[0]
    leaves = [each for each in net if each != target and not net.graph.children_of[each]]
    drawn = dict(zip(net, prior_samples(net, count, 0).T, strict=True))
    frame = pd.DataFrame({leaf: np.array(net[leaf].states)[drawn[leaf]] for leaf in leaves})
    ours, found = timed(classify, published(name), read_cases(frame, net), target)
    cases = [dict(zip(leaves, row, strict=True)) for row in frame.to_numpy().tolist()]
    theirs, expected = timed(lambda: [posteriors(net, case).vector(target) for case in cases])
    np.testing.assert_allclose(found.probabilities, expected, atol=1e-9)
    described = f"{name}, {count} cases with only the leaves"
    return Row("Classifying", described, ours, "our query for each case", theirs)


def _rows(name: str, on_leaves: bool) -> Iterator[Row]:
    net, tools = published(name), ["Ask", "Findings"]
    within, seeds = (5, SEEDS) if name == "munin1" else (None, 1)
    among = [each for each in net if not (on_leaves and net.graph.children_of[each])]
    drawn = [list(_findings(net, among, seed)) for seed in range(seeds)]
    firsts = [first for first, *_ in drawn]
    described = f"{name}, {len(firsts[0])} findings {'on leaves' if on_leaves else 'anywhere'}"
    for tool in tools if within else ():
        cold = [
            _times(Network(net.values()), first, random.Random(seed), [tool])
            for seed, first in enumerate(firsts)
        ]
        yield from _summary(f"{tool} on a new network", described, tool, cold, within)
    # From here on the query is at its quickest: the network has been tuned, if that pays.
    for evidence in firsts[0], *_findings(net, among, seeds):
        posteriors(net, evidence)
    runs = [
        _times(net, each, random.Random(SETS * seed + n) if n else None, tools if seed else PANELS)
        for seed, (_, *sets) in enumerate(drawn)
        for n, each in enumerate(sets)
    ]
    for tool in tools:
        yield from _summary(tool, described, tool, runs, within)
    yield from _summary("Sensitivity", described, "Sensitivity", runs[:SETS], None)


def _summary(
    work: str, described: str, tool: str, runs: list[Times], within: float | None
) -> Iterator[Row]:
    """The run with the median ratio and, where there is a target, the one with the worst."""
    ranked = sorted(runs, key=lambda run: run[tool] / run[QUERY])
    shown = {"median": ranked[len(runs) // 2]} | ({"worst": ranked[-1]} if within else {})
    for which, run in shown.items():
        title = f"{work}, {which} of {len(runs)}"
        yield Row(title, described, run[tool], QUERY, run[QUERY], within=within)


def _findings(net: Network, among: list[str], seed: int) -> Iterator[dict[str, str]]:
    rng, count = random.Random(seed), min(FINDINGS, len(among), len(net) // 2)
    for sample in prior_samples(net, 1 + SETS, seed):
        drawn = dict(zip(net, sample, strict=True))
        yield {name: net[name].states[drawn[name]] for name in rng.sample(among, count)}


def _times(
    net: Network, evidence: dict[str, str], rng: random.Random | None, tools: Iterable[str]
) -> Times:
    """Without `rng`, the target is the hardest: the one with the most states that are possible."""
    gc.collect()
    times, scene = {}, Scene(net, evidence=evidence)
    times[QUERY], beliefs = timed(lambda: Situation(scene).posteriors)
    assert beliefs is not None
    possible = {name: sum(p > 0 for p in beliefs[name].values()) for name in net}
    uncertain = [name for name in net if possible[name] > 1]
    target = rng.choice(uncertain) if rng else max(uncertain, key=possible.__getitem__)
    situation = Situation(scene.replace(target=target))
    for tool in tools:
        times[tool], _ = timed(list, PANELS[tool](situation))
    return times
