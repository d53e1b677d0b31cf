"""The server's end of the channel: large messages, damaged work and addresses."""

import json

import msgspec
import numpy as np
import pytest

from board.channel import payload, session
from board.channel.parcels import MAX_PARTS, Part
from board.channel.session import Greeting, Message, Saved, Session
from board.view import Drawing, op
from board.workspace import LessonSettings, Workspace, apply, links
from engine.formats import native
from tests.support import example_scene

CLICK = op("observe", node="Alarm", state="true")


def greeted(text, *operations, own=True, **address):
    made = Session()
    greeting = Greeting(Saved("stored", True, text), own, address)
    made.receive(Message("tab", list(enumerate(operations, 1)), greeting=greeting))
    return made


@pytest.mark.parametrize("seed", range(5))
def test_a_message_in_parts_arrives_once_though_parts_repeat_or_come_early(seed):
    rng, scene, receiver = np.random.default_rng(seed), example_scene("asia"), Session()
    operations = [(1, op("observe", node="xray", state="yes"))]
    greeting = Greeting(Saved("stored", True, native.dumps(scene)), own=True)
    whole = msgspec.json.encode(Message("tab", operations, greeting=greeting)).decode()
    texts = [whole[start : start + 300] for start in range(0, len(whole), 300)]
    receiver.receive(Message("tab", part=Part("abandoned", 0, 2, "{")))
    for index in range(len(texts)):
        assert receiver.workspace is None
        for sent in (index, index, int(rng.choice([0, index + 2])) % len(texts) * (index > 0)):
            receiver.receive(Message("tab", part=Part("parcel", sent, len(texts), texts[sent])))
        assert receiver.inbox.receipt == ("parcel", index + 1)
    assert receiver.workspace.scene.network == scene.network
    assert (receiver.workspace.scene.evidence, receiver.acknowledged) == ({"xray": "yes"}, 1)


def test_a_parcel_past_the_limit_is_refused_at_its_first_part():
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"parcel": "p", "index": 0, "count": MAX_PARTS + 1, "text": ""}, Part)


def test_a_long_text_goes_to_the_tab_a_piece_at_a_time(monkeypatch):
    monkeypatch.setattr(payload, "MAX_PIECE", 100)
    sender, held = greeted(native.dumps(example_scene("asia"))), {}
    scene = sender.workspace.scene
    while True:
        sent = json.loads(payload.payload(sender, sender.workspace, [Drawing.of(scene)], False))
        if not sent["texts"]:
            break
        assert max(map(len, sent["texts"].values())) <= 100
        held |= sent["texts"]
        sender.has = frozenset(held)
    digests = sent["saves"][0]["parts"].values()
    pieces = (text for digest in digests for key, text in held.items() if key.startswith(digest))
    assert "".join(pieces) == native.dumps(scene)


@pytest.mark.parametrize("text", ["", '{"format": "bayesb', "\ud800", "[" * 100_000], ids=range(4))
def test_changes_to_a_damaged_document_are_not_made_to_another(text):
    receiver = greeted(text, CLICK)
    assert "kept under Recent" in receiver.workspace.notice.text
    assert (receiver.workspace.scene.evidence, receiver.acknowledged) == ({}, 1)
    workspace = Workspace(example_scene("burglary"))
    apply(workspace, op("restore", text="{", journal=[CLICK]))
    assert (workspace.scene.evidence, workspace.notice.tone) == ({}, "error")


def test_an_operation_that_crashes_is_reported_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(session, "apply", lambda w, o: apply(w, o) if o == CLICK else 1 / 0)
    receiver = greeted(native.dumps(example_scene("burglary")), op("tidy"), CLICK)
    assert "ZeroDivisionError" in receiver.workspace.notice.text
    assert (receiver.workspace.scene.evidence, receiver.acknowledged) == ({"Alarm": "true"}, 2)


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
