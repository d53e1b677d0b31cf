"""Opening every page and tool, in the app and on the site, beside the minimal component.

A tool is open once its formulas, charts and diagrams are drawn. Long work has rows of its own, so
its progress bar counts as an answer. Each round has new findings, cases or hand-ins, so that it
meets no remembered answer. The first round also loads Plotly, KaTeX and streamlit-agraph.
`python -m benchmarks.tools app-asia` runs one group.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import Browser

from board.pages import PAGES
from board.shared.examples import FOLDER
from engine.homework import HandIn, lecturers_copy, loads, variant
from hosts.site.build import build
from tests.browser.driver import Server, Site, Tab

from .harness import Row
from .networks import path_of, published, random_evidence
from .stopwatch import (
    DRAWN,
    PEER,
    Floor,
    Group,
    click_lap,
    new_tab,
    reach,
    run,
    run_chosen,
    switch_lap,
)

_ROUNDS = 3
_STUDENTS_A_ROUND = 40
_ASSIGNMENT = FOLDER / "assignments/week-1.json"


class _Subject(NamedTuple):
    """A file to open, the pages to tour, and what to change before each round, given its number."""

    file: Path
    pages: Sequence[str]
    renew: Callable[[Tab, int], None]


def _draw_cases(tab: Tab, number: int) -> None:
    """A thousand, or as many as fit, with gaps for EM to fill."""
    tab.go("Learn").press("Data")
    if number:
        tab.press("Close the data")
    tab.field("seed").fill(str(number + 1))
    tab.field("missing").fill("10")
    tab.press("Draw cases").finish()


def _observe(name: str, tab: Tab, number: int) -> None:
    _draw_cases(tab, number)
    node, state = list(random_evidence(published(name), 1, seed=2)[0].items())[number]
    reach(tab.go("Evidence"), node)
    tab.observe(node, state).press("Fit")


def _measure(tab: Tab, number: int) -> None:
    _draw_cases(tab, number)
    curve = tab.go("Evidence").node("Temperature").locator(".bb-curve .bb-hit")
    curve.click(position={"x": 50 + 20 * number, "y": 20})


def _test_the_ground(tab: Tab, number: int) -> None:
    tab.go("Evidence").observe("Result", ("closed", "open", "diffuse")[number])


def _simulate(tab: Tab, number: int) -> None:
    tab.go("Time").press("Timeline").field("steps").fill(str(100 + number))
    tab.page.keyboard.press("Enter")
    tab.settle().press("Simulate")


def _hand_in(tab: Tab, number: int) -> None:
    """The lecturer's copy comes with the first hand-ins. Each student leaves one question out."""
    assignment = loads(_ASSIGNMENT.read_text("utf-8"))
    with TemporaryDirectory() as folder:
        if not number:
            Path(folder, "mine.json").write_text(lecturers_copy(assignment), "utf-8")
        for seat in range(_STUDENTS_A_ROUND):
            student = f"s{number}{seat:02}"
            answers = {i.id: variant(assignment, i, student).solution for i in assignment.items}
            del answers[assignment.items[seat % len(answers)].id]
            hand_in = HandIn.of(assignment, student, answers)
            Path(folder, f"{student}.json").write_text(hand_in.dumps(), "utf-8")
        chooser = tab.go("Homework").press("Mark").panel.locator("[data-hand-ins]")
        chooser.set_input_files([*Path(folder).iterdir()])
        tab.panel.get_by_text(f"{(number + 1) * _STUDENTS_A_ROUND} students").wait_for()
    tab.finish().press("Set")


def _subject(name: str) -> _Subject:
    example = FOLDER / f"networks/{name}.json"
    of_networks = [page for page in PAGES if page not in ("time", "homework")]
    match name:
        case "homework":
            return _Subject(path_of("asia"), ["homework"], _hand_in)
        case "machine" | "drifting-boat":
            return _Subject(example, ["time"], _simulate)
        case "fever":
            return _Subject(example, ["evidence", "build", "learn", "sampling"], _measure)
        case "wildcatter":
            return _Subject(example, ["evidence"], _test_the_ground)
    return _Subject(path_of(name), of_networks, partial(_observe, name))


def _tour(tab: Tab, pages: Sequence[str]) -> Iterator[tuple[str, float]]:
    """Each page and tool, and the time to open it. The tool that a page opens on comes last."""
    page, tabs = tab.page, tab.page.locator("[data-tool]")
    tab.go("Time" if "time" not in pages else "Build")
    for each in [PAGES[name] for name in reversed(pages)]:
        yield each.label, switch_lap(tab, each.id)
        tools = tabs.evaluate_all("all => all.map((tab) => [tab.dataset.tool, tab.ariaPressed])")
        for tool, _ in sorted(tools, key=lambda pair: pair[1] == "true") if tools[1:] else []:
            button = page.locator(f"[data-tool={tool}]")
            name = f"{each.label}: {button.inner_text()}"
            yield name, click_lap(page, f"{DRAWN}[data-bb-tool='{each.id}/{tool}']", button)


def _laps(tab: Tab, subject: _Subject) -> dict[str, list[float]]:
    tab.open().press("Open").upload(subject.file).finish()
    laps = defaultdict(list)
    for number in range(_ROUNDS):
        subject.renew(tab, number)
        for tool, seconds in _tour(tab.finish(), subject.pages):
            laps[tool].append(seconds)
    return laps


@contextmanager
def _site() -> Iterator[Site]:
    with TemporaryDirectory() as folder:
        build(Path(folder))
        with Site(folder) as site:
            yield site


def _rows(host: str, name: str, browser: Browser, floor: Floor) -> Iterator[Row]:
    with Server() if host == "app" else _site() as server, new_tab(browser, server.url) as tab:
        laps = _laps(tab, _subject(name))
    times = {tool: median(each) for tool, each in laps.items()}
    worst = max(times, key=times.__getitem__)
    first = max(laps, key=lambda tool: laps[tool][0])
    row = partial(Row, input=name, peer=PEER, theirs=floor(), within=3)
    yield row(f"Open a tool in the {host}: median of {len(times)}", ours=median(times.values()))
    yield row(f"Open a tool in the {host}: worst ({worst})", ours=times[worst])
    yield row(f"Open a tool in the {host}: worst first opening ({first})", ours=laps[first][0])


_GROUPS: dict[str, Group] = {
    f"{host}-{name}": partial(_rows, host, name)
    for host in ("app", "site")
    for name in ("asia", "munin", "homework", "machine", "drifting-boat", "fever", "wildcatter")
}


def rows() -> Iterator[Row]:
    return run(_GROUPS.values())


if __name__ == "__main__":
    run_chosen(_GROUPS)
