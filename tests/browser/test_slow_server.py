"""Gestures that are made while answers are on their way."""

import pytest
from playwright.sync_api import expect


class Wire:
    """The tab's websocket to the test's own server. Answers are delayed until the test says."""

    def __init__(self, tab):
        self.tab, self.delayed = tab, None
        tab.page.route_web_socket("**/_stcore/stream", self._join)

    def _join(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._answer)

    def _answer(self, message):
        if self.delayed is None:
            self.socket.send(message)
        else:
            self.delayed.append(message)

    def delay(self):
        self.tab.settle().page.wait_for_selector("[data-test-script-state=notRunning]")
        self.delayed = []

    def deliver_one(self):
        """Let the answer to the first gesture through, and go on delaying the others."""
        board = self.tab.page.locator(".bb-app")
        before = board.get_attribute("data-answered")
        while board.get_attribute("data-answered") == before:
            if self.delayed:
                self.socket.send(self.delayed.pop(0))
            self.tab.page.wait_for_timeout(20)

    def deliver(self):
        while self.delayed:
            self.socket.send(self.delayed.pop(0))
        self.delayed = None
        return self.tab.settle()


@pytest.fixture
def wire(tab):
    made = Wire(tab)
    tab.open("/build?example=burglary").click("Alarm")
    made.delay()
    return made


def rename(tab, name):
    tab.panel.get_by_label("Name", exact=True).fill(name)
    tab.page.keyboard.press("Enter")


def test_two_renamings_and_two_cells(tab, wire):
    rename(tab, "Bell")
    rename(tab, "Siren")
    tab.cell(0, 0).click()
    tab.page.keyboard.type("0.31\n0.62\n")
    wire.deliver().reload()
    expect(tab.node("Siren")).to_be_visible()
    assert [tab.cell(row, 1).input_value() for row in (0, 1)] == ["0.69", "0.38"]


@pytest.mark.parametrize("answered", ["during the drag", "after the drop", "at the end"])
def test_a_renaming_and_a_drag(tab, wire, answered):
    rename(tab, "Siren")
    x, y = tab.centre("Alarm")
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 60, y, steps=3)
    if answered == "during the drag":
        wire.deliver()
    tab.page.mouse.move(x + 120, y, steps=3)
    tab.page.mouse.up()
    if answered == "after the drop":
        wire.deliver_one()
        assert tab.centre("Siren") == pytest.approx((x + 120, y), abs=2)
    assert wire.deliver().centre("Siren") == pytest.approx((x + 120, y), abs=2)


@pytest.mark.parametrize("earlier", ["cell", "renaming", "state"])
def test_an_answer_in_the_middle_of_a_number(tab, wire, earlier):
    if earlier == "cell":
        tab.cell(1, 1).click()
        tab.page.keyboard.type("0.4")
    elif earlier == "renaming":
        rename(tab, "Siren")
    else:
        tab.page.get_by_role("button", name="Add a state").click()
    tab.cell(1, 0).click()
    tab.page.keyboard.type("0.12")
    wire.deliver().page.keyboard.type("5")
    expect(tab.settle().cell(1, 0)).to_have_value("0.125")
    tab.page.keyboard.press("Enter")
    expect(tab.settle().reload().cell(1, 0)).to_have_value("0.125")


def test_two_new_nodes_are_named_before_either_is_drawn(tab, wire):
    before = tab.names()
    for name in ("Rain", "Wet"):
        tab.page.locator(".bb-surface").focus()
        tab.page.keyboard.type(f"n{name}\n")
    assert set(wire.deliver().names()) == {*before, "Rain", "Wet"}
