"""A call of each public function whose work depends on a network, and the peers' calls.

A function's `_work` form is the same code. `enumeration_ask` is exponential by design; the searches
for a structure and homework are timed in structure.py and marking.py.
"""

import io
import pickle
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from itertools import islice
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np

import engine
from engine import (
    Decision,
    Dynamic,
    Gaussian,
    Graph,
    Network,
    Scene,
    Utility,
    editing,
    learning,
    practice,
)
from engine import independence as reading
from engine.causal import ordinary_independences
from engine.data import draw_cases
from engine.inference import decisions, elimination, gaussian, information, sensitivity, temporal
from engine.inference.sampling import METHODS, walk
from engine.learning import structure

from .networks import to_pyagrum

ENDINGS = "json", "bif", "xml", "xdsl", "net", "dag"


class Case:
    """A network, a question about it, and the same in other forms, each made when first used."""

    def __init__(self, net: Network, folder: Path) -> None:
        self.net, self.graph, self.folder = net, net.graph, folder
        self.x, self.y, self.middle = "V1", f"V{len(net) - 1}", f"V{len(net) // 2}"
        self.given = list(net)[9:-1:10]
        self.evidence = dict.fromkeys(self.given, "s0")
        self.numbers = dict.fromkeys(self.given, 1)
        self.entry = sensitivity.Entry(self.middle, 0)

    def forget(self) -> None:
        self.net = Network(self.net.values())
        self.graph = self.net.graph
        for name in "gaussian", "diagram":
            if name in vars(self):
                setattr(self, name, Network(getattr(self, name).values()))
        if "dynamic" in vars(self):
            self.dynamic = self._in_time()

    def save(self, ending: str) -> None:
        engine.save(self.net, self.folder / f"net.{ending}")

    def load(self, ending: str) -> Network | Dynamic:
        """What `save` wrote."""
        return engine.load(self.folder / f"net.{ending}")

    @cached_property
    def text(self) -> str:
        return str(self.graph)

    @cached_property
    def cases(self) -> learning.Cases:
        return draw_cases(self.net, 200)

    @cached_property
    def gaps(self) -> learning.Cases:
        return draw_cases(self.net, 20, missing=0.1)

    @cached_property
    def csv(self) -> bytes:
        return learning.samples_csv(self.net, 200)

    @cached_property
    def gaussian(self) -> Network:
        families = self.graph.parents_of.items()
        return Network(Gaussian(name, above, 0, [0.1] * len(above), 1) for name, above in families)

    @cached_property
    def diagram(self) -> Network:
        payoffs = np.eye(len(self.net[self.y].states), 2)
        choice = Decision("D", ["go", "stay"], [self.x])
        return self.net.replace(choice, Utility("U", [self.y, "D"], payoffs))

    @cached_property
    def policy(self) -> decisions.Policy:
        return engine.best_policy(self.diagram)

    @cached_property
    def dynamic(self) -> Dynamic:
        return self._in_time()

    def _in_time(self) -> Dynamic:
        """The first root depends on its own past."""
        root = self.net[self.graph.topological_order[0]]
        table = np.tile(root.table, (len(root.states), 1))
        later = engine.Variable(root.name, root.states, [engine.previous(root.name)], table)
        return Dynamic(self.net, [later])

    @cached_property
    def digraph(self) -> Any:
        return _digraph(self.graph)

    @cached_property
    def model(self) -> Any:
        return to_pyagrum(self.net)


def _digraph(graph: Graph) -> Any:
    import networkx as nx

    digraph = nx.DiGraph()
    digraph.add_nodes_from(graph.nodes)
    digraph.add_edges_from(graph.edges)
    return digraph


def _first(items: Iterable[object]) -> object:
    return list(islice(items, 3))


def _estimate(method: str, case: Case) -> object:
    """One finding, so that some samples are kept by every method."""
    return engine.estimate(case.net, {case.y: "s0"}, method, 200)


