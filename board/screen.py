"""What a workspace shows: its page's tool, under the tabs and over any long work."""

import logging
from dataclasses import dataclass
from typing import Any

from engine import EngineError

from .pages import PAGES, holder
from .pages.lessons.captions import caption
from .shared.beliefs import belief_drawing
from .shared.tables_only import needs_tables
from .shared.time_note import steps_note
from .tools import Page, Tool
from .view import Block, Drawing, Unfinished, View, markup, numerals, op
from .view.view import as_sent
from .workspace import Settings, Workspace, long_edits, set_op
from .workspace.display import NumberSettings
from .workspace.jobs import Jobs


@dataclass(frozen=True)
class Screen:
    page: Page
    tool: Tool
    view: View
    panel: tuple[Block, ...]
    caption: dict[str, Any]


def page_of(workspace: Workspace) -> Page:
    """The scene's page, or the first if it names none that there is."""
    scene = workspace.scene
    return holder(scene) or PAGES.get(scene.page) or next(iter(PAGES.values()))


def screen(workspace: Workspace) -> Screen:
    page = page_of(workspace)
    tool, tabs, footnote = page.tools[0], "", ""
    words: dict[str, Any] = {}
    # Whatever goes wrong, the canvas carries Undo and the tabs lead away, so both must be there.
    try:
        style = NumberSettings.of(workspace.scene).style
        with workspace.jobs.slice(for_a_view=True), numerals.styled(style):
            long_edits.go_on(workspace)
            if page.settle:
                page.settle(workspace)
            situation = workspace.situation
            words = caption(workspace.scene, workspace.jobs)
            tool = page.chosen(situation)
            tabs = _tabs(page.settings.of(workspace.scene), page.offered(situation), tool)
            footnote = page.footnote(situation) if page.footnote else ""
            footnote += steps_note(workspace.scene) if page.id != "time" else ""
            view = _view(tool, workspace)
    except Unfinished:
        view = View(Drawing.of(workspace.scene))
    except Exception as error:
        view = View(Drawing.of(workspace.scene), markup.problem(explained(error)))
    blocks = tabs, *map(as_sent, view.blocks), footnote, _progress(workspace.jobs)
    return Screen(page, tool, view, tuple(filter(None, blocks)), words)


def _view(tool: Tool, workspace: Workspace) -> View:
    network = workspace.scene.network
    if tool.tabular and network.continuous:
        drawing = belief_drawing(workspace.situation, workspace.before)
        return View(drawing, needs_tables(workspace.scene, tool.label))
    return tool.view(workspace)


def explained(error: Exception) -> str:
    """What to tell the user. An error that nobody foresaw is logged as well."""
    if isinstance(error, EngineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This needs more memory than there is. Try a smaller network or fewer findings."
    logging.getLogger("bayesboard").error("Unexpected error", exc_info=error)
    return f"Bayesboard met an unexpected {type(error).__name__}."


def _tabs(settings: Settings, tools: list[Tool], chosen: Tool) -> str:
    tabs = (
        markup.button(t.label, set_op(settings, tool=t.id), pressed=t is chosen, data_tool=t.id)
        for t in tools
    )
    return f'<div class="bb-tabs">{"".join(tabs)}</div>'


def _progress(jobs: Jobs) -> str:
    if not jobs.unfinished:
        return ""
    running = bool(jobs.running)
    job = (jobs.running or jobs.unfinished)[0]
    state = ": stopped" if not running else ": waiting for memory" if job.waiting else "…"
    button = markup.button("Stop" if running else "Continue", op("stop", stopped=running))
    inner = markup.note(markup.escape(job.label + state)) + markup.bar(job.progress.done) + button
    return f'<div class="bb-progress" role="status" data-key="progress">{inner}</div>'
