"""The server's end of the channel: large messages, damaged work and addresses."""

import dataclasses
import hashlib
import json

import msgspec
import numpy as np
import pytest

from benchmarks.visitor import named_texts, parts_of
from board.channel import saves, session, texts
from board.channel.parcels import MAX_PARTS, Part
from board.channel.payload import payload
from board.channel.session import Session
from board.screen import screen
from board.view import Drawing, EdgeMark, NodeMark, View, op
from board.workspace import LessonSettings, Workspace, apply, links
from engine import Graph, Network, Scene
from engine.formats import native
from engine.formats.common import parts
from tests.support import ROOT, binary, example_scene

CLICK = op("observe", node="Alarm", state="true")


def greeting(text, own=True, **address):
    saved = {"document": "stored", "edited": True, "parts": ["all"], "texts": {"all": text}}
    return {"saved": saved, "own": own, "address": address}


def greeted(text, *operations, **options):
    made, numbered = Session(), list(enumerate(operations, 1))
    made.receive({"client": "tab", "operations": numbered, "greeting": greeting(text, **options)})
    return made


def answer(receiver):
    return json.loads(receiver.answer())


class Browser:
    """Keeps only what the last answer names, and greets a new session with that."""

    def __init__(self, example):
        self.session, self.texts, self.number = Session(), {}, 0
        self.send(greeting={"address": {"example": example}})

    @property
    def scene(self):
        return self.session.workspace.scene

    def send(self, *operations, **message):
        numbered = list(enumerate(operations, self.number + 1))
        self.number += len(operations)
        message |= {"client": "tab", "operations": numbered, "has": list(self.texts)}
        self.session.receive(message)
        self.last = answer(self.session)
        steps = self.last["trail"]["past"] + self.last["trail"]["future"]
        named = [*parts_of(self.last["saves"][-1]), *(d for s in steps for d in s[2])]
        self.texts = {digest: (self.texts | self.last["texts"])[digest] for digest in named}

    def restart(self, *operations):
        save, self.session = self.last["saves"][-1], Session()
        stored = {"parts": parts_of(save), "trail": self.last["trail"]}
        saved = save | stored | {"texts": self.texts}
        self.send(*operations, greeting={"saved": saved, "own": True})


def typing(number):
    return op("type", node="Burglary", row=0, column=0, text=f"{number}/100")


@pytest.mark.parametrize("at_once", [False, True])
def test_twenty_steps_of_undo_and_of_redo_outlast_the_session(at_once):
    browser, edits = Browser("burglary"), [typing(number) for number in range(1, 51)]
    for batch in [edits] if at_once else [[edit] for edit in edits]:
        browser.send(*batch)
    browser.send(*[op("undo")] * 25)
    for kind, numbers in (("undo", range(24, 4, -1)), ("redo", range(6, 26))):
        browser.restart()
        for number in numbers:
            browser.send(op(kind))
            assert browser.scene.network["Burglary"].table[0] == pytest.approx(number / 100)
        assert not browser.last[kind]


def test_undo_after_a_restart_returns_to_the_document_that_was_left():
    browser = Browser("burglary")
    browser.send(CLICK)
    scene, save = browser.scene, browser.last["saves"][-1]
    browser.send(op("example", name="asia"))
    browser.restart(op("undo"))
    assert (browser.scene, browser.last["saves"][-1]) == (scene, save)


def test_a_click_writes_and_sends_only_its_own_scene(monkeypatch):
    browser, written, dump = Browser("burglary"), [], native.dump_parts
    browser.send(*map(typing, range(1, 30)))
    browser.restart(typing(77))
    monkeypatch.setattr(native, "dump_parts", lambda scene: written.append(scene) or dump(scene))
    browser.send(CLICK)
    assert written == [browser.scene]
    assert not any('"table"' in text for text in browser.last["texts"].values())


@pytest.fixture
def in_small_parts(monkeypatch):
    """A browser on a table of 64 rows, the rows alike, which is stored in a part a row."""
    monkeypatch.setattr(parts, "PART_SIZE", 80)
    monkeypatch.setattr(native, "_AT_ONCE", 4)
    graph, browser = Graph.parse("A -> D; B -> D; C -> D"), Browser("burglary")
    browser.session.workspace.open(Scene(Network.uniform(graph, dict.fromkeys("ABCD", "wxyz"))))
    browser.send(op("go", page="build"))
    return browser


def test_a_changed_row_sends_one_part_and_outlasts_the_session(in_small_parts):
    browser, before = in_small_parts, in_small_parts.scene.network
    browser.send(op("paste", node="D", row=40, column=0, text="0.1\t0.2\t0.3\t0.4"))
    assert [text for text in browser.last["texts"].values() if "0.2" in text] == [
        ",0.1,0.2,0.3,0.4"
    ]
    after = browser.scene
    browser.restart()
    assert browser.scene.network == after.network
    browser.send(op("undo"))
    assert browser.scene.network == before != after.network


