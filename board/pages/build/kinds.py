"""Changing a node's kind: to continuous and back, into bins, or to a decision or a utility."""

import re
from collections.abc import Sequence
from functools import partial

from board import layout
from board.shared.edits import committed
from board.view import Op, inputs, markup, op
from board.workspace import Notice, Workspace, apply, long_edits, operation
from engine import InvalidNetwork, InvalidQuery, Scene, editing
from engine.editing import bins as binning
from engine.editing import in_time
from engine.model.dynamic import at_step
from engine.model.equations import read_number
from engine.model.nodes import Kind, Node
from engine.model.timeline import DRAWN, copies
from engine.names import listing

from . import equations
from .offers import RETRIED, offering_bins
from .settings import NewNodes


def button(scene: Scene, selected: Sequence[str]) -> str:
    """From states to numbers, or back."""
    nodes = [scene.network[name] for name in selected]
    if discrete := [node.name for node in nodes if node.random and node.discrete]:
        return markup.button("Make continuous", op("make_continuous", nodes=discrete))
    if len(nodes) == 1 and nodes[0].continuous:
        back = op("convert", node=nodes[0].name, kind="chance")
        return markup.button("Make discrete", back, tip="With new states and a uniform table")
    return ""


def controls(scene: Scene, nodes: Sequence[Node]) -> str:
    """The fields for discretising those of `nodes` that are continuous."""
    if not (names := [node.name for node in nodes if node.continuous]):
        return ""
    send = op("discretise", nodes=names, bins=inputs.typed("bins"), cuts=inputs.typed("cuts"))
    count = inputs.number_field("bins", "Bins", binning.USUAL_BINS, least=2, most=binning.MAX_BINS)
    cuts = inputs.text_field("cuts", "or cuts", "", placeholder="0, 2.5, 5")
    above = _ancestors(scene, names)
    also = markup.aside(f"That cuts {markup.escape(listing(above))} too.") if above else ""
    return f'<div class="bb-bins">{count}{cuts}{markup.button("Discretise", send)}</div>{also}'


def _ancestors(scene: Scene, names: Sequence[str]) -> list[str]:
    step, own = in_time.one_step(scene).network, in_time.plain_names(scene, names)
    return [step[name].title for name in binning.binned_with(scene, names) if name not in own]


@operation("new_nodes")
def new_nodes(workspace: Workspace, continuous: bool) -> None:
    scene = workspace.scene
    workspace.commit(NewNodes.changed(scene, continuous=continuous))


@operation("convert")
def convert(workspace: Workspace, node: str, kind: Kind) -> None:
    if kind == "continuous":
        make_continuous(workspace, (node,))
        return
    if workspace.scene.timeline and kind != "chance":
        raise InvalidNetwork(in_time.CHANCE_ONLY)
    with offering_bins(workspace, op("convert", node=node, kind=kind)):
        _commit(workspace, _converted(workspace.scene, [node], kind))


@operation("make_continuous")
def make_continuous(workspace: Workspace, nodes: tuple[str, ...]) -> None:
    """Only continuous nodes may be its children, so the offer is to take those along."""
    old = workspace.scene
    step, own = in_time.one_step(old).network, in_time.plain_names(old, nodes)
    below = [step[n] for n in _below(old, nodes) if n not in own and not step[n].continuous]
    titles = listing(step[name].title for name in own)
    if fixed := [node.title for node in below if not node.random]:
        raise InvalidNetwork(
            f"A decision or a utility cannot depend on a continuous node, and {listing(fixed)} "
            f"would. Remove the edges that lead there from {titles} first."
        )
    if below:
        more = [at_step(node.name, DRAWN) if old.timeline else node.name for node in below]
        workspace.notice = Notice(
            f"A discrete node cannot depend on a continuous one, and "
            f"{listing(node.title for node in below)} would depend on {titles}.",
            "error",
            more,
            offer=("Make them all continuous", op("make_continuous", nodes=[*nodes, *more])),
        )
        return
    _commit(workspace, _converted(old, nodes, "continuous"))
    scene, typed = equations.settled(workspace.scene, own)
    if typed:
        with workspace.editing(scene.network):
            workspace.amend(scene)
        said = workspace.notice.text + " " if workspace.notice else ""
        workspace.tell(f"{said}What was typed for {listing(dict.fromkeys(typed))} now holds.")


