"""A page of the app: its only element loads the board and says where it is."""

import json
import sys
import uuid
from pathlib import Path

import streamlit as st

from board import Session

from . import navigation
from .component import component
from .line import Tab


def show(page: str) -> None:
    """It runs for a page switch, and when the board knocks: see web/transport.js."""
    if "navigated" not in st.session_state:
        # A deep link on a fresh server skips app.py.
        navigation.navigate()
        st.rerun()
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(Session(Path(sys.argv[1]) if sys.argv[1:] else None))
    tab: Tab = st.session_state["tab"]
    with tab.lock:
        # The board hears of a click on a link first, and may have moved on since.
        moved = st.session_state.get("page") != page and page not in tab.reached
        tab.reached.clear()
        if moved:
            tab.session.visit(page)
        shown = tab.session.page
    tab.connect(changed=moved)
    # A figure's address has to stay as it is, and nobody sees its navigation.
    follows = not st.context.is_embedded
    # Following the board is no visit, which would bring it back if it has moved on meanwhile.
    st.session_state["page"] = shown if follows else page
    if follows and shown != page:
        st.switch_page(navigation.script(shown))
    run = {"page": page if follows else None, "id": uuid.uuid4().hex}
    component()(key="board", data=json.dumps(run).encode(), on_knock_change=_clear_address)


def _clear_address() -> None:
    """The board has read it."""
    if st.query_params and not st.context.is_embedded:
        st.query_params.clear()
