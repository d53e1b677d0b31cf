"""The heaviest things that the limits in docs/ allow on each page, as the gestures that do them."""

import base64
import io
import zipfile
from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple, get_args

import numpy as np

from board.pages.time.settings import MOST_PARTICLES
from engine import Gaussian, Network, Scene, Variable, homework
from engine.editing.bins import MAX_BINNED
from engine.formats import native, write_text
from engine.homework.assignment import MAX_QUESTIONS
from engine.inference.sampling import Method
from engine.learning import samples_csv
from engine.limits import MAX_FILE_BYTES, MAX_LESSON_STEPS, MAX_VARIABLES
from engine.model.scene import MAX_TIMELINE_STEPS, Lesson, LessonStep

from .marking import varied_assignment
from .networks import chain, grid, polytree, published, random_evidence


class Gesture(NamedTuple):
    operation: dict[str, Any]
    proof: str
    """Words of the answer that show that the work was done, and not refused."""
    endless: str = ""
    """The label of its progress bar, if the work may outlast its turn."""


class Load(NamedTuple):
    page: str
    description: str
    gestures: Callable[[], list[Gesture]]


def _do(kind: str, proof: str, endless: str = "", /, **arguments: object) -> Gesture:
    return Gesture({"op": kind, **arguments}, proof, endless)


def _set(settings: str, proof: str, endless: str = "", /, **values: object) -> Gesture:
    return _do("set", proof, endless, settings=settings, values=values)


def _upload(name: str, content: bytes, proof: str, endless: str = "") -> Gesture:
    encoded = base64.b64encode(content).decode()
    return _do("open_file", proof, endless, name=name, content=encoded)


def _open(net: Network, **fields: Any) -> Gesture:
    scene = Scene(net, "Heavy", **fields)
    return _upload("heavy.json", native.dumps(scene).encode(), f'"size":{len(net)},')


def _nearly_too_large(content: bytes) -> bytes:
    assert 0.9 * MAX_FILE_BYTES < len(content) <= MAX_FILE_BYTES, len(content)
    return content


def _evidence() -> list[Gesture]:
    net = published("munin1")
    case = random_evidence(net, 1, len(net))[0]
    leaves = [name for name in net if not net.graph.children_of[name]]
    findings = dict(list({name: case[name] for name in leaves if name in case}.items())[:25])
    return [
        _open(polytree(MAX_VARIABLES)),
        _do("observe", "P(evidence)", node="V5", state="s1"),
        _open(net, evidence=findings, target="DIFFN_SEV"),
        _set("EvidenceSettings", "adds to all the others", tool="findings"),
        _set("EvidenceSettings", "bits", "Ranking", tool="ask"),
    ]


def wide_table(parents: str) -> Network:
    """G, under some of A to F. Under all six, its table is as large as is allowed."""
    digits, rng = list("0123456789"), np.random.default_rng(0)
    roots = [Variable(name, digits, [], np.full(10, 0.1)) for name in "ABCDEF"]
    table = rng.dirichlet(np.ones(10), [10] * len(parents))
    return Network([*roots, Variable("G", digits, list(parents), table)])


def _build() -> list[Gesture]:
    names = [f"X{i}" for i in range(MAX_BINNED)]
    families = ((name, names[max(i - 4, 0) : i]) for i, name in enumerate(names))
    lines = [Gaussian(name, above, weights=[0.2] * len(above), sd=1) for name, above in families]
    return [
        _open(wide_table("ABCDE")),
        _do("add_edge", "9,000,054 parameters", parent="F", child="G"),
        _open(Network(lines)),
        _do("discretise", "Discretised X99", node=names[-1]),
    ]


def _learn() -> list[Gesture]:
    cases = _nearly_too_large(samples_csv(polytree(1000), 22_000))
    return [
        _upload("cases.csv", cases, "22,000 cases"),
        _do("draw_cases", "250,000 cases", count=250_000),
        _set("LearnSettings", "Adopt", "Searching", tool="search"),
    ]


def _time() -> list[Gesture]:
    many = {"tool": "particles", "particles": MOST_PARTICLES}
    return [
        _do("example", "Steps", name="robot"),
        _do("resize_timeline", "Smoothed", steps=MAX_TIMELINE_STEPS),
        _do("simulate_run", "of 100,000 steps"),
        *(_set("TimeSettings", "with resampling", seed=seed, **many) for seed in range(3)),
    ]


def _independence() -> list[Gesture]:
    given = [f"V{8 * i}" for i in range(1, 19)]
    return [
        _open(grid(169)),
        _set("IndependenceSettings", "ependent", tool="numbers", x=["V0"], y=["V168"], z=given),
        _open(grid(MAX_VARIABLES)),
        _set("IndependenceSettings", "separat", tool="find", x=["V0"], y=["V5050"], z=[]),
    ]


