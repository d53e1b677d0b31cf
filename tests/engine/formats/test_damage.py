"""Whatever is done to a file, it gives a network or an error that names the place."""

import random
import re

import pytest

from engine import TooLarge, UnreadableFile
from engine.formats import read_bytes
from tests.engine.formats import samples

SAMPLES = {
    "bnlearn.bif": samples.BNLEARN,
    "javabayes.bif": samples.JAVABAYES,
    "new.xml": samples.XMLBIF,
    "old.xml": samples.XMLBIF_02,
    "a.xdsl": samples.XDSL_KINDS,
    "a.net": samples.NET_KINDS,
    "new.dne": samples.DNE_KINDS,
    "old.dne": samples.DNE_OLD,
    "a.uai": samples.UAI,
    "a.txt": samples.DAGITTY,
}
SPLINTERS = [*"{}()[]<>;,|=\"'\\/%#@&-. \n\0é", "/*", "//", "-1", "1e999", "nan", "9" * 5000, "²"]


def mutated(text, rng):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at, length = rng.randrange(len(tokens)), rng.choice([0, 1, 1, 1, 2, 8])
        other = rng.randrange(len(tokens))
        tokens[at : at + length] = rng.choice(
            [[], [rng.choice(SPLINTERS)], tokens[other : other + 1], tokens[other : other + 9]]
        )
    return "".join(tokens)


def damaged(text, count=400):
    rng = random.Random(0)
    yield from (text[:end] for end in range(0, len(text), 5))
    yield from (mutated(text, rng) for _ in range(count))


def check(text, filename):
    """Whether the text opened."""
    try:
        read_bytes(text.encode(), filename, "utf-8")
    except UnreadableFile as error:
        assert re.match(r"Line [1-9]", str(error)), text
        return False
    except TooLarge:
        return False
    return True


@pytest.mark.parametrize("filename", SAMPLES)
def test_truncated_and_mutated_files(filename):
    outcomes = {check(text, filename) for text in damaged(SAMPLES[filename])}
    assert outcomes == {True, False}