Call = Callable[[Case], object]
CALLS: dict[str, Call] = {
    "Graph": lambda c: Graph(c.graph.nodes, c.graph.edges),
    "Graph.parse": lambda c: Graph.parse(c.text),
    "Graph.ancestors": lambda c: c.graph.ancestors(c.y),
    "Graph.descendants": lambda c: c.graph.descendants("V0"),
    "Graph.subgraph": lambda c: c.graph.subgraph(c.graph.nodes[1:]),
    "str(graph)": lambda c: str(c.graph),
    "Variable": lambda c: [
        engine.Variable(v.name, v.states, v.parents, v.table) for v in c.net.values()
    ],
    "Network": lambda c: Network(c.net.values()),
    "Network.uniform": lambda c: Network.uniform(c.graph),
    "Network.replace": lambda c: c.net.replace(c.net[c.y]),
    "Network.restrict": lambda c: c.net.restrict(c.y),
    "Network.intervene": lambda c: c.net.intervene(c.evidence),
    "Network's counts": lambda c: (c.net.parameter_count, c.net.joint_parameter_count),
    "pickle and ==": lambda c: pickle.loads(pickle.dumps(c.net)) == c.net,
    "Scene.with_network": lambda c: Scene(c.net, evidence=c.evidence).with_network(c.net),
    "rename": lambda c: editing.rename(Scene(c.net), "V0", "First"),
    "rewired": lambda c: editing.rewired(c.net, c.graph.with_edges(c.graph.edges[1:])),
    "discretise": lambda c: editing.discretise(Scene(c.gaussian), list(c.net), bins=2),
    "d_separated": lambda c: engine.d_separated(c.graph, c.x, c.y, c.given),
    "trails": lambda c: _first(engine.trails(c.graph, c.x, c.y, c.given)),
    "trails, active": lambda c: _first(engine.trails(c.graph, c.x, c.y, active_only=True)),
    "explain": lambda c: reading.explain(c.graph, c.x, c.y, c.given),
    "bayes_ball": lambda c: reading.bayes_ball(c.graph, c.x, c.given),
    "moral_graph": lambda c: reading.moral_graph(c.graph, c.x, c.y, c.given),
    "markov_blanket": lambda c: reading.markov_blanket(c.graph, "V0"),
    "local_independence": lambda c: reading.local_independence(c.graph, c.middle),
    "minimal_independences": lambda c: _first(reading.minimal_independences(c.graph)),
    "all_independences": lambda c: _first(reading.all_independences(c.graph)),
    "minimal_separators": lambda c: next(iter(reading.minimal_separators(c.graph, c.x, c.y)), ()),
    "unshielded_colliders": lambda c: list(reading.unshielded_colliders(c.graph)),
    "reversible_edges": lambda c: reading.reversible_edges(c.graph),
    "class_size": lambda c: reading.class_size(c.graph),
    "equivalent": lambda c: engine.equivalent(c.graph, c.graph.with_edges(c.graph.edges)),
    "equivalence_class": lambda c: _first(engine.equivalence_class(c.graph)),
    "independent": lambda c: engine.independent(c.net, c.x, c.y, c.middle),
    "difference": lambda c: reading.difference(c.graph, c.graph.with_edges(c.graph.edges[:-1])),
    "minimal_imap": lambda c: engine.minimal_imap(c.net, list(c.net)[::-1]),
    "judge_map": lambda c: reading.judge_map(c.net, c.graph),
    "perfect_map": lambda c: reading.perfect_map(c.net),
    "identify": lambda c: engine.identify(c.graph, c.y, c.x),
    "back_door_sets": lambda c: _first(engine.identify(c.graph, c.y, c.middle).back_door_sets()),
    "Effect.evaluate": lambda c: engine.identify(c.graph, c.y, c.middle).evaluate(
        c.net, {c.y: "s0", c.middle: "s0"}
    ),
    "verma_constraints": lambda c: list(engine.verma_constraints(c.graph)),
    "ordinary_independences": lambda c: _first(ordinary_independences(c.graph)),
    "posteriors": lambda c: engine.posteriors(c.net, c.evidence).to_frame(),
    "posteriors, Gaussian": lambda c: engine.posteriors(c.gaussian, c.numbers)[c.x],
    "joint_density": lambda c: gaussian.joint_density(c.gaussian, [c.x, c.y], c.numbers),
    "partial_correlation": lambda c: gaussian.partial_correlation(c.gaussian, c.x, c.y, c.given),
    "slopes": lambda c: gaussian.slopes(c.gaussian, c.x, c.y),
    "joint_posterior": lambda c: engine.joint_posterior(c.net, [c.x, c.y], c.evidence),
    "log_evidence": lambda c: engine.log_evidence(c.net, c.evidence),
    "eliminate": lambda c: engine.eliminate(c.net, c.y, c.evidence),
    "elimination_ask": lambda c: elimination.elimination_ask(c.net, c.y, c.evidence),
    "most_probable": lambda c: engine.most_probable(c.net, c.evidence),
    "best_policy": lambda c: engine.best_policy(c.diagram),
    "action_values": lambda c: decisions.action_values(c.policy.problem, "D"),
    "expected_values": lambda c: decisions.expected_values(c.policy),
    "value_of_information": lambda c: information.value_of_information(c.policy.problem),
    "utility_slopes": lambda c: sensitivity.utility_slopes(c.policy),
    "mutual_information": lambda c: information.mutual_information(c.net, c.y, c.evidence),
    "belief_slopes": lambda c: sensitivity.belief_slopes(c.net, c.y, "s0", c.evidence),
    "Sweep.belief": lambda c: sensitivity.Sweep(c.net, c.entry, c.evidence).belief(c.y, "s0"),
    "prior_samples": lambda c: engine.prior_samples(c.net, 200),
    **{f"estimate, {method}": partial(_estimate, method) for method in METHODS},
    "walk": lambda c: next(walk(c.net, c.evidence, "gibbs-single-site")),
    "Dynamic.unroll": lambda c: c.dynamic.unroll(2),
    "track": lambda c: engine.track(c.dynamic, [c.evidence] * 2).smoothed[0],
    "filtering": lambda c: list(temporal.filtering(c.dynamic, [c.evidence] * 2)),
    "stationary": lambda c: temporal.stationary(c.dynamic),
    "particle_filter": lambda c: engine.particle_filter(c.dynamic, [{}] * 2, 100).filtered[1],
    "draw_cases": lambda c: draw_cases(c.net, 200, missing=0.1),
    "samples_csv": lambda c: learning.samples_csv(c.net, 200),
    "read_cases": lambda c: learning.read_cases(io.BytesIO(c.csv)),
    "read_cases, on a network": lambda c: learning.read_cases(io.BytesIO(c.csv), c.net),
    "Cases' methods": lambda c: c.cases.split(0.5)[0].merged().only(c.given).row(0),
    "naive_bayes": lambda c: learning.naive_bayes(list(c.net), "V0"),
    "independence_test": lambda c: learning.independence_test(c.cases, c.x, c.y, c.given),
    "log_likelihood": lambda c: learning.log_likelihood(c.net, c.cases),
    "fit": lambda c: learning.fit(c.graph, c.cases),
    "fit, an EM iteration": lambda c: learning.fit(c.net, c.gaps, iterations=1),
    "fit, Gaussian": lambda c: learning.fit(c.graph, draw_cases(c.gaussian, 200)),
    "fit_sequences": lambda c: learning.fit_sequences(c.dynamic, [[c.evidence] * 2], iterations=1),
    "score": lambda c: learning.score(c.graph, c.cases),
    "classify": lambda c: learning.classify(c.net, c.cases, "V0"),
    "check_claims": lambda c: structure.check_claims(c.graph, c.cases),
    "learn_structure, chow-liu": lambda c: learning.learn_structure(c.cases, "chow-liu"),
    "structural_errors": lambda c: structure.structural_errors(c.graph.with_edges([]), c.graph),
    "practice.ask": lambda c: practice.ask("posterior", net=c.net),
    **{f"save {ending}": methodcaller("save", ending) for ending in (*ENDINGS, "py")},
    **{f"load {ending}": methodcaller("load", ending) for ending in ENDINGS},
}


