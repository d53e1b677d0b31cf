"""The Structure page. Its tools are in board/pages/structure."""

from hosts.streamlit.page import show

show("structure")
