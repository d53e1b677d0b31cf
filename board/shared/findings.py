"""Making and retracting findings, as every page with cards does."""

from board.workspace import Situation, Workspace, operation
from engine import ImpossibleEvidence, Scene
from engine.inference.decisions import UnusableEvidence
from engine.model.evidence import Findings


@operation("observe")
def observe(workspace: Workspace, node: str, state: str) -> None:
    """Observe a state, or retract it if it is the one pressed."""
    scene = workspace.scene
    pressed = scene.evidence.get(node, scene.interventions.get(node)) == state
    scene = without(scene, node)
    if pressed:
        workspace.commit(scene)
    elif scene.network.node(node).chosen:
        scene.network[node].index(state)
        commit_if_possible(
            workspace, scene.replace(interventions={**scene.interventions, node: state})
        )
    else:
        Findings.of(scene.network, {node: state})
        commit_if_possible(workspace, scene.replace(evidence={**scene.evidence, node: state}))


@operation("retract")
def retract(workspace: Workspace, node: str | None = None) -> None:
    """Forget what is known about one node, or about all."""
    scene = workspace.scene
    if node is not None:
        workspace.commit(without(scene, node))
        return
    with workspace.editing([*scene.evidence, *scene.interventions]):
        workspace.commit(scene.replace(evidence={}, interventions={}))


def without(scene: Scene, node: str) -> Scene:
    return scene.replace(
        evidence={name: found for name, found in scene.evidence.items() if name != node},
        interventions={name: state for name, state in scene.interventions.items() if name != node},
    )


def commit_if_possible(workspace: Workspace, scene: Scene) -> None:
    """Refuse a change that makes a finding impossible, so that the last good view stays.

    If that takes long to find out, the change is made, and the view sets the finding aside.
    """
    with workspace.jobs.slice():
        new, old = Situation(scene, workspace.jobs), workspace.situation
        problem = new.problem
        if isinstance(problem, ImpossibleEvidence | UnusableEvidence) and (
            set(new.set_aside) - set(old.set_aside)
        ):
            raise problem
    workspace.commit(scene)
