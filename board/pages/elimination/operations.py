"""Choosing the query and the order, and stepping."""

from board.view import text
from board.workspace import Situation, Workspace, clamped, operation
from engine import InvalidQuery
from engine.inference.elimination import Problem

from .question import EliminationQuery, Side, query_of, summable
from .settings import EliminationSettings
from .stages import last_stage, stage_of


@operation("query")
def ask(workspace: Workspace, node: str, also: bool = False) -> None:
    """Make a node the query. With `also`, add it to the query, or take it out if it is there."""
    scene = workspace.scene
    if (asked := scene.network.node(node)).kind != "chance":
        raise InvalidQuery(f"{asked.title} is a {asked.kind}, so it has no posterior to ask for.")
    old, new = query_of(Situation(scene)), [node]
    if also:
        new = [name for name in old if name != node] + [node] * (node not in old)
    if new and tuple(new) != old:
        settings = EliminationSettings.of(scene).replace(
            also=tuple(new[1:]), order=(), rival=(), step=0
        )
        workspace.commit(scene.replace(target=new[0]).with_settings(settings))
        if EliminationSettings.of(scene).order or EliminationSettings.of(scene).rival:
            workspace.tell("The picked orders were for the old query, so they are cleared.")


@operation("eliminate_next")
def eliminate_next(workspace: Workspace, node: str, side: Side = "order") -> None:
    """Put a node next in an order, or take it out if it is there."""
    scene, situation = workspace.scene, Situation(workspace.scene)
    title = scene.network.node(node).title
    if node not in summable(situation):
        why = "is in the query" if node in query_of(situation) else "has no states to sum over"
        raise InvalidQuery(f"{title} {why}, so it is not eliminated.")
    old = EliminationQuery.of(workspace, situation).side(side).picked
    new = tuple(name for name in old if name != node) + (node,) * (node not in old)
    workspace.commit(scene.with_settings(EliminationSettings.of(scene).replace(**{side: new})))


@operation("prune")
def switch_pruning(workspace: Workspace) -> None:
    """Whatever an order names is kept, so switching on takes the irrelevant out of the orders."""
    scene, situation = workspace.scene, Situation(workspace.scene)
    settings = EliminationSettings.of(scene).replace(prune=not EliminationSettings.of(scene).prune)
    dropped = []
    if settings.prune:
        given = query_of(situation), situation.evidence, scene.interventions
        pruned = Problem.of(situation.network, *given).pruned
        dropped = [name for name in pruned if name in settings.order + settings.rival]
        settings = settings.replace(
            order=tuple(name for name in settings.order if name not in pruned),
            rival=tuple(name for name in settings.rival if name not in pruned),
        )
    workspace.commit(scene.with_settings(settings))
    if dropped:
        names = text.listing(scene.network[name].title for name in dropped)
        workspace.tell(f"Pruning took {names} out of the picked orders.")


@operation("elimination_step")
def step(workspace: Workspace, by: int) -> None:
    """Steps are relative, so that quick clicks on one button all count."""
    scene = workspace.scene
    question = EliminationQuery.of(workspace, Situation(scene))
    stage = clamped(stage_of(scene, question) + by, last_stage(question))
    workspace.amend(scene.with_settings(EliminationSettings.of(scene).replace(step=stage)))
