"""The file parts of the header's Open and Save menus."""

import re
from functools import partial

import streamlit as st

from engine import EngineError
from engine.formats import FORMATS
from engine.formats import ParentOrder
from engine.formats import write_text

from board.view import markup
from board.view import text
from board.workspace import Workspace
from board.shared import encodings
from . import opening


def open_file(workspace: Workspace) -> None:
    def uploaded() -> None:
        if upload := st.session_state["network_file"]:
            _open(workspace, upload.name, upload.getvalue())

    names = text.listing((known.name for known in FORMATS.values() if known.reader), most=12)
    st.html(markup.heading("From a file") + markup.aside(f"{names}, gzipped or not."))
    st.file_uploader(
        "Network", key="network_file", on_change=uploaded, label_visibility="collapsed"
    )
    if problem := workspace.scratch.pop("file problem", None):
        st.html(markup.callout(problem, "error"))
    last = opening.doubtful(workspace)
    if last and last.parent_order:
        st.html(opening.order_choice(last))
    if last and last.code_page:
        label = f"If names look wrong, open {text.markdown(last.name)} again as"
        reopen = partial(_open, workspace, last.name, last.content, order=last.chosen_order)
        encodings.picker(label, "network_encoding", last.code_page, reopen)


def _open(
    workspace: Workspace,
    name: str,
    content: bytes,
    encoding: str | None = None,
    order: ParentOrder | None = None,
) -> None:
    if opening.open_upload(workspace, name, content, encoding, order):
        # The menu stays open while it offers the choice of encoding.
        last = opening.doubtful(workspace)
        st.session_state["menu_Open"] = bool(last and last.code_page)
        st.rerun()


def save_file(workspace: Workspace) -> None:
    writable = [key for key, known in FORMATS.items() if known.writable]
    st.html(markup.heading("As a file"))
    key = st.pills(
        "Format",
        writable,
        default=writable[0],
        required=True,
        format_func=lambda key: FORMATS[key].name,
        label_visibility="collapsed",
    )
    try:
        notes = write_text(workspace.scene, key)[1]
    except EngineError as error:
        st.html(markup.callout(markup.escape(str(error)), "error"))
        return
    if notes:
        st.html(markup.callout("<br>".join(map(markup.escape, notes))))
    st.download_button(
        f"Download {FORMATS[key].extensions[0]}",
        # The scene can change while the menu is open, so the text is made on the click.
        lambda: write_text(workspace.scene, key)[0],
        file_name(workspace.scene.title, FORMATS[key].extensions[0]),
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def file_name(title: str, extension: str) -> str:
    return (re.sub(r"\W+", "-", title).strip("-")[:60] or "network") + extension
