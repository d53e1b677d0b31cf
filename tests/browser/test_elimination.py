from playwright.sync_api import expect

from .driver import both_hosts


def result(tab):
    return tab.panel.get_by_role("status")


@both_hosts
def test_stepping_through_the_burglary_query(tab):
    tab.open("/elimination?example=burglary").observe("JohnCalls", "true")
    expect(tab.panel).to_contain_text("MaryCalls is barren")
    expect(tab.node("MaryCalls")).to_contain_text("barren")
    tab.observe("MaryCalls", "true").press("Order").click("Alarm").press("Steps").press("Next")
    expect(result(tab)).to_contain_text("The innermost goes first: Alarm, Earthquake.")

    tab.press("Next")
    expect(result(tab)).to_contain_text("3 factors that mention Alarm")
    sums = tab.panel.locator(".bb-result td:last-child")
    expect(sums).to_have_text(["0.5985", "0.5922", "0.1831", "0.00113"])
    expect(tab.panel.locator(".katex")).to_be_visible()
    assert not tab.panel_scrolls()

    tab.press("End")
    expect(result(tab)).to_contain_text("P(e) = 0.002084. Burglary = true has probability 28.4%")
    tab.press("Back").reload()
    expect(sums).to_have_text(["0.5922", "0.001493"])


def test_picking_and_comparing_orders(tab):
    tab.open("/elimination?example=hub").press("Compare")
    expect(result(tab)).to_contain_text("4 entries in order A and 64 in order B")
    tab.press("Swap A and B").press("Cliques")
    expect(result(tab)).to_contain_text("width 5")
    expect(result(tab)).to_contain_text("is a polytree")

    tab.press("Order").menu("X1", "Add to the query")
    expect(tab.panel).to_contain_text("P(X5 and X1 | 5 findings)")

    # The induced graph of Z and its child X3 has Z at the top.
    tab.go("Evidence").press("Retract all").click("X3").go("Elimination")
    tab.menu("X1", "Take out of the query")
    expect(result(tab)).to_contain_text("Z (parents-first)")
    diagram = tab.page.frame_locator("iframe").locator("canvas")
    box = diagram.bounding_box()
    diagram.click(position={"x": box["width"] / 2, "y": 38})
    expect(result(tab)).to_contain_text("Z (picked)")
    tab.settle().press("Undo")
    expect(result(tab)).to_contain_text("Z (parents-first)")


def test_a_diagram_after_others_is_as_if_it_were_the_first(tab):
    canvas = tab.page.frame_locator("iframe").locator("canvas")
    picture = """canvas => new Promise((done) =>
      requestAnimationFrame(() => setTimeout(() => done(canvas.toDataURL()))))"""
    tab.open("/elimination?example=asia").press("Order")
    canvas.evaluate("() => { window.kept = true }")
    tab.press("Steps")
    expect(tab.page.locator("iframe")).to_be_hidden()
    tab.press("Order").press("Cliques").click("xray")
    assert canvas.evaluate("() => window.kept")
    later = canvas.evaluate(picture)
    tab.reload()
    assert canvas.evaluate(picture) == later


def test_soft_evidence_and_explanations(tab):
    tab.open("/?example=burglary").menu("JohnCalls", "Rule out", "false")
    tab.menu("MaryCalls", "Soft evidence")
    tab.page.get_by_role("slider").last.press("Home")
    expect(tab.state("Burglary", "true")).to_contain_text("28.4%")
    tab.press("Done")
    expect(result(tab)).to_contain_text("from 0.1% to 28.4%")
    expect(result(tab)).to_contain_text("Without MaryCalls ≠ false it would be 1.6%")

    tab.press("Best")
    expect(result(tab)).to_contain_text("30.1%")
    expect(tab.state("Alarm", "true")).to_contain_text("★")
    tab.click("Burglary").click("Earthquake")
    expect(result(tab)).to_contain_text("Earthquake = false, with probability 54.0%")
    tab.press("Joint").click("Alarm")
    expect(result(tab)).to_contain_text("Alarm = true, with 30.1%")
    assert not tab.panel_scrolls()
