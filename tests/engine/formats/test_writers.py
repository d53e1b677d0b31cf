"""What we write, we and other tools read back as the same model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Decision, Network, Scene, Utility, Variable, best_policy
from engine.formats import UnwritableFile, hugin, load, save, snippets, write_text
from engine.formats.common import writing
from tests.engine.formats.support import GARDEN, assert_same_model, opened
from tests.support import AWKWARD_NAMES, enumerate_posterior, random_graph, random_network

TABLED = ["bif", "xmlbif", "xdsl", "net"]
MOWING = GARDEN.replace(
    Decision("Mow", ["now", "later"], ["Rain"]),
    Utility("Joy", ["Grass", "Mow"], [[9.5, 2], [-4, 1e-7]]),
    Utility("Bonus", [], 3),
)

letters = st.sampled_from([*"ab1_ .,;:|%#/*\\\"'<>&=(){}[]-+\u00a0é下😀", "table", "//", "node"])
texts = st.lists(letters, min_size=1, max_size=5).map("".join)
names = texts.filter(str.strip)


@st.composite
def scenes(draw):
    """A random network under any names, with all that a file may carry beside it."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    net = random_network(rng, random_graph(rng, draw(st.integers(1, 5)), 0.6), zeros=0.2)

    def distinct(count):
        return draw(st.lists(names, min_size=count, max_size=count, unique=True))

    name_of = dict(zip(net, distinct(len(net)), strict=True))
    nodes = [
        Variable(
            name_of[name],
            distinct(len(node.states)),
            [name_of[parent] for parent in node.parents],
            node.table,
            hidden=draw(st.booleans()),
            description=f"A {draw(texts)}\n{draw(texts)}.",
        )
        for name, node in net.items()
    ]
    positions = {
        node.name: (50 + 7.0 * i, 50.0 + int(rng.integers(99))) for i, node in enumerate(nodes)
    }
    return Scene(Network(nodes), positions=positions)


@pytest.mark.parametrize("format", [*TABLED, "dagitty", "json"])
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(scene=scenes())
def test_round_trip(format, scene):
    text, notes = write_text(scene, format)
    back, _ = opened(text)
    name_at = {position: name for name, position in back.positions.items()}
    name_of = {name: name_at[position] for name, position in scene.positions.items()}
    assert len(back.network) == len(scene.network)
    for name, node in scene.network.items():
        other = back.network[name_of[name]]
        assert other.parents == tuple(name_of[parent] for parent in node.parents)
        assert other.hidden == node.hidden
        assert other.name == name or "cannot spell some variables" in notes[0]
        if format != "dagitty":
            np.testing.assert_array_equal(other.table, node.table)
            assert other.title.split() == name.split() or "double quote" in " ".join(notes)
            assert other.states == node.states or "cannot spell some states" in " ".join(notes)
            assert other.description == node.description or "double quote" in " ".join(notes)


@pytest.mark.parametrize("format", TABLED)
def test_plain_names_need_no_note(format):
    net = GARDEN.replace(GARDEN["Rain"].replace(label="Rain today; or not"))
    scene = Scene(net, "A garden", "Of our own")
    text, notes = write_text(scene, format)
    back, more = opened(text)
    assert (back.replace(positions={}), notes, more) == (scene, [], [])
    assert opened(write_text(Network(), format)[0])[0] == Scene(Network())


def test_changed_names_are_listed_and_keep_their_sense():
    net = Network(
        [Variable("Âge (years)", ["<5", ">=5", "12+", "0", "a b", "a_b"], [], [1 / 6] * 6)]
    )
    text, notes = write_text(net, "xdsl")
    (node,) = opened(text)[0].network.values()
    assert (node.name, node.label) == ("Âge_years", "Âge (years)")
    assert node.states == ("lt_5", "ge_5", "State12_plus", "State0", "a_b_5", "a_b")
    assert "Âge (years) to Âge_years" in notes[0]
    assert "<5 to lt_5" in notes[1]
    assert "node Age_years" in write_text(net, "net")[0]


@pytest.mark.parametrize("format", ["xmlbif", "xdsl", "net"])
def test_decisions_and_utilities_round_trip(format):
    assert opened(write_text(MOWING, format)[0])[0].network == MOWING


@pytest.mark.parametrize("format", ["bif", "pgmpy"])
def test_formats_without_decisions_say_so(format):
    with pytest.raises(UnwritableFile, match="Mow, Joy and Bonus"):
        write_text(MOWING, format)
    assert "Mow, Joy and Bonus" in write_text(MOWING, "dagitty")[1][-1]


