import gzip

import pytest

from engine import TooLarge, UnreadableFile
from engine.formats import load, read_bytes
from engine.limits import MAX_FILE_BYTES
from tests.engine.formats.support import network


def bif(parents, children=1, body="default 0.5 0.5;"):
    roots = [f"P{i}" for i in range(parents)]
    leaves = [f"C{i}" for i in range(children)]
    return "".join(
        [f"variable {name} {{ type discrete [2] {{ a, b }}; }}\n" for name in roots + leaves]
        + [f"probability ({name} | {', '.join(roots)}) {{ {body} }}\n" for name in leaves]
    )


def test_a_file_past_the_limit_is_not_read_whole(tmp_path):
    with (tmp_path / "a.bif").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(TooLarge, match="64 MB"):
        load(tmp_path / "a.bif")


def test_a_gzip_that_unpacks_past_the_limit():
    with pytest.raises(TooLarge, match="64 MB"):
        read_bytes(gzip.compress(b" " * 2**20) * 10_000, "a.bif.gz")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (bif(10_001, 0), "10,001 variables"),
        (bif(40), "table of C0"),
        (bif(40, body=""), "table of C0"),
        (bif(22, 500), "entries in all"),
        ("variable A { type discrete [99999999999] { a }; }", "table of A"),
    ],
    ids=["variables", "default row", "structure only", "many tables", "states"],
)
def test_a_short_file_cannot_ask_for_much_memory(text, words):
    with pytest.raises(TooLarge, match=words):
        network(text)


def repeated(pattern, count=10_001):
    return "".join(pattern.replace("§", str(i)) for i in range(count))


PARENTS = repeated("P§ ", 30)
STATES = '<state id="a"/><state id="b"/>'
PAST_THE_LIMITS = {
    "XMLBIF variables": "<BIF><NETWORK>" + repeated("<VARIABLE/>"),
    "XDSL variables": "<smile><nodes>" + repeated("<cpt/>"),
    "NET variables": "net {}" + repeated("node V§ {}"),
    "DNE variables": "bnet N {" + repeated("node V§ {};"),
    "UAI variables": "BAYES 99999999999",
    "dagitty variables": "dag {" + repeated("V§ "),
    "noisy-max table": "<smile><nodes>"
    + repeated(f'<decision id="P§">{STATES}</decision>', 30)
    + f'<noisymax id="C">{STATES}<parents>{PARENTS}</parents></noisymax></nodes></smile>',
    "dagitty table": f"dag {{ {{{PARENTS}}} -> C }}",
    "dagitty edges": f"dag {{ {{{repeated('A§ ', 999)}}} -> {{{repeated('B§ ', 999)}}} }}",
    "DNE states": "bnet N { node A { numstates = 5000000; }; };",
    "UAI states": "BAYES 1 5000000",
    "XML elements": "<BIF>" + "<a/>" * 700_000,
    "NET statements": "net {" + ";" * 700_000,
    "BIF names": "variable A { type discrete [2] {" + "a," * 2_000_000 + "}; }",
}


@pytest.mark.parametrize("case", PAST_THE_LIMITS)
def test_every_format_keeps_the_limits(case):
    with pytest.raises(TooLarge):
        network(PAST_THE_LIMITS[case])


@pytest.mark.parametrize(
    ("start", "level"),
    [("<BIF>", "<a>"), ("<smile>", "<a>"), ("net ", "{"), ("bnet N ", "{a "), ("dag ", "{")],
)
def test_deep_nesting(start, level):
    with pytest.raises(UnreadableFile, match="Line 1: the file is nested"):
        network(start + level * 100_000)


def test_entity_expansion():
    levels = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    with pytest.raises(UnreadableFile, match="Line 2: the XML declares an entity"):
        network(f'<!DOCTYPE BIF [\n<!ENTITY e0 "ha">{levels}]><BIF>&e12;</BIF>', "a.xml")


def test_a_table_far_too_long_is_not_converted_to_its_end():
    with pytest.raises(UnreadableFile, match="far more numbers"):
        network(bif(1, body="table " + "0 " * 1_000_000 + "not_reached;"))
