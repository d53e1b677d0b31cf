"""The Streamlit component that carries data to the modules in web/ and operations back."""

import hashlib
from pathlib import Path

import msgspec
import streamlit as st
from streamlit.components import v1, v2
from streamlit.components.v2.types import ComponentRenderer

from board.channel.session import Message
from board.channel.session import current_session
from board.workspace import Workspace
from board.view import Drawing
from board.channel.payload import payload

_WEB = Path(__file__).parent / "web"


def draw(workspace: Workspace, *drawings: Drawing, wide: bool = False) -> None:
    """Show one drawing, or two side by side. `wide` gives the panel half of the window."""
    session = current_session()
    session.drawn = True
    _mount_board(payload(session, workspace, drawings, wide))


def await_greeting() -> None:
    """Ask the tab for its autosave."""
    _mount_board(msgspec.json.encode({"receipt": current_session().inbox.receipt}))


def table_editor(table: object) -> None:
    """Show the grid of web/table."""
    data = {"table": table, "acknowledged": current_session().acknowledged}
    _component()(key="table", data=msgspec.json.encode(data))


def _mount_board(data: bytes) -> None:
    _component()(key="board", data=data, on_message_change=_receive)


def _receive() -> None:
    message = st.session_state.get("board", {}).get("message")
    if message:
        current_session().receive(msgspec.convert(message, Message))
        if st.query_params:
            st.query_params.clear()


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    # Inline JavaScript would travel with every rerun and could not import its neighbours, so the
    # folder is served as a component's assets. The digest in its name defeats stale caches.
    content = b"".join(path.read_bytes() for path in sorted(_WEB.rglob("*.*")))
    assets = v1.declare_component(hashlib.sha256(content).hexdigest()[:12], path=_WEB)
    # Only the browser knows a proxy's prefix: it is where Streamlit's own script came from.
    loader = f"""const script = document.querySelector('script[src*="static/js/"]').src;
        const address = new URL("../../component/{assets.name}/main.js", script).href;
        const main = import(address);
        export default (component) => main.then(
            (module) => module.receive(component),
            () => component.parentElement.replaceChildren(
                `Bayesboard could not load ${{address}}. Reload, or check your proxy.`
            ),
        );"""
    return v2.component("bayesboard", js=loader, isolate_styles=False)