def _below(scene: Scene, nodes: Sequence[str]) -> tuple[str, ...]:
    """The descendants by their plain names, at any later step too."""
    graph, found = scene.network.graph, set(nodes)
    while found != (more := {c for n in graph.descendants(found) for c in copies(scene, n)}):
        found = more
    return in_time.plain_names(scene, scene.network.ordered(found))


def _converted(scene: Scene, nodes: Sequence[str], kind: Kind) -> Scene:
    names = {copy for name in scene.network.graph.require(nodes) for copy in copies(scene, name)}
    states = NewNodes.of(scene).states
    new = in_time.at_every_step(
        scene, lambda net: editing.convert(net, [n for n in net if n in names], kind, states)
    )
    changed = {name for name in names if scene.network[name].kind != kind}
    return new.replace(evidence={n: f for n, f in new.evidence.items() if n not in changed})


def _commit(workspace: Workspace, scene: Scene) -> None:
    if said := committed(workspace, layout.with_room(scene)):
        workspace.tell(" ".join(said))


@operation("discretise")
def discretise(
    workspace: Workspace,
    node: str = "",
    nodes: tuple[str, ...] = (),
    bins: int = binning.USUAL_BINS,
    cuts: str = "",
    then: Op | None = None,
) -> None:
    """With no node, all that are continuous. `then` is the edit that was refused for want of it."""
    old = workspace.scene
    names = (node,) if node else nodes or old.network.continuous
    if not names:
        raise InvalidQuery("There is no continuous node to discretise.")
    if then and str(then.get("op")) not in RETRIED:
        raise InvalidQuery("Only an edit of the graph can follow discretising.")
    edges = _read_cuts(cuts) if cuts.strip() else None
    start = partial(binning.discretise_work, old, names, bins, edges)

    def commit(scene: Scene) -> None:
        with workspace.editing((node,) if node else nodes):
            _commit_bins(workspace, scene, names, then)

    long_edits.begin(workspace, "Discretising", start, commit)


def _commit_bins(workspace: Workspace, scene: Scene, names: Sequence[str], then: Op | None) -> None:
    old = workspace.scene
    said = committed(workspace, layout.with_room(scene))
    step = in_time.one_step(scene).network
    own = [step[name] for name in in_time.plain_names(old, names)]
    count = f" into {len(own[0].states)} bins" if len(own) == 1 else ""
    said.append(f"Discretised {listing(each.title for each in own)}{count}.")
    if above := _ancestors(old, names):
        said.append(f"A table needs discrete parents, so {listing(above)} had to follow.")
    workspace.tell(" ".join(said))
    if then:
        told = workspace.notice
        with workspace.history.merging():
            apply(workspace, then)
        if (last := workspace.notice) and last is not told and not last.offer:
            workspace.tell(" ".join([*said, last.text]), last.tone)


def _read_cuts(text: str) -> list[float]:
    """Commas part the cuts, unless semicolons or spaces alone do. Then they are decimal marks."""
    words = re.split(r"[;\s]+", text.strip().strip(",;"))
    if ";" in text or (len(words) > 1 and not any(word.endswith(",") for word in words)):
        return [read_number(word.strip(",")) for word in words if word.strip(",")]
    for word in words:
        if re.fullmatch(r"[-−+]?\d+,\d+,?", word):
            raise InvalidQuery(
                f"{word.strip(',')} could be one cut or two. Put a space after each comma "
                "between cuts, and a point before decimals."
            )
    return [read_number(part) for word in words for part in word.split(",") if part]
