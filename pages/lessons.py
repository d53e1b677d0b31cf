"""The Lessons page. Its tools are in board/pages/lessons."""

from hosts.streamlit.page import show

show("lessons")
