"""What every page shares: the greeting with the browser, the header, and one fragment."""

from collections.abc import Callable

import streamlit as st

from engine import EngineError
from engine.model.scene import Page

from board.menus import header
from board.view import markup
from . import navigation
from board.view import Drawing
from . import component
from .component import draw
from board.shared.decisions import notice
from .tuning import tune_process
from board.channel.session import current_session
from board.workspace import Workspace

Body = Callable[[Workspace], None]


def show(page: Page, body: Body) -> None:
    """Run a page. `body` calls `draw` once, first, and then writes the panel."""
    if "navigated" not in st.session_state:
        # A deep link on a fresh server skips app.py.
        navigation.navigate()
        st.rerun()
    session = current_session()
    if session.workspace is None:
        tune_process()
        component.await_greeting()
        return
    header.show(session.workspace)
    st.fragment(_run)(page, body)


def _run(page: Page, body: Body) -> None:
    session = current_session()
    workspace = session.workspace
    assert workspace is not None
    if header.is_behind():
        st.rerun()
    wanted, workspace.wanted_page = workspace.wanted_page, None
    if wanted not in (None, page):
        st.switch_page(navigation.script(wanted))
    if workspace.scene.page != page:
        workspace.amend(workspace.scene.replace(page=page))
    session.drawn = False
    try:
        body(workspace)
    except Exception as error:
        # Whatever went wrong, the canvas carries the autosave and Undo, so it must be there.
        if not session.drawn:
            draw(workspace, Drawing.of(workspace.scene))
        if not isinstance(error, EngineError):
            raise
        st.html(markup.callout(markup.escape(str(error)), "error"))
    notice.show(workspace.scene)
