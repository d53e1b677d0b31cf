"""The Graph tool: the graph as text, and the factorisation that it stands for."""

from collections.abc import Iterable, Iterator
from functools import partial

from board import layout
from board.shared.edits import committed
from board.view import View, inputs, markup, op, text
from board.view.notation import LATEX
from board.workspace import Workspace, long_edits, operation
from engine import Network, Scene, editing
from engine.editing import in_time
from engine.editing.renaming import Renaming
from engine.editing.step_text import format_step, parse_step, unspaced
from engine.model.dynamic import previous
from engine.model.graph_text import format_graph, other_readings
from engine.names import listing

from . import states
from .drawing import drawing, parameters
from .offers import offering_bins
from .settings import GraphText, NewNodes, fingerprint

_MAX_FACTORS = 24
_MAX_READINGS = 3
_REFUSED = "This text has not been taken, so the graph is still the one that is drawn."


def view(workspace: Workspace) -> View:
    scene = workspace.scene
    send = op("redraw", text=inputs.typed("graph"))
    return View(
        drawing(workspace.situation),
        inputs.text_field(
            "title", "Title", scene.title, op("retitle", title=inputs.typed("title"))
        ),
        inputs.text_field(
            "graph", "Graph", shown_text(scene), send, placeholder="A -> C <- B", lines=7
        ),
        markup.note(_REFUSED) if GraphText.of(scene).refused else "",
        states.default_controls(scene),
        factorisation(scene) if scene.network else "",
        parameters(scene),
    )


def factorisation(scene: Scene) -> str:
    """The joint as a product, with a formula for each factor so that lines can break.

    In time, it is that of one step given the step before.
    """
    model = scene.dynamic
    network, own = (model.pair, model.first) if model else (scene.network, scene.network)
    given = [previous(name) for name in model.carried] if model else []
    chance = [n for n in network.graph.topological_order if n in own and own[n].random]

    def names(members: Iterable[str]) -> list[str]:
        return [text.math_name(network[name].title) for name in members]

    short = network.plain and len(", ".join(names([*chance, *given]))) < 48
    joint = markup.math(f"{LATEX.probability(names(chance), names(given)) if short else 'P'} =")
    factors = [
        markup.math(f"{{{LATEX.probability(names([name]), names(network[name].parents))}}}")
        for name in chance[:_MAX_FACTORS]
    ]
    more = f" and {len(chance) - len(factors):,} more factors" if len(chance) > len(factors) else ""
    return markup.paragraph(f"{joint} {' '.join(factors) or '1'}{more}")


@operation("retitle")
def retitle(workspace: Workspace, title: str) -> None:
    workspace.commit(workspace.scene.replace(title=title.strip()))


@operation("redraw")
def redraw(workspace: Workspace, text: str) -> None:
    """The text stays in the box until it is taken, or the graph changes some other way."""
    before = workspace.scene
    typed, step = GraphText.of(before), in_time.one_step(before).network
    waiting = typed.replace(graph=fingerprint(before.network.graph), refused=text)
    workspace.amend(before.with_settings(waiting))
    held = workspace.scene

    def take(made: Scene) -> None:
        if workspace.scene is not held:  # Cards may have been moved, and pages turned.
            made = editing.with_names(workspace.scene, renaming.names).with_network(made.network)
        with workspace.editing():
            _take(workspace, made, text, renaming)

    with offering_bins(workspace, op("redraw", text=text)):
        graph, timed = parse_step(text, step)
        written = parse_step(typed.taken, step)[0].nodes if typed.taken else ()
        renaming = editing.find_renaming(step.graph, graph, written)
        states = NewNodes.of(before).given
        start = partial(editing.redraw_work, before, graph, renaming.names, states, timed)
        long_edits.after(workspace, "Drawing the graph", start, take, long_edits.BRIEF)


def _take(workspace: Workspace, scene: Scene, text: str, renaming: Renaming) -> None:
    before = workspace.scene
    old, typed, step = before.network, GraphText.of(before), in_time.one_step(before).network
    # Undo leads back to the text that the old graph was read from.
    workspace.amend(before.with_settings(typed.replace(refused="") if typed.taken else GraphText()))
    changes = []
    if scene.network != old:
        changes = committed(workspace, layout.with_room(layout.placed(scene)), renaming.names)
    taken = GraphText(graph=fingerprint(scene.network.graph), taken=text)
    workspace.amend(workspace.scene.with_settings(taken))
    workspace.framing += len(scene.positions) < len(scene.network)
    known = set(other_readings(unspaced(typed.taken, step)))
    readings = other_readings(unspaced(text, step))
    unclear = [reading for reading in readings if reading not in known][:_MAX_READINGS]
    if said := [*unclear, *_reading(step, renaming), *changes]:
        workspace.tell(" ".join(said))


def shown_text(scene: Scene) -> str:
    """The text as it was typed, for as long as it belongs to the graph."""
    typed, graph = GraphText.of(scene), scene.network.graph
    if typed.refused or typed.taken:
        return typed.refused or typed.taken
    return format_step(scene.dynamic) if scene.dynamic else format_graph(graph.nodes, graph.edges)


def _reading(old: Network, renaming: Renaming) -> Iterator[str]:
    """How new names were understood, since the text itself cannot say."""
    if renaming.names:
        pairs = (f"{name} to {renaming.names[name]}" for name in old if name in renaming.names)
        yield f"Renamed {listing(pairs)}."
    if doubts := renaming.doubts:
        olds = dict.fromkeys(name for names in doubts.values() for name in names)
        yield (
            f"The text does not show whether {listing(doubts)} took the place of any of "
            f"{listing(olds)}, so no table was carried over. "
            "To keep one, undo, and rename its node in a step of its own."
        )
