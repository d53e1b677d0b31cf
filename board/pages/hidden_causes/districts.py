"""The Districts tool: the observed joint as a product, and one of its factors three ways."""

import math

import streamlit as st

from board.view import Drawing, EdgeMark, NodeMark, markup, numerals, op, text
from board.workspace import set_op
from engine import joint_posterior
from engine.causal import Expression, Undefined

from . import formulas
from .study import Study, district_tone

_MAX_FACTORS = 10


def _chosen(study: Study) -> int | None:
    districts = enumerate(study.projection.districts)
    return next((i for i, members in districts if study.settings.district in members), None)


def _outside_parents(study: Study, members: tuple[str, ...]) -> tuple[str, ...]:
    projection = study.projection
    return projection.ordered(projection.family(frozenset(members)).difference(members))


def drawings(study: Study) -> list[Drawing]:
    whole = study.drawing(nodes=study.district_marks, gestures={"click": op("district")})
    if (position := _chosen(study)) is None:
        return [whole]
    members, graph = study.projection.districts[position], study.network.graph
    forced = _outside_parents(study, members)
    cut = {(p, name): EdgeMark(cut=True) for name in forced for p in graph.parents_of[name]}
    marks = dict.fromkeys(members, NodeMark(district_tone(position), f"q{position + 1}"))
    marks |= dict.fromkeys(forced, NodeMark("intervened", "do"))
    title = f"After do({', '.join(map(study.title, forced))})" if forced else "Nothing to cut"
    return [whole, Drawing.of(study.scene, nodes=marks, edges=cut, title=title)]


def panel(study: Study) -> None:
    districts, position = study.projection.districts, _chosen(study)
    factors = [_factor(study, i) for i in range(min(len(districts), _MAX_FACTORS))]
    if len(districts) > _MAX_FACTORS:
        factors.append(r"\cdots")
    joint = study.tex.given("P", study.projection.order, ())
    formulas.show(f"{joint} = " + r"\,\allowbreak ".join(factors))
    if position is None:
        st.html(markup.callout(_summary(study)) + _chooser(study) + study.advice())
    else:
        _three_ways(study, position)


def _factor(study: Study, position: int) -> str:
    members = study.projection.districts[position]
    return study.tex.given(f"q_{{{position + 1}}}", members, _outside_parents(study, members))


def _summary(study: Study) -> str:
    districts = study.projection.districts
    shared = [members for members in districts if len(members) > 1]
    if not shared:
        return (
            "No hidden cause joins two observed variables, so each is a district of its own, "
            "and its factor is an ordinary conditional."
        )
    first = shared[0]
    return (
        f"Hidden causes join {study.names(first, district_tone(districts.index(first)))} into one "
        "district. Once they are summed out, the observed joint has one factor for each "
        f"district: {numerals.count(len(districts))} here."
    )


def _chooser(study: Study) -> str:
    districts = sorted(enumerate(study.projection.districts), key=lambda each: len(each[1]) < 2)
    buttons = (
        markup.button(
            f"q{i + 1}: {text.listing(map(study.title, members), 4)}",
            op("district", node=members[0]),
            tone=district_tone(i),
        )
        for i, members in sorted(districts[:_MAX_FACTORS])
    )
    return markup.aside("Click a district to see its factor three ways.") + markup.row(*buttons)


def _three_ways(study: Study, position: int) -> None:
    members, tex, tone = study.projection.districts[position], study.tex, district_tone(position)
    kernel, forced = study.kernels.district_of(members[0]), _outside_parents(study, members)
    hidden, observed = kernel.over_hidden(), kernel.formula
    names = study.projection.ordered(observed.variables.union(members, forced))
    values = study.values(names)
    after = joint_posterior(study.network, members, do={name: values[name] for name in forced})
    done = after.values[tuple(study.network[name].index(values[name]) for name in members)]
    ways = [
        ("As a sum over the hidden variables", tex.formula(hidden), _value(study, hidden, values)),
        ("In observed conditionals", tex.formula(observed), _value(study, observed, values)),
        ("As an intervention", tex.given("P", members, forced, do=True), float(done)),
    ]
    st.html(
        markup.callout(
            f"The factor of {study.names(members, tone)}, three ways.<br>At "
            f"{markup.escape(study.event(names[:8]))}{', …' * (len(names) > 8)}.",
            tone,
        )
    )
    for words, latex, value in ways:
        caption = f"{words}: {markup.name(formulas.number(value), tone)}"
        formulas.show(f"q_{{{position + 1}}} = {latex}", caption)
    back = markup.button("All districts", set_op(study.settings, district=None))
    st.html(markup.row(*study.value_buttons(names), back))


def _value(study: Study, expression: Expression, values: dict[str, str]) -> float:
    try:
        return expression.evaluate(study.network, values)
    except Undefined:
        return math.nan