def _structure() -> list[Gesture]:
    counts = np.random.default_rng(0).integers(1, 1000, 2**16)
    rows = (f"{' '.join(row)} {n}" for row, n in zip(product("01", repeat=16), counts, strict=True))
    table = "\n".join([" ".join([*"ABCDEFGHIJKLMOQR", "count"]), *rows])
    return [
        _open(chain(12, 2)),
        _set("StructureSettings", "A perfect map", tool="perfect-map"),
        _set("StructureSettings", "11 edges", tool="order"),
        _do("use_table", "120 edges", text=table),
    ]


def _hidden_causes() -> list[Gesture]:
    search = _set("HiddenCausesSettings", "has no Verma constraint", tool="constraints")
    return [gesture for label in "TUW" for gesture in (_open(_one_district(label)), search)]


def _one_district(label: str, size: int = 16) -> Network:
    """With one node more, the search stops at its limit. A new `label` defeats the caches."""
    pairs = [(i, i + gap) for gap in (1, 3) for i in range(1, size - gap)]
    confounded, rng = {f"{label}{a}_{b}": (a, b) for a, b in pairs}, np.random.default_rng(0)
    nodes = [Variable(name, ["0", "1"], [], [0.4, 0.6], hidden=True) for name in confounded]
    for i in range(size):
        parents = ["V0"] * (i == 1) + [name for name, pair in confounded.items() if i in pair]
        nodes.append(
            Variable(f"V{i}", ["0", "1"], parents, rng.dirichlet([1, 1], [2] * len(parents)))
        )
    return Network(nodes)


def _elimination() -> list[Gesture]:
    return [
        _open(grid(196), target="V195"),
        _set("EliminationSettings", "more rows", step=190),
        _open(polytree(MAX_VARIABLES), target="V9999"),
        _set("EliminationSettings", "Enumeration", "Following", tool="compare", prune=False),
    ]


def _sampling() -> list[Gesture]:
    net = published("munin")
    run = {"samples": 10_000_000, "methods": get_args(Method)}
    return [
        _open(net, evidence=random_evidence(net, 1)[0], settings={"sampling": {"samples": 1}}),
        _set("SamplingSettings", "of 70,000,000 samples", "Sampling", **run),
    ]


def _lessons() -> list[Gesture]:
    nets = [polytree(500 + step) for step in range(MAX_LESSON_STEPS)]
    lesson = Lesson("Long", "", tuple(LessonStep(Scene(net), "Look.", "") for net in nets))
    return [
        _set("LessonSettings", "Score", tool="practice"),
        _do("practice", "Score", values={"level": 3, "sheet": 50}),
        _do("worksheet", '"download":[', key=True),
        _open(nets[0], lesson=lesson),
        _do("step", f'"size":{len(nets[-1])},', to=MAX_LESSON_STEPS - 1),
    ]


def _homework() -> list[Gesture]:
    ten = varied_assignment()
    items = [ten.items[i % len(ten.items)].replace(id=f"q{i}") for i in range(MAX_QUESTIONS)]
    assignment = ten.replace(items=tuple(items))
    answers = {item.id: homework.variant(assignment, item, "s").solution for item in items}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(6000):
            hand_in = homework.HandIn.of(assignment, f"s{number}", answers)
            archive.writestr(f"{number}.json", hand_in.dumps())
    return [
        _set("HomeworkSettings", "Mark", tool="mark"),
        _upload("assignment.json", homework.lecturers_copy(assignment).encode(), "Marking"),
        _upload("class.zip", content.getvalue(), "6,000 students", "Marking"),
    ]


def _largest_file() -> list[Gesture]:
    text = write_text(polytree(MAX_VARIABLES, 7), "bif")[0]
    return [_upload("heavy.bif", _nearly_too_large(text.encode()), f'"size":{MAX_VARIABLES},')]


LOADS = {
    "evidence": Load("evidence", "10,000 nodes; Findings and Ask on munin1", _evidence),
    "build": Load("build", "a table of 10 million; discretising 100 nodes", _build),
    "learn": Load("learn", "a 64 MB sheet; a search on 1,000 variables", _learn),
    "time": Load("time", "100,000 steps, and as many particles", _time),
    "independence": Load("independence", "2²⁰ combinations; 10,000 nodes", _independence),
    "structure": Load("structure", "a perfect map; a typed joint of 65,536 rows", _structure),
    "hidden_causes": Load(
        "hidden_causes", "three searches of nearly 2 million steps", _hidden_causes
    ),
    "elimination": Load("elimination", "20 million operations; 10,000 nodes", _elimination),
    "sampling": Load("sampling", "10 million samples of munin by each sampler", _sampling),
    "lessons": Load("lessons", "a worksheet of 50; a lesson of 200 networks", _lessons),
    "homework": Load("homework", "6,000 hand-ins of 100 questions", _homework),
    "file": Load("evidence", "a 64 MB BIF of 10,000 nodes", _largest_file),
}
