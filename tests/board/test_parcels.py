"""A message that comes in parts."""

import base64
import json

import pytest

from board.channel.parcels import Inbox, Part


@pytest.mark.parametrize("length", [30, 31, 32])
def test_files_that_went_ahead_take_their_places_and_nothing_else_is_touched(length):
    files = [bytes(range(200, 200 + length)), b"another file"]
    others = {"name": 'é "content":{"p":0}', "evidence": {"content": 0}}
    message = others | {"files": [{"content": {"p": 1}}, {"content": {"p": 0}}]}
    texts = {n: base64.b64encode(content).decode() for n, content in enumerate(files)}
    texts[None] = json.dumps(message, ensure_ascii=False)
    parts = [(text[at : at + 8], n) for n, text in texts.items() for at in range(0, len(text), 8)]
    inbox = Inbox()
    inbox.add(Part("abandoned", 0, 2, "QUJD", 0))
    *early, last = (inbox.add(Part("p", i, len(parts), *part)) for i, part in enumerate(parts))
    assert not any(early)
    assert last == others | {"files": [{"content": files[1]}, {"content": files[0]}]}
