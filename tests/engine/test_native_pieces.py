"""A large table is written a piece at a time."""

import pickle

import numpy as np

from engine import Network, Scene, Variable
from engine.formats import native
from engine.formats.common import parts
from engine.model.enclosure import Enclosure
from engine.model.scene import Lesson, LessonStep


def test_the_pieces_make_the_same_text(monkeypatch):
    def text():
        table = [[0.1, 0.2, 0.7], [0.5, 0.25, 0.25]]
        child = Variable("B", ["x", "y", "z"], ["A"], table, description='"table":[0]')
        return native.dumps(Scene(Network([Variable("A", ["a", "b"], [], [0.3, 0.7]), child])))

    whole = text()
    monkeypatch.setattr(native, "_AT_ONCE", 4)
    monkeypatch.setattr(native, "_FEW", 1)
    monkeypatch.setattr(parts, "PART_SIZE", 1)
    assert text() == whole


def test_a_network_that_has_been_written_can_be_pickled():
    net = Network([Variable("A", map(str, range(100)), [], [0.01] * 100)])
    scene = Scene(net, lesson=Lesson(steps=(LessonStep(scene=Scene(net)),)))
    native.dumps(scene)
    assert pickle.loads(pickle.dumps(scene)) == scene


def test_a_transposed_table_is_written_and_named_by_its_rows(monkeypatch):
    monkeypatch.setattr(native, "_AT_ONCE", 7)
    table, root = np.random.default_rng(0).dirichlet([1] * 9, 9), list("abcdefghi")
    above = Variable("A", root, [], table[0])
    first, second = (
        native.dump_parts(Scene(Network([above, Variable("B", root, ["A"], own)])))["nodes"][0]
        for own in (table, np.asfortranarray(table))
    )
    assert (first.text(), first.digest) == (second.text(), second.digest)


def test_an_enclosure_is_cut_where_base_64_allows(monkeypatch):
    monkeypatch.setattr(native, "_BYTES_AT_ONCE", native._BYTES_AT_ONCE // 2**17)
    scene = Scene(Network(), enclosures={key: Enclosure.of(key.encode()) for key in ("a", "bc")})
    assert native.loads(native.dumps(scene)) == scene
