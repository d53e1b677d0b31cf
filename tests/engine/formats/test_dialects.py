"""Spellings that other tools and people use, and files that only look whole."""

import re

import numpy as np
import pytest

from engine import Graph, Network, UnreadableFile, Variable
from engine.formats import reading, write_text
from tests.engine.formats import samples
from tests.engine.formats.support import (
    GARDEN,
    assert_same_model,
    changed,
    network,
    opened,
    refusal,
)


def edges(body, kind="dag"):
    return set(network(f"{kind} {{ {body} }}").graph.edges)


@pytest.mark.parametrize("latent", ["u", "l", "unobserved", "latent"])
def test_dagitty_short_forms(latent):
    scene, notes = opened(f"dag {{ W [e] C [o] S [{latent}] F [a]  W <- S -> C  F -> W -> C }}")
    asked = scene.settings["independence"]
    assert (asked["x"], asked["y"], asked["z"]) == (("W",), ("C",), ("F",))
    assert (set(scene.network.graph.hidden), len(notes)) == ({"S"}, 1)


@pytest.mark.parametrize("word", ["selected", "s"])
def test_a_selected_node_is_in_z(word):
    scene, notes = opened(f"dag {{ A [exposure] B [outcome] Hired [{word}] A -> Hired <- B }}")
    assert scene.settings["independence"]["z"] == ("Hired",)
    assert "Z holds Hired" in notes[0]


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("dag { A -> B [beta=-.3] }", "beta on A -> B"),
        ("dag { A [eps=2] }", "eps on A"),
        ("dag { A [exposure, adjusted] }", "adjusted on A (it is in X)"),
        ("digraph { A -> B [color=red][dir=both] }", "dir on A -> B"),
        ("digraph { edge [dir=back] A -> B }", "dir on every edge"),
        ("digraph { A -> B [style=invis] }", "style on A -> B"),
        ("mag { A -> B }", "MAG"),
    ],
)
def test_what_changes_the_model_and_is_not_kept_is_named(text, mention):
    assert mention in opened(text)[1][0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a->blood-pressure->b", {("a", "blood-pressure"), ("blood-pressure", "b")}),
        ("IL-6<-covid-19", {("covid-19", "IL-6")}),
        ("'soil type' -> crop", {("soil type", "crop")}),
        ("“soil type” -> ‘a crop’", {("soil type", "a crop")}),
        ("X' -> Crohn's", {("X'", "Crohn's")}),
        ("edge [exposure] node [latent] edge -> node", {("edge", "node")}),
    ],
)
def test_dagitty_names(body, expected):
    assert edges(body) == expected


@pytest.mark.parametrize("kind", ["dag", "digraph", "strict digraph G"])
def test_graphviz_statements_are_not_variables(kind):
    body = """rankdir=LR; node [shape=box]; Edge [color=grey]; /* a -> b */
        subgraph cluster_0 { label=<<b>Farm</b>>; Water [fillcolor="#fff"] } Water -> Crop"""
    scene, notes = opened(f"{kind} {{ {body} }}")
    assert (scene.network.graph, len(notes)) == (Graph.parse("Water -> Crop"), 1)


def test_variables_named_as_keywords_are_written_so_that_dagitty_opens_them():
    names = ["node", "graph", "edge", "subgraph"]
    net = Network([Variable(name, ["a", "b"], [], [0.5, 0.5], hidden=True) for name in names])
    text, _ = write_text(net, "dagitty")
    assert not re.search(r'^"?(node|graph)\b|^(edge|subgraph)\b', text, re.MULTILINE)
    assert [node.title for node in network(text).values()] == names


def test_noisy_max_without_strengths_takes_the_states_in_order():
    listed = changed(samples.XDSL_KINDS, "1 0 1 2 0", "0 1 0 1 2")
    bare = changed(samples.XDSL_KINDS, "<strengths>1 0 1 2 0</strengths>", "")
    assert network(bare) == network(listed) != network(samples.XDSL_KINDS)


def test_a_noisy_max_root_is_its_leak():
    states = '<state id="hard"/><state id="light"/><state id="none"/>'
    node = f'<noisymax id="Frost">{states}<parameters>.1 .3 .6</parameters></noisymax>'
    table = network(f"<smile><nodes>{node}</nodes></smile>")["Frost"].table
    np.testing.assert_allclose(table, [0.1, 0.3, 0.6])


