import sys

import pytest


@pytest.fixture(autouse=True)
def no_streamlit(monkeypatch):
    """The board needs no host, so here importing one is an error."""
    for name in ("streamlit", "streamlit_agraph", "plotly"):
        monkeypatch.setitem(sys.modules, name, None)
