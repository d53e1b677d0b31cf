"""The Order tool: the minimal I-map of an order, as the chain rule simplifies term by term."""

import math

import streamlit as st

from board.pages.independence.view import View
from board.view import EdgeMark, NodeMark, Spot, markup, numerals, op, text
from board.workspace import clamped
from engine import Graph, Network

from .subject import Subject


def view(subject: Subject) -> View:
    order, imap, network = subject.order, subject.imap, subject.network
    done = terms_done(subject)
    parents = {
        name: imap.parents_of[name] if place < done else order[:place]
        for place, name in enumerate(order)
    }
    graph = imap.with_edges((parent, name) for name in order for parent in parents[name])
    extra = [] if subject.typed else [e for e in graph.edges if not network.graph.has_edge(*e)]
    drawing = subject.drawing(
        graph,
        "Minimal I-map" if graph == imap else "Chain rule",
        nodes={name: NodeMark(badge=str(place)) for place, name in enumerate(order, 1)},
        edges=dict.fromkeys(extra, EdgeMark("marked")),
        spots={n: Spot([n, *parents[n]], [(p, n) for p in parents[n]]) for n in order},
        legend=[("marked", "not in the network")] if extra else [],
        gestures={"click": op("reorder")},
        hint="Click a node to make it last.",
    )
    terms = "".join(_term(subject, place, parents[name]) for place, name in enumerate(order))
    product = _product(network, graph, order)
    return View(
        drawing,
        _callout(subject, graph, done) + _buttons(done, len(order)),
        terms,
        below=(lambda _: st.markdown(product)) if product else None,
        room_below=140 if product else 0,
        beside=subject.original(),
    )


def terms_done(subject: Subject) -> int:
    terms, count = subject.settings.terms, len(subject.order)
    return count if terms is None else clamped(terms, count)


def size(network: Network, graph: Graph) -> str:
    """How many edges and parameters the network's variables need on `graph`."""
    parameters = sum(_parameters(network, name, graph.parents_of[name]) for name in graph)
    return f"{text.plural(len(graph.edges), 'edge')} and {text.plural(parameters, 'parameter')}"


def _parameters(network: Network, name: str, parents: tuple[str, ...]) -> int:
    return math.prod(network.shape(parents)) * (len(network[name].states) - 1)


def _callout(subject: Subject, graph: Graph, done: int) -> str:
    count, network = len(subject.order), subject.network
    stage = "This order needs" if done == count else f"With {done} of {count} terms simplified:"
    other = "the full table has" if subject.typed else "the network has"
    own = size(network, network.graph)
    if subject.typed:
        own = text.plural(network.parameter_count, "parameter")
    return markup.callout(f"{stage} <b>{size(network, graph)}</b>; {other} {own}.")


def _buttons(done: int, count: int) -> str:
    return markup.row(
        markup.button("Chain rule", op("simplify", by=-count) if done else None),
        markup.button("Next", op("simplify", by=1) if done < count else None),
        markup.button("All", op("simplify", by=count) if done < count else None),
        markup.button(
            "Adopt",
            op("adopt", graph="order") if done == count else None,
            tip="Make this the network, with tables that give the same joint",
        ),
        f'<span style="margin-left:auto">{markup.aside("parameters")}</span>',
    )


def _term(subject: Subject, place: int, parents: tuple[str, ...]) -> str:
    network, order = subject.network, subject.order
    name = order[place]
    given = (
        subject.name(earlier)
        if earlier in parents
        else f'<s style="color:var(--bb-quiet)">{markup.escape(network[earlier].title)}</s>'
        for earlier in order[:place]
    )
    term = f"<i>P</i>({subject.name(name)}{' | ' * (place > 0)}{', '.join(given)})"
    moves = (
        markup.button(
            sign,
            op("reorder", node=name, by=by) if 0 <= place + by < len(order) else None,
            tip=f"Move {network[name].title} {way}",
        )
        for sign, by, way in [("↑", -1, "earlier"), ("↓", 1, "later")]
    )
    numbers = markup.aside(numerals.count(_parameters(network, name, parents)))
    row = f'{"".join(moves)}<span style="flex:1;overflow-wrap:anywhere">{term}</span>{numbers}'
    style = "display:flex;gap:4px;align-items:center;margin:-3px 0 -3px -5px"
    return markup.spot(name, f'<div style="{style}">{row}</div>')


def _product(network: Network, graph: Graph, order: tuple[str, ...]) -> str:
    """The terms multiplied out as Markdown, or nothing if they would not fit."""

    def factor(name: str) -> str:
        own, *given = (text.math_name(network[n].title) for n in (name, *graph.parents_of[name]))
        return rf"$${{P({own} \mid {', '.join(given)})}}$$" if given else f"$$P({own})$$"

    widths = [sum(len(network[n].title) + 2 for n in (v, *graph.parents_of[v])) for v in order]
    fits = len(order) <= 7 and max(widths) < 38 and sum(widths) < 130
    return f"$$P =$$ {' '.join(map(factor, order))}" if fits else ""
