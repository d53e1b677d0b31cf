"""The Evidence page. Its tools are in board/pages/evidence."""

from hosts.streamlit.page import show

show("evidence")