def peers() -> dict[str, dict[str, Call]]:
    """Their ways to do the same jobs. It is the tests that compare the answers."""
    import networkx as nx
    import pyagrum

    def lazy(case: Case) -> Any:
        inference = pyagrum.LazyPropagation(case.model)
        inference.setEvidence(case.evidence)
        return inference

    def save(ending: str, case: Case) -> None:
        pyagrum.saveBN(case.model, str(case.folder / f"peer.{ending}"))

    def load(ending: str, case: Case) -> object:
        return pyagrum.loadBN(str(case.folder / f"net.{ending}"))

    return {
        "networkx": {
            "Graph": lambda c: list(nx.topological_sort(_digraph(c.graph))),
            "Graph.ancestors": lambda c: nx.ancestors(c.digraph, c.y),
            "Graph.descendants": lambda c: nx.descendants(c.digraph, "V0"),
            "Graph.subgraph": lambda c: c.digraph.subgraph(c.graph.nodes[1:]).copy(),
            "d_separated": lambda c: nx.is_d_separator(c.digraph, c.x, c.y, set(c.given)),
            "minimal_separators": lambda c: nx.find_minimal_d_separator(c.digraph, c.x, c.y),
            "unshielded_colliders": lambda c: list(nx.dag.v_structures(c.digraph)),
        },
        "pyAgrum": {
            "reversible_edges": lambda c: pyagrum.EssentialGraph(c.model).edges(),
            "log_evidence": lambda c: lazy(c).evidenceProbability(),
            "eliminate": lambda c: lazy(c).posterior(c.y),
            "most_probable": lambda c: lazy(c).mpeLog2Posterior(),
            **{f"save {ending}": partial(save, ending) for ending in ("bif", "xdsl", "net")},
            **{f"load {ending}": partial(load, ending) for ending in ("bif", "xdsl", "net")},
        },
    }
