"""The Independence page. Its tools are in board/pages/independence."""

from hosts.streamlit.page import show

show("independence")
