"""Every tool, menu and dialog passes axe-core, light and dark, and works by keyboard alone."""

import pytest
from playwright.sync_api import expect

from board.pages import PAGES
from board.workspace import links
from tests.support import example_scene

from .driver import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
STUDENT = example_scene("student").replace(evidence={"SAT": "s1"})
# Between them, these offer every tool of a page.
SCENES = {
    "evidence": [STUDENT.replace(interventions={"Grade": "g1"}), example_scene("wildcatter")],
    "independence": [example_scene("portfolio").replace(evidence={"D": "1"})],
    "time": [example_scene("machine")],
    "hidden_causes": [example_scene("verma")],
}

# A diagram's frame holds one canvas. The pause is that of web/panel/scrollers.js.
_SERIOUS = """async (rules) => {
  await new Promise((resolve) => setTimeout(resolve, 120));
  const options = { resultTypes: ["violations"], iframes: false, preload: false, ...rules };
  const { violations } = await axe.run(options);
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes: [first] }) => `${id}: ${first.html.slice(0, 150)} ${first.failureSummary}`);
}"""

_START = """() => {
  window.reached ??= new Set();
  document.onkeyup = ({ key }) => key === "Tab" && reached.add(document.activeElement);
}"""

# What a mouse can use, and Tab has not been to.
_UNREACHED = """() => [...document.querySelector(".bb-app").querySelectorAll(`:is(button,
    input, select, textarea, summary, [data-op], [data-spot], [data-scrolls], [data-node],
    [data-gestures~=state] [data-state]):not(:disabled, [data-row])`)]
  .filter((one) => one.checkVisibility({ visibilityProperty: true }) && !reached.has(one))
  .map((one) => one.outerHTML.slice(0, 150))"""


def serious(tab):
    if not tab.page.evaluate("'axe' in window"):
        tab.page.add_script_tag(path=AXE)
    found = []
    # The two themes differ only in their colours.
    for scheme, rules in (
        ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
        ("light", {}),
    ):
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator(".bb-app")).to_have_css("color-scheme", scheme)
        found += tab.page.evaluate(_SERIOUS, rules)
    return found


def unreached(tab):
    """What Tab does not get to. What it has reached under an earlier tool counts."""
    tab.page.evaluate(_START)
    for _ in range(20):
        for _ in range(10):
            tab.page.keyboard.press("Tab")
        if not (missed := tab.page.evaluate(_UNREACHED)):
            break
    return missed


def tab_to(tab, target):
    for _ in range(200):
        if target.evaluate("one => one === document.activeElement"):
            return
        tab.page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}.")


def keys(tab, *names):
    for name in names:
        tab.page.keyboard.press(name)
        tab.settle()


def button(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True).first


@pytest.mark.parametrize("page", PAGES)
def test_every_tool(tab, page):
    left, faults = [tool.id for tool in PAGES[page].tools], {}
    for scene in SCENES.get(page, [STUDENT]):
        tab.page.goto("about:blank")
        tab.open(f"/{page}#scene={links.encode(scene.replace(page=page))}").wait_for_page(page)
        for tool in list(left):
            own = tab.page.locator(f"[data-tool={tool}]")
            if own.count():
                own.press("Enter")
                expect(own).to_have_attribute("aria-pressed", "true")
                expect(own).to_be_focused()
                faults[tool] = serious(tab.finish()) + unreached(tab)
                left.remove(tool)
    assert not left
    assert not {tool: found for tool, found in faults.items() if found}


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_faint_text_in_either_theme_is_found(tab, scheme):
    tab.open("/?example=burglary")
    faint = {"dark": "#222", "light": "#eee"}[scheme]
    rule = f".bb-panel * {{ color: {faint} !important }}"
    tab.page.add_style_tag(content=f"@media (prefers-color-scheme: {scheme}) {{ {rule} }}")
    assert [found.partition(":")[0] for found in serious(tab)] == ["color-contrast"]


def test_menus_and_dialogs_give_the_keyboard_back(tab):
    tab.open("/?example=burglary")
    for name in ("Add this step", "View", "Open", "Save", "Find a node", "Help"):
        tab_to(tab, button(tab, name))
        keys(tab, "Enter")
        opened = tab.page.locator(".bb-popover:visible, .bb-float, dialog")
        tab_to(tab, opened.locator("button:enabled").last)
        assert not serious(tab), name
        keys(tab, "Escape")
        expect(opened).to_have_count(0)
        expect(button(tab, name)).to_be_focused()

    button(tab, "Open").press("Enter")
    button(tab, "Recent work…").press("Enter")
    expect(tab.page.get_by_role("dialog")).to_contain_text("open now")
    assert not serious(tab)
    keys(tab, "Escape")
    expect(button(tab, "Open")).to_be_focused()


def test_observing_and_a_node_s_menu(tab):
    tab.open("/?example=burglary")
    tab_to(tab, tab.state("Alarm", "true"))
    keys(tab, "Enter")
    expect(tab.state("Burglary", "true")).to_contain_text("37.4%")
    keys(tab, "m", "End")
    items = tab.page.get_by_role("menuitem")
    expect(items.last).to_be_focused()
    assert not serious(tab)
    keys(tab, "ArrowDown")
    expect(items.first).to_be_focused()
    keys(tab, "Escape")
    expect(tab.state("Alarm", "true")).to_be_focused()
    keys(tab, "m", "Tab")
    expect(items).to_have_count(0)


def test_a_trail_lights_and_a_diagram_s_click_has_a_key(tab):
    tab.open("/independence?example=burglary")
    tab_to(tab, tab.panel.locator(".bb-spot").first)
    expect(tab.page.locator(".bb-edge[data-spot-lit]")).to_have_count(2)
    tab.open("/elimination?example=hub").press("Order")
    tab_to(tab, tab.node("Z"))
    keys(tab, "Enter")
    expect(tab.panel).to_contain_text("picked")


def test_the_arrows_scroll_a_table_that_is_too_long(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 500})
    tab.open("/?example=asia").press("Joint")
    for name in ("smoke", "bronc", "xray", "dysp"):
        tab.click(name)
    box = tab.panel.locator("[data-scrolls]").first
    tab_to(tab, box)
    keys(tab, "ArrowDown")
    expect(box).not_to_have_js_property("scrollTop", 0)


def test_a_presented_question_and_a_refusal(tab):
    tab.open("/build?example=chain").connect("C", "A")
    expect(tab.notice).to_be_visible()
    assert not serious(tab)
    tab.open("/?lesson=explaining-away")
    keys(tab, "p", "PageDown")
    assert not serious(tab) + unreached(tab)


def test_building_and_typing_a_table(tab):
    tab.open("/build?example=chain")
    keys(tab, "n")
    tab.page.keyboard.type("D\n")
    tab_to(tab.settle(), tab.node("C"))
    keys(tab, "e")
    tab_to(tab, tab.node("D"))
    keys(tab, "Enter")
    expect(tab.edge("C", "D")).to_be_attached()
    tab_to(tab, tab.cell(0, 0))
    tab.page.keyboard.type("0.2\n0.2\n")
    expect(tab.settle().node("D").locator("[data-state]").first).to_contain_text("20.0%")
    for summary in tab.panel.locator("summary").all():
        summary.press("Enter")
    assert not serious(tab) + unreached(tab)
