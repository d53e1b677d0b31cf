"""Choosing the query and the order, and stepping."""

from engine import InvalidQuery
from engine.inference.elimination import Problem

from board.view import text
from board.workspace import Situation
from board.workspace import clamped
from board.workspace import operation
from board.workspace import Workspace
from .question import Question
from .question import Side
from .question import query_of
from .question import summable
from .stages import last_stage
from .stages import stage_of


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
        settings = scene.elimination.replace(also=tuple(new[1:]), order=(), rival=(), step=0)
        workspace.commit(scene.replace(target=new[0]).with_settings(settings))
        if scene.elimination.order or scene.elimination.rival:
            workspace.tell("The picked orders were for the old query, so they are cleared.")


@operation("eliminate_next")
def eliminate_next(workspace: Workspace, node: str, side: Side = "order") -> None:
    """Put a node next in an order, or take it out if it is there."""
    scene, situation = workspace.scene, Situation(workspace.scene)
    title = scene.network.node(node).title
    if node not in summable(situation):
        why = "is in the query" if node in query_of(situation) else "has no states to sum over"
        raise InvalidQuery(f"{title} {why}, so it is not eliminated.")
    old = Question.of(workspace, situation).side(side).picked
    new = tuple(name for name in old if name != node) + (node,) * (node not in old)
    workspace.commit(scene.with_settings(scene.elimination.replace(**{side: new})))


@operation("prune")
def switch_pruning(workspace: Workspace) -> None:
    """Whatever an order names is kept, so switching on takes the irrelevant out of the orders."""
    scene, situation = workspace.scene, Situation(workspace.scene)
    settings = scene.elimination.replace(prune=not scene.elimination.prune)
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
    question = Question.of(workspace, Situation(scene))
    stage = clamped(stage_of(scene, question) + by, last_stage(question))
    workspace.amend(scene.with_settings(scene.elimination.replace(step=stage)))
