"""The buttons and menus at the right of the navigation bar."""

import os
from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from engine import TooLarge

from board.shared import examples
from board.view import markup
from .saving import open_file
from .saving import save_file
from board.pages.lessons.recording import step_button
from hosts.streamlit.navigation import PAGES
from board.workspace import links
from board.view import op
from board.workspace import Workspace


def show(workspace: Workspace) -> None:
    menus: dict[str, Callable[[Workspace], None]] = {"Open": _open_menu, "Save": _save_menu}
    with st.container(key="header", horizontal=True, width="content", gap="xsmall"):
        present = markup.button("Present", op("present"))
        st.html(markup.row(step_button("Add this step", op("add_step")), present), width="content")
        for label, fill in menus.items():
            menu = st.popover(label, key=f"menu_{label}", on_change="rerun")
            if menu.open:
                with menu, st.container(width=440):
                    fill(workspace)
    st.session_state["menus drawn"] = _open_menus()


def is_behind() -> bool:
    """Whether a menu was opened or closed in a run that did not draw the header.

    Streamlit merges changes of one instant into one run, which may be the page's fragment alone.
    """
    return bool(st.session_state["menus drawn"] != _open_menus())


def _open_menus() -> list[bool]:
    return [bool(st.session_state.get(f"menu_{label}")) for label in ("Open", "Save")]


def _open_menu(workspace: Workspace) -> None:
    starts = markup.button("New network", op("new")), markup.command("Recent work…", "recent")
    shelf = (
        markup.button(scene.title, op("example", name=name), tip=scene.description)
        for name, scene in examples.catalogue().items()
    )
    st.html(markup.row(*starts) + markup.heading("Examples") + markup.row(*shelf))
    open_file(workspace)


def _save_menu(workspace: Workspace) -> None:
    save_file(workspace)
    figures = (
        markup.command("SVG", "svg"),
        markup.command("PNG", "png"),
        markup.command("TikZ", "tikz"),
        markup.button("Tables as LaTeX", op("latex_tables")),
    )
    st.html(markup.heading("Figure") + markup.row(*figures) + markup.heading("Link"))
    try:
        code = links.encode(workspace.scene)
    except TooLarge as error:
        download = markup.button("Download the file", op("download"))
        st.html(markup.aside(markup.escape(str(error))) + markup.row(download))
    else:
        address = reachable(st.context.url or "", os.environ.get("BAYESBOARD_SHARED_HOST"))
        link = f'<code class="bb-link">{markup.escape(address)}#scene={code}</code>'
        st.html(markup.row(link, '<button class="bb-button" data-command="copy">Copy</button>'))


def reachable(address: str, shared_host: str | None) -> str:
    """The address for a link. One that says localhost opens nothing on a student's computer."""
    parts = urlsplit(address)
    if parts.path.rpartition("/")[2] not in ("", *PAGES):
        # Streamlit drops the slash after a proxy's prefix, and the page needs it.
        parts = parts._replace(path=f"{parts.path}/")
    if shared_host and parts.hostname in ("localhost", "127.0.0.1", "::1"):
        parts = parts._replace(netloc=shared_host + (f":{parts.port}" if parts.port else ""))
    return parts.geturl()
