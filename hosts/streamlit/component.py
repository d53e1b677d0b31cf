"""The component that loads web/, and the libraries that draw charts, diagrams and formulas."""

import hashlib
import json
import os
from pathlib import Path

import streamlit as st
from streamlit.components import v1, v2
from streamlit.components.v2.types import ComponentRenderer

from board.view.charts import COLOURS

from .. import libraries
from . import linking
from .navigation import ROOT


@st.cache_resource(show_spinner=False)
def component() -> ComponentRenderer:
    settings = {
        "web": f"{linking.folder()}/mount.js",
        "support": _served(ROOT / "web/support.js"),
        "main": _served(Path(__file__).with_name("web") / "main.js"),
        "libraries": {
            "plotly.js": _served(libraries.plotly()),
            "diagram.html": _served(libraries.agraph()),
            "katex.js": f"static/js/{libraries.katex().name}",
        },
        "colours": COLOURS,
        "sharedHost": os.environ.get("BAYESBOARD_SHARED_HOST"),
    }
    # Only the browser knows a proxy's prefix: it is where Streamlit's own script came from.
    loader = f"""const settings = {json.dumps(settings)};
        const base = new URL("../..", document.querySelector('script[src*="static/js/"]').src);
        const main = import(new URL(settings.main, base));
        const support = import(new URL(settings.support, base));
        const say = (words) => {{ document.body.textContent = words; }};
        const started = support.then(({{ tooOld }}) => tooOld()
            ? () => say(tooOld())
            : main.then(({{ start }}) => start(settings, base)));
        export default (component) => started.then(
            (receive) => receive(component),
            () => say(`Bayesboard could not load ${{base}}component/. ` +
                "Reload, or check that a proxy passes it on."),
        );"""
    return v2.component("bayesboard", js=loader, isolate_styles=False)


def _served(file: Path) -> str:
    """The address of a file once its folder is served as a component's assets.

    Inline JavaScript would travel with every rerun. The digest in the name defeats stale caches.
    """
    folder = file.parent
    stamps = [(path, path.stat().st_mtime_ns) for path in sorted(folder.rglob("*.*"))]
    digest = hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]
    return f"component/{v1.declare_component(digest, path=folder).name}/{file.name}"
