"""The Graph tool: the graph as text, and the factorisation that it stands for."""

import streamlit as st

from board.view import markup, numerals, op, text
from board.workspace import Workspace, apply, widgets
from engine import Network

from .graph_operations import shown_text

_MAX_FACTORS = 24


def show(workspace: Workspace) -> None:
    scene = workspace.scene

    def retitle(title: str) -> None:
        apply(workspace, op("retitle", title=title))

    def redraw(typed: str) -> None:
        apply(workspace, op("redraw", text=typed))

    st.text_input("Title", **widgets.bound(workspace, "title", scene.title, retitle))
    st.text_area(
        "Graph",
        placeholder="A -> C <- B",
        height=170,
        **widgets.bound(workspace, "graph", shown_text(workspace), redraw),
    )
    if scene.network:
        st.markdown(factorisation(scene.network))


def factorisation(network: Network) -> str:
    """The joint as a product, in Markdown, a formula a factor so that lines can break."""
    chance = [n for n in network.graph.topological_order if network[n].random]

    def names(members: list[str] | tuple[str, ...]) -> str:
        return ", ".join(text.math_name(network[name].title) for name in members)

    def factor(name: str) -> str:
        given = network[name].parents
        return f"${{P({names([name])}" + (rf" \mid {names(given)})}}$" if given else ")}$")

    short = network.plain and len(names(chance)) < 48
    factors = [factor(name) for name in chance[:_MAX_FACTORS]]
    more = f" and {len(chance) - len(factors):,} more factors" if len(chance) > len(factors) else ""
    return f"${f'P({names(chance)})' if short else 'P'} =$ {' '.join(factors) or '1'}{more}"


def parameters(network: Network) -> str:
    """How many numbers the network needs, against the full joint."""
    return markup.aside(
        f"<b>{text.plural(network.parameter_count, 'parameter')}</b>, "
        f"against {numerals.count(network.joint_parameter_count)} for the full joint."
    )
