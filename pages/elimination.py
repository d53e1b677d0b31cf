"""The Elimination page. Its tools are in board/pages/elimination."""

from hosts.streamlit.page import show

show("elimination")
