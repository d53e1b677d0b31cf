"""Cards with belief bars, for every page that shows them."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from msgspec.structs import astuple, replace

from board.view import Drawing, EdgeMark, NodeMark, Unfinished, markup, numerals, op, text
from board.view.bar_rows import BarRow, RowBars
from board.workspace import Situation
from engine import Network, Scene, TooLarge
from engine.caching import Recent
from engine.inference.exact import Posteriors
from engine.model.evidence import likelihood
from engine.model.network import per_network

from .decisions import cards
from .densities import belief_curves

CURVES_HINT = "Drag along a curve to observe it, or click its figure. Click a name to follow it."


def belief_drawing(
    situation: Situation, before: Scene | None = None, observable: bool = True, **changes: Any
) -> Drawing:
    """The scene as cards with bars. `changes` are more fields of Drawing."""
    scene = situation.scene
    if "bars" not in changes:
        changes["bars"] = belief_bars(situation, before)
        changes["curves"] = belief_curves(situation, before)
    if observable:
        own = {"state": op("observe")}
        if scene.network.continuous and "state" not in changes.get("gestures", {}):
            own["value"] = op("slide")
        changes["gestures"] = own | changes.get("gestures", {})
        recalled = {edge: EdgeMark(dashed=True) for edge in situation.recalled}
        changes["edges"] = recalled | changes.get("edges", {})
    marks = cards.marks(situation)
    known = [(name, _mark(situation, name)) for name in (*scene.evidence, *scene.interventions)]
    for name, mark in (*changes.get("nodes", {}).items(), *known):
        marks[name] = _over(marks[name], mark) if name in marks else mark
    return Drawing.of(scene, **changes | {"nodes": marks})


def _over(lower: NodeMark, upper: NodeMark) -> NodeMark:
    """`upper`, with `lower` showing through wherever it says nothing."""
    return NodeMark(*(a or b for a, b in zip(astuple(upper), astuple(lower), strict=True)))


def _mark(situation: Situation, name: str) -> NodeMark:
    if name in situation.scene.interventions:
        return NodeMark("intervened", "do")
    if name not in situation.evidence:
        return NodeMark("error", "set aside")
    return NodeMark("observed", "soft" if isinstance(situation.evidence[name], tuple) else "seen")


def belief_bars(situation: Situation, compared: Scene | None = None) -> RowBars:
    """The rows of every card, with a mark where each stood in the `compared` scene."""
    scene, now = situation.scene, situation.posteriors
    earlier = Situation(compared, situation.jobs).posteriors if compared and now else None
    network = scene.network
    bars = RowBars(_with_bars(network), _row(network, now), _row(network, earlier))
    for name, finding in (dict(scene.evidence) | dict(scene.interventions)).items():
        if name not in bars:
            continue
        if isinstance(finding, str):
            bars.special[name] = replace(bars[name], chosen=[network[name].index(finding)])
        elif isinstance(finding, tuple):
            weights = likelihood(network[name], finding)
            bars.special[name] = replace(
                bars[name], struck=[i for i, w in enumerate(weights) if w == 0]
            )
    with suppress(Unfinished):
        for name, comparison in cards.comparisons(situation).items():
            texts = [comparison.text(action) for action in scene.network[name].states]
            bars.special[name] = replace(bars[name], texts=texts)
    return bars


def _row(network: Network, posteriors: Posteriors | None) -> BarRow:
    """It is kept for further views, and for the next click's marks."""

    def write() -> tuple[Posteriors | None, BarRow]:
        beliefs = {}
        if posteriors is not None:
            beliefs = {n: posteriors.vector(n) for n in _with_bars(network) if n in posteriors}
        # Holding the posteriors keeps their id from being used again.
        return posteriors, BarRow.of(beliefs)

    return _latest_rows(network).remember((id(posteriors), numerals.style.get()), write)[1]


@per_network
def _latest_rows(network: Network) -> Recent[Hashable, tuple[Posteriors | None, BarRow]]:
    return Recent(3)


@per_network
def _with_bars(network: Network) -> dict[str, None]:
    return dict.fromkeys(name for name, node in network.items() if not node.continuous)


def problem_note(situation: Situation) -> str:
    """Why there are no beliefs, or why a finding is set aside. Mostly it is empty."""
    scene, problem = situation.scene, situation.problem
    if not scene.network:
        words, offers = "The network is empty.", [markup.button("Draw it", op("go", page="build"))]
    elif isinstance(problem, TooLarge):
        words = str(problem)
        offers = [markup.button("Go to Sampling", op("go", page="sampling"))]
    elif problem:
        aside = {name: scene.network[name].title for name in situation.set_aside}
        words = f"{problem} The bars leave out {text.listing(aside.values())}."
        offers = [markup.button(f"Retract {t}", op("retract", node=n)) for n, t in aside.items()]
    else:
        return ""
    words = markup.escape(words)
    if situation.posteriors and problem:
        # The tool's own results follow, so this takes as little room as it can.
        inner = markup.note(" ".join([words, *offers[:4]]))
    else:
        inner = words + markup.row(*offers[:4])
    return markup.callout(inner, "error" if problem else "target")
