"""The line by which every page says how the decisions are fixed, or why they cannot be."""

import streamlit as st

from engine import Scene
from engine.model.evidence import describe
from engine.inference.decisions import Policy

from board.view import markup
from board.view import text
from board.workspace import Situation
from board.view import op

_DECIDING = ("", "Decide", "Ask", "Sensitivity")
"""The tools that choose the policy themselves."""


def show(scene: Scene) -> None:
    """The shell calls this under each page's panel."""
    # Hidden causes may lift an action, and so says for itself what is fixed.
    if scene.page not in ("lessons", "hidden_causes"):
        show_fixed(scene)


def show_fixed(scene: Scene) -> None:
    if scene.network.plain:
        return
    situation = Situation(scene)
    if situation.flaw:
        st.html(_flaw(situation))
    elif situation.policy and not (scene.page == "evidence" and scene.observing.tool in _DECIDING):
        st.html(_fixed(situation.policy))


def _flaw(situation: Situation) -> str:
    words = markup.escape(f"{situation.flaw} Until then, actions are picked at random.")
    if situation.scene.page != "build":
        words += markup.row(markup.button("Go to Build", op("go", page="build")))
    return markup.callout(words, "error")


def _fixed(policy: Policy) -> str:
    network, problem = policy.problem.net, policy.problem
    taken = [
        markup.name(describe(network[name], action), "intervened")
        for name, action in problem.forced.items()
        if network[name].kind == "decision"
    ]
    followed = text.listing((markup.name(network[name].title) for name in problem.open), 3)
    ways = [f"{text.listing(taken, 3)} as taken"] if taken else []
    ways += [f"{followed} at the best policy"] if followed else []
    return markup.note(
        f"Decisions are fixed: {'; '.join(ways)}." if ways else "Utilities change no probability."
    )
