"""The Sampling page. Its tools are in board/pages/sampling."""

from hosts.streamlit.page import show

show("sampling")