@pytest.mark.parametrize(
    "above", ["", '<mau id="T"><parents>M</parents><weights>1</weights></mau>']
)
def test_a_utility_expression_is_refused_by_name(above):
    maux = '<maux id="M"><parents>Joy Cost</parents><expression>Joy*Cost</expression></maux>'
    text = changed(samples.XDSL_KINDS, "</nodes>", f"{maux}{above}</nodes>")
    assert "M is a utility expression" in refusal(text)


def grass_with(data):
    return samples.NET.partition("potential (Grass")[0] + (
        f"potential (Grass | Rain Hose) {{ data = ({data}); }}"
    )


@pytest.mark.parametrize(
    "data",
    [
        "9 1  80 20  7 3  3 2  9 11  0 4",
        ".9 .1  80 20  7 3  3 2  9 11  0 1",
        "4.5 .5  .4 .1  7 3  1.5 1  9 11  0 4",
    ],
)
def test_net_tables_may_hold_counts(data):
    scene, notes = opened(grass_with(data))
    assert_same_model(scene.network, GARDEN)
    assert notes == ["The table of Grass holds counts, so each row was divided by its sum."]


def test_a_row_that_counted_nothing_is_uniform():
    scene, notes = opened(grass_with("9 1  0 0  7 3  3 2  9 11  0 4"))
    assert scene.network["Grass"].table[0].tolist() == [[0.9, 0.1], [0.5, 0.5], [0.7, 0.3]]
    assert "Grass for Rain = no, Hose = low" in notes[1]


@pytest.mark.parametrize("row", [".45 .5", ".45 5.5", "-1 3", "1e999 1"])
def test_a_slip_is_not_taken_for_counts(row):
    assert "Rain = yes, Hose = low" in refusal(grass_with(f".9 .1 .8 .2 .7 .3 .6 .4 {row} 0 1"))


@pytest.mark.parametrize("sample", ["BNLEARN", "XMLBIF", "XDSL", "NET", "DNE", "UAI"])
def test_a_rounding_residue_is_zero(sample):
    original = getattr(samples, sample)
    zero = re.compile(r"0(?:\.0)?(?=,? 1(?:\.0;|[ )]*[)<\n]))")
    assert opened(zero.sub("-6.0E-8", original)) == opened(original)
    assert "not a probability" in refusal(zero.sub("-0.001", original))


def test_a_residue_among_noisy_max_parameters():
    text = changed(samples.XDSL_KINDS, "  0 .1 .9<", "  -6e-8 .1 .9<")
    assert network(text) == network(samples.XDSL_KINDS)


@pytest.mark.parametrize(
    "states",
    [
        ("(-inf, 0.0]", "(0.0, 40.0]", "(40.0, 90.0]"),
        ("[0,1)", "[1,2)", "[2,3]"),
        ("very low", "(1, 2)", "f(a, b)"),
    ],
)
@pytest.mark.parametrize("comma", [", ", ",", " "])
def test_interval_states_in_bif(states, comma):
    if comma == " ":
        states = tuple(state.replace("very ", "") for state in states)
    text = samples.BNLEARN.replace(", ", comma)
    for old, new in reversed(list(zip(GARDEN["Hose"].states, states, strict=True))):
        text = text.replace(old, new)
    assert_same_model(network(text), GARDEN.replace(GARDEN["Hose"].replace(states=states)))


@pytest.mark.parametrize(
    "text",
    [
        changed(samples.BNLEARN, "unknown {\n}", "garden {") + "}",
        changed(samples.BNLEARN, "unknown {\n}", "garden {\n property author me") + "};",
        changed(samples.NET, '"Garden"; }', '"Garden";') + "}",
    ],
    ids=["BIF", "BIF with a property", "NET"],
)
def test_the_network_block_may_enclose_the_rest(text):
    scene, notes = opened(text)
    assert_same_model(scene.network, GARDEN)
    assert notes == []
    assert "the file ends" in refusal(text.rstrip(";")[:-1])


