"""The Hidden causes page. Its tools are in board/pages/hidden_causes."""

from hosts.streamlit.page import show

show("hidden_causes")
