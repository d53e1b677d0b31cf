"""The Build page. Its tools are in board/pages/build."""

from hosts.streamlit.page import show

show("build")