@pytest.mark.parametrize("rest", ["0\n1 0", "Rain Hose Grass", "2\n0.5 0.5"])
def test_what_follows_the_uai_tables_is_named(rest):
    scene, notes = opened(samples.UAI + rest)
    assert scene.network == network(samples.UAI)
    assert notes == ["The text after the tables, from line 16 on, was not read."]


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ("instance P : Plot (Cold = Rain; P_Crop = Crop) { }", "P is an instance"),
        ("instance P: Plot (; P_Crop = Crop) { }", "P is an instance"),
        ("temporal T_Rain : Rain { }", "T_Rain is a temporal clone"),
    ],
)
def test_hugin_objects_are_refused_by_what_they_are(block, words):
    harmless = 'label = "for instance this: one"; % temporal a : b\n'
    text = f"class Plot {{ {harmless} }}\nclass Farm {{ {block} }}"
    assert refusal(text).startswith(f"Line 3: {words}")
    assert not network(f"class Plot {{ {harmless} }}")


@pytest.mark.parametrize("sample", ["BNLEARN", "XMLBIF", "XDSL", "NET", "DNE", "UAI", "DAGITTY"])
def test_a_file_cut_after_any_line_never_opens_as_a_smaller_network(sample):
    lines = getattr(samples, sample).splitlines(keepends=True)
    for end in range(1, len(lines)):
        try:
            scene, notes = opened("".join(lines[:end]))
        except UnreadableFile:
            continue
        assert (len(scene.network), notes) == (0, ["The file holds no variables."])


def test_a_cut_file_is_called_so_and_the_offered_block_opens_it():
    for text, block in [
        (samples.BNLEARN, "probability ( Grass"),
        (samples.NET, "potential (Grass"),
    ]:
        cut = text.partition(block)[0]
        message = refusal(cut)
        assert "for Grass, so it seems to be cut off" in message
        assert "no table for Grass" in opened(cut + message.rpartition(": ")[2][:-1])[1][0]


def test_a_block_missing_in_the_middle_opens_with_the_doubt_named():
    notes = opened(changed(samples.NET, "potential (Rain |) { data = ( 0.25 0.75 ); }", ""))[1]
    assert notes[1] == "The file may be cut off: it does not give the parents of Rain."


def grass_by_rain(found):
    """The garden's only table with two parents, with Rain's axis first."""
    table = list(found.scene.network.values())[2].table
    return (table if len(table) == 2 else table.swapaxes(0, 1))[..., 0].tolist()


ROW_MAJOR = [[0.9, 0.8, 0.7], [0.6, 0.45, 0]]
RAIN_FASTEST = [[0.9, 0.7, 0.45], [0.8, 0.6, 0]]


def xdsl_by(app):
    return changed(samples.XDSL, 'name="Garden"', f'app="{app}"')


COMMENTED_UAI = re.sub(r"(?m)^(3 0 1 2|1 1|1 0)$", r"\1   # a scope", samples.UAI)


@pytest.mark.parametrize(
    ("text", "order", "mention"),
    [
        (samples.XDSL, "standard", ""),
        (xdsl_by("GeNIe 4.1"), "standard", ""),
        (xdsl_by("aGrUM 3.3.1"), "pyagrum", "pyAgrum wrote"),
        (xdsl_by("aGrUM 3.4.0"), "pyagrum", "though aGrUM 3.4.0 was not"),
        (xdsl_by("pyAgrum"), "pyagrum", "pyAgrum wrote"),
        (samples.UAI, "standard", ""),
        (COMMENTED_UAI, "standard", "read in the format's own"),
        (COMMENTED_UAI.replace(" # Rain, Hose, Grass", ""), "standard", "format's own"),
    ],
)
def test_the_parent_order_follows_the_file_unless_overruled(text, order, mention):
    tables = {"standard": ROW_MAJOR, "pyagrum": RAIN_FASTEST}
    found = reading(text.encode(), "model")
    assert (found.parent_order, grass_by_rain(found)) == (order, tables[order])
    assert mention in found.notes[0] if mention else not found.notes
    for chosen, table in tables.items():
        found = reading(text.encode(), "model", parent_order=chosen)
        assert (grass_by_rain(found), "as asked" in found.notes[0]) == (table, True)


def test_the_parent_order_touches_only_tables_that_depend_on_it():
    other = reading(samples.XDSL_KINDS.encode(), "a", parent_order="pyagrum").scene.network
    assert other["Flood"] == network(samples.XDSL_KINDS)["Flood"]
    found = reading(samples.NET.encode(), "a", parent_order="pyagrum")
    assert (found.parent_order, grass_by_rain(found)) == (None, ROW_MAJOR)
    with pytest.raises(UnreadableFile, match="'standard' or 'pyagrum'"):
        reading(samples.UAI.encode(), "a", parent_order="reversed")
