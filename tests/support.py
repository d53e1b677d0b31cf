"""Networks and an independent oracle for the tests."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from engine import Graph, Network, Variable
from engine.formats import native

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")

AWKWARD_NAMES = ["下雨", "a*b_c", "<b>x</b>", "$5 & 10%", '"quoted"']


def example_scene(name):
    return native.loads((ROOT / "examples" / "networks" / f"{name}.json").read_text("utf-8"))


def example(name):
    return example_scene(name).network


def binary(name, ones, parents=(), **options):
    """A variable with states 0 and 1, from P(1) for each row, first parent slowest."""
    one = np.reshape(ones, [2] * len(parents))
    return Variable(name, ["0", "1"], list(parents), np.stack([1 - one, one], -1), **options)


def random_graph(rng, size, density=0.4):
    """A DAG whose listed order is not a topological one."""
    names = [f"V{i}" for i in range(size)]
    order = [names[i] for i in rng.permutation(size)]
    pairs = [(a, b) for i, a in enumerate(order) for b in order[i + 1 :] if rng.random() < density]
    return Graph(names, [pairs[i] for i in rng.permutation(len(pairs))])


def random_network(rng, graph, max_states=3, zeros=0.0):
    """Asymmetric tables on `graph`, with about a share `zeros` of the entries zero."""
    sizes = {name: int(rng.integers(2, max_states + 1)) for name in graph.nodes}
    variables = []
    for name in graph.nodes:
        parents = graph.parents(name)
        table = rng.dirichlet(np.ones(sizes[name]), [sizes[parent] for parent in parents])
        table *= (rng.random(table.shape) >= zeros) | (table == table.max(-1, keepdims=True))
        table /= table.sum(-1, keepdims=True)
        states = [str(i) for i in range(sizes[name])]
        variables.append(Variable(name, states, parents, table, hidden=name in graph.hidden))
    return Network(variables)


def enumerate_joint(net, evidence=None, do=None):
    """P(everything, evidence | do) by brute force, one axis a variable in the network's order."""
    axis = {name: i for i, name in enumerate(net)}
    grid = np.indices([len(node.states) for node in net.values()])
    joint = np.ones(grid.shape[1:])
    for name, node in net.items():
        if name in (do or {}):
            joint *= grid[axis[name]] == node.states.index(do[name])
        else:
            joint *= node.table[tuple(grid[axis[member]] for member in (*node.parents, name))]
    for name, finding in (evidence or {}).items():
        if isinstance(finding, str):
            joint *= grid[axis[name]] == net[name].states.index(finding)
        else:
            joint *= np.asarray(finding)[grid[axis[name]]]
    return joint


def enumerate_posterior(net, names, evidence=None, do=None):
    """P(names | evidence, do) by brute force, with axes in the order of `names`."""
    joint = enumerate_joint(net, evidence, do)
    kept = np.einsum(joint, range(joint.ndim), [list(net).index(name) for name in names])
    return kept / kept.sum()


def compiles(latex, folder):
    """Whether pdfLaTeX makes a PDF of the document. Outside CI, it skips if LaTeX is not there."""
    if not shutil.which("pdflatex") and not os.environ.get("CI"):
        pytest.skip("pdflatex is not installed.")
    (folder / "figure.tex").write_text(latex, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "figure.tex"]
    result = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    print(result.stdout.decode(errors="replace")[-1500:])
    return result.returncode == 0
