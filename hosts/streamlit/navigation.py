"""The pages, in the order of the navigation bar."""

from pathlib import Path
from typing import get_args

import streamlit as st
from streamlit.navigation.page import Page as StreamlitPage

from engine.model.scene import Page

ROOT = Path(__file__).parent.parent
PAGES: tuple[Page, ...] = get_args(Page)


def script(page: Page) -> Path:
    return ROOT / "pages" / f"{page}.py"


def navigate() -> StreamlitPage:
    """Show the navigation bar, and return the page that the address names."""
    st.set_page_config("Bayesboard", ROOT / "ui" / "icon.svg", layout="wide")
    st.session_state["navigated"] = True
    first, *others = PAGES
    home = st.Page(script(first), title=_title(first), url_path="home", default=True)

    def go_home() -> None:
        st.switch_page(home, query_params=st.query_params.to_dict())

    # The first page lives at the root, but people will also type its name.
    alias = st.Page(go_home, url_path=first, visibility="hidden")
    rest = (st.Page(script(page), title=_title(page)) for page in others)
    return st.navigation([home, *rest, alias], position="top")


def _title(page: Page) -> str:
    return page.replace("_", " ").capitalize()
