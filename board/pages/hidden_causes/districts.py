"""The Districts tool: the observed joint as a product, and one of its factors three ways."""

from collections.abc import Callable

from board.view import Blocks, Drawing, EdgeMark, NodeMark, View, markup, numerals, op, text
from board.view.notation import PLAIN
from board.view.view import gathered
from board.workspace import Workspace, set_op

from .formulas import displayed
from .study import Study, district_tone, figure

_MAX_FACTORS = 10


def view(workspace: Workspace) -> View:
    return Study(workspace.scene, workspace.jobs).view(_drawings, _panel)


def _chosen(study: Study) -> int | None:
    districts = enumerate(study.projection.districts)
    return next((i for i, members in districts if study.settings.district in members), None)


def _drawings(study: Study) -> list[Drawing]:
    whole = study.drawing(nodes=study.district_marks, gestures={"click": op("district")})
    if (position := _chosen(study)) is None:
        return [whole]
    members, graph = study.projection.districts[position], study.network.graph
    forced = study.projection.outside_parents(members)
    cut = {(p, name): EdgeMark(cut=True) for name in forced for p in graph.parents_of[name]}
    marks = dict.fromkeys(members, NodeMark(district_tone(position), f"q{position + 1}"))
    marks |= dict.fromkeys(forced, NodeMark("intervened", "do"))
    title = f"After {PLAIN.intervention(map(study.title, forced))}" if forced else "Nothing to cut"
    return [whole, Drawing.of(study.scene, nodes=marks, edges=cut, title=title)]


def _panel(study: Study) -> Blocks:
    districts, position = study.projection.districts, _chosen(study)
    factors = [_factor(study, i) for i in range(min(len(districts), _MAX_FACTORS))]
    if len(districts) > _MAX_FACTORS:
        factors.append(r"\cdots")
    yield displayed(f"{study.tex.term(study.projection.order)} = {study.tex.times.join(factors)}")
    if position is None:
        yield markup.callout(_summary(study)) + _chooser(study) + study.advice()
    else:
        yield from _three_ways(study, position)


def _factor(study: Study, position: int) -> str:
    members = study.projection.districts[position]
    given = study.projection.outside_parents(members)
    return study.tex.term(members, given, symbol=f"q_{{{position + 1}}}")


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


def _three_ways(study: Study, position: int) -> Blocks:
    members, tex, tone = study.projection.districts[position], study.tex, district_tone(position)
    kernel = study.kernels.district_of(members[0])
    observed = study.situation.worked_out(members, "Writing the factor", kernel.formula_work)
    hidden, forced = kernel.over_hidden(), study.projection.outside_parents(members)
    names = study.projection.ordered(observed.variables.union(members, forced))
    at, event, do = [study.values(names)], study.values(members), study.values(forced)

    def way(words: str, latex: str, value: Callable[[], float]) -> Blocks:
        caption = f"{words}: {markup.name(figure(value), tone)}"
        yield displayed(f"q_{{{position + 1}}} = {latex}", caption)

    yield markup.callout(
        f"The factor of {study.names(members, tone)}, three ways.<br>At "
        f"{markup.escape(study.event(names[:8]))}{', …' * (len(names) > 8)}.",
        tone,
    )
    as_sum, as_observed = tex.formula(hidden), tex.formula(observed)
    yield from gathered(  # So the way back is offered while the numbers are unfinished.
        way("As a sum over the hidden variables", as_sum, lambda: study.evaluated(hidden, at)[0]),
        way("In observed conditionals", as_observed, lambda: study.evaluated(observed, at)[0]),
        way(
            "As an intervention", tex.term(members, do=forced), lambda: study.chance(event, {}, do)
        ),
    )
    back = markup.button("All districts", set_op(study.settings, district=None))
    yield markup.row(*study.value_buttons(names), back)
