"""The board's traffic on Streamlit's websocket. tests/browser uses it end to end."""

import asyncio
import json

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from board import Session
from hosts.streamlit import line


@pytest.mark.parametrize("length", [1, 127, 128, 20_000, 3_000_000])
def test_streamlit_reads_an_answer_as_a_message_that_changes_nothing(length):
    frame = line._wrapped(b"x" * length)
    assert ForwardMsg.FromString(frame).WhichOneof("type") == "heartbeat_ack"
    assert line.unwrapped(frame) == b"x" * length
    assert line.unwrapped(ForwardMsg(heartbeat_ack=True).SerializeToString()) is None


def test_a_message_waits_for_the_page_and_a_bad_one_stops_nothing(caplog):
    async def talk():
        sent = asyncio.Queue()
        own = line._Line(sent.put)
        answering = asyncio.create_task(own.keep_answering())
        own.take(json.dumps({"client": "tab", "attempt": 1, "greeting": {}}))
        own.attach(line.Tab(Session()), changed=True)
        answers = [await sent.get()]
        own.take("{")
        while not caplog.records:
            await asyncio.sleep(0.001)
        own.take(json.dumps({"client": "tab", "attempt": 2}))
        answers.append(await sent.get())
        answering.cancel()
        return [json.loads(line.unwrapped(answer["bytes"])) for answer in answers]

    # In a thread of its own, as Playwright may have left a loop running in this one.
    answers = line._workers.submit(asyncio.run, asyncio.wait_for(talk(), 30)).result()
    assert [(answer["client"], answer["attempt"]) for answer in answers] == [("tab", 1), ("tab", 2)]


def test_spare_work_goes_on_between_messages_and_holds_none_up():
    class Busy(Session):
        can_use_time, moments = True, 0

        def use_spare_time(self):
            self.moments += 1

    async def talk():
        sent, session = asyncio.Queue(), Busy()
        own = line._Line(sent.put)
        answering = asyncio.create_task(own.keep_answering())
        own.attach(line.Tab(session), changed=False)
        while session.moments < 3:
            await asyncio.sleep(0.001)
        own.take(json.dumps({"client": "tab", "attempt": 7}))
        answer = await sent.get()
        answering.cancel()
        return json.loads(line.unwrapped(answer["bytes"]))

    assert line._workers.submit(asyncio.run, asyncio.wait_for(talk(), 30)).result()["attempt"] == 7
