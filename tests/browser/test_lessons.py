from playwright.sync_api import expect

from board.pages.lessons.shelf import catalogue

from .driver import Tab


def fits(tab):
    words = tab.page.locator(".bb-words").evaluate(
        "box => box.scrollHeight <= box.clientHeight + 1"
    )
    return words and not tab.panel_scrolls() and not tab.overlaps()


def test_every_step_of_every_lesson_plays_and_fits_in_presenter_mode(tab):
    keys, place = tab.page.keyboard, tab.page.locator(".bb-place")
    tab.open("/lessons")
    for lesson in catalogue().values():
        tab.page.get_by_role("button", name=lesson.description).click()
        tab.wait_for_page(lesson.steps[0].scene.page).press("Present")
        for number, step in enumerate(lesson.steps, 1):
            expect(place).to_have_text(f"{number} / {len(lesson.steps)} · {lesson.title}")
            tab.wait_for_page(step.scene.page).finish()
            if step.answer:
                assert fits(tab), (lesson.title, number)
                expect(tab.panel.locator(".bb-callout:visible")).to_have_count(0)
                keys.press("PageDown")
                tab.finish()
            tab.check_clean()
            assert fits(tab), (lesson.title, number)
            expect(tab.page.get_by_role("button", name="Return to the step")).to_be_hidden()
            keys.press("ArrowRight")
        keys.press("Escape")
        tab.settle().go("Lessons")


def test_a_question_hides_its_answer_and_the_class_can_stray_and_return(tab):
    tab.open("/?lesson=explaining-away").page.keyboard.press("PageDown")
    value = tab.state("Burglary", "true").locator(".bb-value")
    expect(tab.page.locator(".bb-words")).to_contain_text("How likely is a burglary now")
    expect(value).to_be_hidden()
    tab.press("Reveal")
    expect(tab.page.locator(".bb-words")).to_contain_text("About a third: 37.4%")
    tab.observe("Earthquake", "true").go("Build").reload().press("Return to the step")
    expect(value).to_have_text("37.4%")
    tab.wait_for_page("evidence").page.keyboard.press("PageUp")
    expect(value).to_have_text("0.1%")


def test_record_reorder_save_and_replay(tab, new_visitor, tmp_path):
    def add_step(caption):
        tab.press("Add this step").page.keyboard.type(caption)
        tab.press("Done")

    tab.open("/?example=sprinkler").observe("WetGrass", "true")
    add_step("<b>Wet</b>: {P(Sprinkler=true | evidence)}")
    tab.press("Open").press("Fork").go("Independence")
    add_step("A fork")
    tab.go("Lessons").press("Your lesson").press("Later")
    with tab.page.expect_download() as download:
        tab.press("Save the lesson")
    download.value.save_as(tmp_path / "mine.json")

    other = Tab(new_visitor(), tab.url).open().press("Open")
    other.upload(tmp_path / "mine.json").wait_for_page("independence")
    expect(other.page.locator(".bb-words")).to_have_text("A fork")
    other.page.keyboard.press("ArrowRight")
    expect(other.page.locator(".bb-words")).to_have_text("<b>Wet</b>: 43.0%")
    expect(other.state("Sprinkler", "true")).to_contain_text("43.0%")


def test_hiding_keeps_the_graph_in_question_and_hides_a_computed_one(tab):
    tab.open("/structure?example=burglary").connect("JohnCalls", "MaryCalls", pane=1)
    tab.page.keyboard.press("h")
    expect(tab.panel.locator(".bb-callout:visible")).to_have_count(0)
    expect(tab.edge("JohnCalls", "MaryCalls", pane=1)).to_have_css("visibility", "visible")
    expect(tab.node("Alarm", pane=1).locator(".bb-badge")).to_be_hidden()
    tab.press("Reveal").press("Order").press("Present").press("Hide answers")
    expect(tab.edge("Burglary", "Alarm", pane=1)).to_have_css("visibility", "hidden")


def test_the_steps_can_be_arranged_while_a_question_is_open(tab):
    tab.open("/?lesson=explaining-away").press("Next ›").go("Lessons").press("Your lesson")
    expect(tab.page.get_by_role("button", name="Return to the step")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Update it")).to_be_hidden()
    tab.panel.get_by_role("button", name="Remove").first.dblclick(delay=150)
    expect(tab.settle().panel).to_contain_text("7 steps")
