"""Keeps Python's garbage collector out of work that makes many objects and no cycles."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Collections would only rescan those objects, and a full one the caller's whole heap too.

    The one that follows the pause is long, so a server's workers do without: it stops them all.
    """
    pausing = gc.isenabled() and threading.current_thread() is threading.main_thread()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()