def test_a_visitor_who_leaves_makes_nobody_hash_a_table_again(in_small_parts, monkeypatch):
    browser, hashed, sha256 = in_small_parts, [], hashlib.sha256
    Browser("asia").session.leave()
    monkeypatch.setattr(hashlib, "sha256", lambda own=b"": hashed.append(own) or sha256(own))
    browser.send(op("type", node="A", row=0, column=0, text="0.25"))
    browser.send(op("observe", node="A", state="w"))
    assert hashed
    assert not any(isinstance(own, np.ndarray) for own in hashed)


@pytest.mark.parametrize("restarted", [False, True])
def test_steps_of_undo_add_nothing_to_a_payload_of_a_long_table(
    in_small_parts, monkeypatch, restarted
):
    browser, held = in_small_parts, {}
    browser.send(op("mend", node="D", how="random"))
    browser.send(*(op("observe", node="A", state=state) for state in "wxyz" * 5))
    if restarted:
        browser.restart()
    monkeypatch.setattr(texts, "MAX_PIECE", 1000)
    for _ in range(20):
        browser.session.receive({"client": "tab", "has": list(held)})
        sent = answer(browser.session)
        assert sum(len(text) for text in sent["texts"].values() if text.startswith(",0.")) < 1100
        held |= sent["texts"]
    assert held.keys() == named_texts(sent)
    assert "".join(map(held.get, parts_of(sent["saves"][-1]))) == native.dumps(browser.scene)


def test_an_autosave_in_whole_sections_opens_with_its_undo_and_redo(monkeypatch):
    """Its digests are of the texts. `files` are its versions, from the earliest."""
    monkeypatch.setattr(parts, "PART_SIZE", 80)
    stored = json.loads((ROOT / "tests/board/whole-sections.json").read_text("utf-8"))
    browser = Browser("asia")
    browser.session, browser.texts = Session(), {}
    browser.send(greeting={"saved": stored["saved"], "own": True})
    for kind, place in [("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("redo", 3)]:
        browser.restart(op(kind))
        assert native.dumps(browser.scene) == stored["files"][place]


def test_stored_steps_are_bounded_but_findings_share_their_network(monkeypatch):
    browser = Browser("burglary")
    browser.send(typing(11))
    nodes = browser.texts[browser.last["saves"][-1]["parts"]["nodes"]]
    monkeypatch.setattr(saves, "STORED_CHARACTERS", 3.5 * len(nodes))
    browser.send(*map(typing, range(12, 20)))
    assert len(browser.last["trail"]["past"]) == 3
    browser.send(*[CLICK] * 30)
    assert len(browser.last["trail"]["past"]) == 20


@pytest.mark.parametrize("damage", ["text", "lost", "trail"])
def test_damaged_steps_of_undo_leave_the_work_whole(damage):
    browser = Browser("burglary")
    browser.send(CLICK)
    scene, digest = browser.scene, browser.last["trail"]["past"][0][2][0]
    if damage == "text":
        browser.texts[digest] = "{"
    elif damage == "lost":
        del browser.texts[digest]
    else:
        browser.last["trail"] = {"past": 7}
    browser.restart(op("undo"))
    assert (browser.scene, browser.last["redo"]) == (scene, False)


def test_an_undo_in_the_journal_of_recent_work_stays_in_that_work():
    browser, workspace = Browser("burglary"), Workspace(example_scene("asia"))
    browser.send(CLICK)
    stored = {"document": browser.last["saves"][-1]["document"], "trail": browser.last["trail"]}
    journal = [op("undo"), op("observe", node="Earthquake", state="true")]
    text = native.dumps(browser.scene)
    apply(workspace, op("restore", text=text, journal=journal, texts=browser.texts, **stored))
    assert workspace.scene.evidence == {"Earthquake": "true"}
    workspace.undo()
    assert workspace.scene.network == example_scene("asia").network


def test_a_gesture_from_before_a_renaming_arrives_after_a_restart():
    browser = Browser("burglary")
    browser.send(op("rename", node="Burglary", name="Thief", heard=0))
    browser.restart(typing(31) | {"heard": 0})
    assert browser.scene.network["Thief"].table[0] == 0.31


def test_right_to_left_names_on_the_canvas_keep_their_order():
    workspace, said, kept = (
        Workspace(example_scene("chain")),
        "גשם → רטוב",
        "\u2067גשם\u2069 → \u2067רטוב\u2069",
    )
    marks = {"nodes": {"A": NodeMark(note=said)}, "edges": {("A", "B"): EdgeMark(label=said)}}
    drawing = Drawing.of(workspace.scene, title=said, hint=said, legend=[("x", said)], **marks)
    workspace.tell(said)
    shown = dataclasses.replace(screen(workspace), view=View(drawing))
    sent = msgspec.json.encode(payload(workspace, shown, [], frozenset())).decode()
    assert (sent.count(kept), sent.count(said)) == (6, 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_message_in_parts_arrives_once_though_parts_repeat_or_come_early(seed):
    rng, scene, receiver = np.random.default_rng(seed), example_scene("asia"), Session()
    operations = [(1, op("observe", node="xray", state="yes"))]
    hello = greeting(native.dumps(scene))
    whole = json.dumps({"client": "tab", "operations": operations, "greeting": hello})
    pieces = [whole[start : start + 300] for start in range(0, len(whole), 300)]

    def send(*part):
        receiver.receive({"client": "tab", "part": msgspec.to_builtins(Part(*part))})

    send("abandoned", 0, 2, "{")
    for index in range(len(pieces)):
        assert receiver.workspace is None
        for sent in (index, index, int(rng.choice([0, index + 2])) % len(pieces) * (index > 0)):
            send("parcel", sent, len(pieces), pieces[sent])
        assert answer(receiver)["receipt"] == ["parcel", index + 1]
    assert receiver.workspace.scene.network == scene.network
    assert receiver.workspace.scene.evidence == {"xray": "yes"}
    assert answer(receiver)["acknowledged"] == 1


def test_a_parcel_past_the_limit_is_refused_at_its_first_part():
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"parcel": "p", "index": 0, "count": MAX_PARTS + 1, "text": ""}, Part)


def test_a_long_text_goes_to_the_tab_a_piece_at_a_time(monkeypatch):
    monkeypatch.setattr(texts, "MAX_PIECE", 100)
    sender, held = greeted(native.dumps(example_scene("asia"))), {}
    scene = sender.workspace.scene
    while True:
        sent = answer(sender)
        if not sent["texts"]:
            break
        assert max(map(len, sent["texts"].values())) <= 100
        held |= sent["texts"]
        sender.receive({"client": "tab", "has": list(held)})
    digests = sent["saves"][0]["parts"].values()
    pieces = (text for digest in digests for key, text in held.items() if key.startswith(digest))
    assert "".join(pieces) == native.dumps(scene)


@pytest.mark.parametrize("text", ["", '{"format": "bayesb', "\ud800", "[" * 100_000], ids=range(4))
def test_changes_to_a_damaged_document_are_not_made_to_another(text):
    receiver = greeted(text, CLICK)
    assert "kept under Recent" in receiver.workspace.notice.text
    assert (receiver.workspace.scene.evidence, answer(receiver)["acknowledged"]) == ({}, 1)
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, op("restore", text="{", journal=[CLICK]))
    assert (workspace.scene.evidence, workspace.notice.tone) == ({}, "error")


