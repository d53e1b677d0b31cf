"""Settings of the server's process that make clicks quick, and that Streamlit has no option for."""

import gc
import socket
import sys
from contextlib import suppress
from functools import cache

import streamlit as st


@cache
def tune_process() -> None:
    # A thread that computes hands over sooner to the one that sends, and to other visitors.
    sys.setswitchinterval(0.001)
    # Streamlit leaves Nagle's algorithm on, so the second message of an answer can wait 40 ms for
    # an acknowledgement. New connections inherit the option from the listening socket.
    port = st.get_option("server.port")
    for candidate in gc.get_objects():
        if type(candidate) is socket.socket:
            with suppress(OSError):
                if candidate.getsockname()[1:2] == (port,):
                    candidate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
