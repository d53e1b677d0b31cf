"""The lessons that ship in examples/lessons. A file's number gives its place, not its name."""

from functools import cache

import streamlit as st

from engine.formats import native
from engine.model.scene import Lesson

from board.view import markup
from hosts.streamlit.navigation import ROOT
from board.view import op
from board.workspace import Workspace


@cache
def catalogue() -> dict[str, Lesson]:
    paths = sorted((ROOT / "examples" / "lessons").glob("*.json"))
    lessons = {path.stem.partition("-")[2]: native.loads(path.read_text("utf-8")) for path in paths}
    return {name: scene.lesson for name, scene in lessons.items() if scene.lesson}


def show(workspace: Workspace) -> None:
    cards = (
        markup.card(f"{number}. {found.title}", found.description, op("lesson", name=name))
        for number, (name, found) in enumerate(catalogue().items(), 1)
    )
    st.html(markup.stack(cards))