def test_an_operation_that_crashes_is_reported_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(session, "apply", lambda w, o: apply(w, o) if o == CLICK else 1 / 0)
    receiver = greeted(native.dumps(example_scene("burglary")), op("tidy"), CLICK)
    assert "ZeroDivisionError" in receiver.workspace.notice.text
    assert (receiver.workspace.scene.evidence, answer(receiver)["acknowledged"]) == (
        {"Alarm": "true"},
        2,
    )


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("key", ["example", "scene"])
def test_an_address_leaves_an_earlier_hidden_question_behind(own, key):
    earlier, asia = Workspace(example_scene("burglary")), example_scene("asia")
    apply(earlier, op("add_step", caption="Which?", answer="This."))
    apply(earlier, op("step", to=0))
    assert LessonSettings.of(earlier.scene).concealed
    address = {key: "asia" if key == "example" else links.encode(asia)}
    scene = greeted(native.dumps(earlier.scene), own=own, **address).workspace.scene
    assert (scene.network, scene.lesson, LessonSettings.of(scene).concealed) == (
        asia.network,
        None,
        False,
    )


def test_a_click_on_a_large_network_resends_no_positions_and_outlasts_the_session():
    browser, names = Browser("burglary"), [f"A long name for node {i}" for i in range(400)]
    positions = {name: (200.0 * i, 0.0) for i, name in enumerate(names)}
    net = Network(binary(name, 0.3) for name in names)
    browser.session.workspace.open(Scene(net, positions=positions))
    browser.send()
    browser.texts |= browser.last["texts"]
    browser.send(op("observe", node=names[0], state="1"))
    assert sum(map(len, browser.last["texts"].values())) < 500
    scene = browser.scene
    browser.restart()
    assert browser.scene == scene