def described(seed, names):
    """A random network with awkward text wherever a writer has to escape it."""
    rng = np.random.default_rng(seed)
    net = random_network(rng, random_graph(rng, len(names), 0.7), max_states=4)
    name_of = dict(zip(net, names, strict=True))
    nodes = [
        node.replace(
            name=name_of[name],
            parents=[name_of[parent] for parent in node.parents],
            states=[f"s{state}" for state in node.states],
            label=f'{name}; "x" <&> 5% {{ }} // 下',
            description="a = b\nprobability ( x ) { table 1; }",
            hidden=name == "V0",
        )
        for name, node in net.items()
    ]
    positions = {name: (-3.5 * i, 9.0 * i) for i, name in enumerate(names)}
    return Scene(Network(nodes), "A <title>; with signs", "And\nmore", positions)


def pyagrum_beliefs(path, name, evidence):
    pyagrum = pytest.importorskip("pyagrum")
    model = pyagrum.loadBN(str(path))
    return pyagrum.getPosterior(model, target=name, evs=evidence).toarray()


def pgmpy_beliefs(path, name, evidence):
    readwrite = pytest.importorskip("pgmpy.readwrite")
    from pgmpy.inference import VariableElimination

    reader = {".bif": "BIFReader", ".xmlbif": "XMLBIFReader", ".xdsl": "XDSLReader"}[path.suffix]
    model = getattr(readwrite, reader)(string=path.read_text("utf-8")).get_model()
    return VariableElimination(model).query([name], evidence, show_progress=False).values


@pytest.mark.parametrize(
    ("peer", "extension", "names"),
    [
        (pyagrum_beliefs, "bif", ["A", "b c", "D-1", "e.f", "G"]),
        (pyagrum_beliefs, "bifxml", AWKWARD_NAMES),
        (pyagrum_beliefs, "net", AWKWARD_NAMES),
        (pgmpy_beliefs, "bif", AWKWARD_NAMES),
        (pgmpy_beliefs, "xmlbif", AWKWARD_NAMES),
        (pgmpy_beliefs, "xdsl", AWKWARD_NAMES),
    ],
)
def test_a_peer_gets_the_same_posteriors(tmp_path, peer, extension, names):
    path = tmp_path / f"model.{extension}"
    for seed in range(3):
        scene = described(seed, names)
        save(scene, path)
        name_of = {node.label[:2]: name for name, node in load(path).items()}
        for i in (1, 2, 3):
            expected = enumerate_posterior(scene.network, [names[i]], {names[4]: "s1"})
            found = peer(path, name_of[f"V{i}"], {name_of["V4"]: "s1"})
            np.testing.assert_allclose(found, expected, atol=1e-6)


def run(path):
    namespace = {}
    exec(compile(path.read_text("utf-8"), path, "exec"), namespace)
    return namespace


HOSTILE = [*AWKWARD_NAMES[1:], "'); raise SystemExit('\\"]


def test_the_engine_snippet_runs(tmp_path, capsys):
    scene = described(0, HOSTILE).replace(evidence={HOSTILE[4]: "s1"})
    assert save(scene, tmp_path / "model.py") == []
    assert_same_model(run(tmp_path / "model.py")["net"], scene.network)
    expected = enumerate_posterior(scene.network, [HOSTILE[1]], scene.evidence)
    assert f"{HOSTILE[1]} {{'s0': {str(expected[0])[:8]}" in capsys.readouterr().out


def test_the_engine_snippet_solves_a_decision_network(tmp_path, capsys):
    save(MOWING, tmp_path / "model.py")
    assert run(tmp_path / "model.py")["net"] == MOWING
    assert float(capsys.readouterr().out) == pytest.approx(best_policy(MOWING).expected_utility)


def test_the_pgmpy_snippet_runs(tmp_path):
    pytest.importorskip("pgmpy")
    evidence, do = {HOSTILE[4]: "s1"}, {HOSTILE[3]: "s0"}
    scene = described(0, HOSTILE).replace(evidence=evidence, interventions=do)
    save(scene, tmp_path / "model.pgmpy.py")
    program = run(tmp_path / "model.pgmpy.py")
    assert program["model"].check_model()
    for name in HOSTILE[:3]:
        found = program["inference"].query([name], program["evidence"]).values
        np.testing.assert_allclose(found, enumerate_posterior(scene.network, [name], evidence, do))


@pytest.mark.parametrize("key", ["bif", "xmlbif", "xdsl", "net", "python", "pgmpy"])
@pytest.mark.parametrize("at_once", [1, 5, 20])
def test_a_table_in_pieces_has_the_same_text(key, at_once, monkeypatch):
    rng = np.random.default_rng(0)
    net = random_network(rng, random_graph(rng, 5, 0.9))
    whole = write_text(net, key)
    for module in writing, hugin.writer, snippets:
        monkeypatch.setattr(module, "AT_ONCE", at_once)
    assert write_text(net, key) == whole
