"""Every step of every lesson, with its answer hidden and revealed, is whole on every screen."""

import pytest

from board.pages.lessons.shelf import catalogue

from .layout import survey, watch_bitmaps


@pytest.mark.parametrize("name", catalogue())
def test_each_step(tab, name):
    found = []
    watch_bitmaps(tab).open(f"/?lesson={name}")
    for number, step in enumerate(catalogue()[name].steps, 1):
        for state in [" hidden", ""] if step.answer else [""]:
            tab.wait_for_page(step.scene.page).finish()
            assert tab.page.locator(".bb-place").text_content().startswith(f"{number} /")
            assert tab.page.locator("[data-bb-concealed]").count() == bool(state)
            found += survey(tab, f"{name} {number}{state}", lesson=True)
            tab.page.keyboard.press("PageDown")
    assert not found, "\n".join(found)
