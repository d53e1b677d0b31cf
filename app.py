"""Bayesboard. Start it with `streamlit run app.py`, or `streamlit run app.py -- FILE`."""

import streamlit as st
from starlette.middleware import Middleware

from hosts.streamlit import serving
from hosts.streamlit.line import Lines
from hosts.streamlit.linking import LinkedFiles
from hosts.streamlit.navigation import navigate

# Streamlit imports this file once to find the server, and then runs it for every page.
if __name__ == "__main__":
    navigate().run()
else:
    layers = [
        Middleware(serving.ExplainRefusals),
        Middleware(serving.Figures),
        Middleware(serving.WithoutErrorDialogs),
        Middleware(LinkedFiles),
        Middleware(Lines),
    ]
    app = st.App(__file__, lifespan=serving.start, middleware=layers)
