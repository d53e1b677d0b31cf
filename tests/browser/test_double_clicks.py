"""The second click of a double click lands on nothing, unless the button steps."""

import pytest
from playwright.sync_api import expect

from .test_keeping_work import recent, work


def click_quickly(tab, button, times, wait):
    """Clicks that count as one gesture. With `wait`, each is answered before the next."""
    button.hover()
    for count in range(1, times + 1):
        tab.page.mouse.down(click_count=count)
        tab.page.mouse.up(click_count=count)
        if wait:
            tab.settle()
    tab.settle()


def named(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True).first


def test_delete_in_recent_still_asks(tab):
    row = recent(work(tab).press("Open").press("Asia")).filter(has_text="edited")
    row.get_by_role("button", name="Delete").dblclick()
    row.get_by_role("button", name="Delete for good?").click()
    expect(row).to_have_count(0)


@pytest.mark.parametrize("wait", [False, True])
def test_one_state_and_one_step_are_removed_but_every_next_counts(tab, wait):
    tab.open("/build?example=burglary").click("Burglary")
    states = tab.page.locator(".bb-outcome")
    tab.press("Add a state").press("Add a state")
    click_quickly(tab, named(tab, "Remove true"), 2, wait)
    expect(states).to_have_count(3)

    place = tab.open("/?lesson=chain-fork-collider").page.locator(".bb-place")
    for _ in range(3):
        tab.press("Next ›")
    after_three = place.inner_text()
    tab.open("/?lesson=chain-fork-collider")
    click_quickly(tab, named(tab, "Next ›"), 3, wait)
    expect(place).to_have_text(after_three)

    tab.go("Lessons").press("Your lesson")
    click_quickly(tab, tab.panel.get_by_title("Remove").first, 2, wait)
    expect(place).to_contain_text(" / 7")


def test_the_second_click_does_not_reach_the_canvas_under_a_menu(tab):
    tab.open("/?example=burglary").state("Alarm", "true").hover()
    # A button that goes away, as those of menus and dialogs do, right over a state.
    tab.state("Alarm", "true").evaluate("""(row) => {
        const { x, y, width, height } = row.getBoundingClientRect();
        const cover = row.closest(".bb-app").appendChild(document.createElement("button"));
        cover.id = "cover";
        cover.style = `position:fixed;left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
        cover.onclick = () => cover.remove(); }""")
    click_quickly(tab, tab.page.locator("#cover"), 2, wait=True)
    expect(tab.state("Burglary", "true")).to_contain_text("0.1%")
    expect(named(tab, "Undo")).to_be_disabled()


@pytest.mark.parametrize("wait", [False, True])
def test_next_in_a_panel_counts_though_each_answer_redraws_it(tab, wait):
    tab.open("/elimination?example=extended-student").press("Next").press("Next").press("Next")
    after_three = tab.panel.inner_text()
    tab.open("/elimination?example=extended-student")
    click_quickly(tab, named(tab, "Next"), 3, wait)
    expect(tab.panel).to_have_text(after_three, use_inner_text=True)
