"""The editor of one variable's soft evidence: a likelihood for each state."""

from board.view import Blocks, inputs, markup, numerals, op
from board.view.markup import escape
from board.workspace import Situation, set_op
from engine import Scene
from engine.model.evidence import likelihood
from engine.model.nodes import Node

from .settings import EvidenceSettings

_MOST_SLIDERS = 6


def editor(situation: Situation, node: Node) -> Blocks:
    scene, name = situation.scene, node.name
    question = f"One number a state, with colons between: {' : '.join(node.states)}"
    written = " : ".join(numerals.significant(weight, 12) for weight in _weights(scene, node))
    yield markup.row(markup.heading(f"Soft evidence on {node.title}"))
    yield markup.row(
        markup.button("Done", set_op(EvidenceSettings.of(scene), weighing=None)),
        markup.asking_button(
            "Type the likelihoods", op("likelihoods", node=name), typed=(question, written)
        ),
        markup.button("Retract", op("retract", node=name) if name in scene.evidence else None),
    )
    yield markup.aside("How likely is what you saw under each state? Only the ratios matter.")
    if len(node.states) <= _MOST_SLIDERS:
        for i, (state, share) in enumerate(zip(node.states, shares(scene, node), strict=True)):
            key = f"likelihood/{name}/{i}"
            slide = op("likelihood", node=name, state=state, share=inputs.typed(key))
            yield inputs.slider(key, state, share, slide)
    if situation.posteriors is not None and name in situation.evidence:
        yield _update(situation, node)


def shares(scene: Scene, node: Node) -> list[float]:
    """Where the sliders stand: the likelihoods, scaled down if any is past one."""
    weights = _weights(scene, node)
    top = max(1, *weights)
    return [weight / top for weight in weights]


def _weights(scene: Scene, node: Node) -> list[float]:
    finding = scene.evidence.get(node.name, (1,) * len(node.states))
    weights: list[float] = likelihood(node, finding).tolist()
    return weights


def _update(situation: Situation, node: Node) -> str:
    others = {name: found for name, found in situation.evidence.items() if name != node.name}
    before, after = (
        numerals.probabilities(
            situation.beliefs(situation.network, given).vector(node.name).tolist()
        )
        for given in (others, situation.evidence)
    )
    weights = map(numerals.significant, _weights(situation.scene, node))
    rows = [list(map(escape, row)) for row in zip(node.states, before, weights, after, strict=True)]
    return markup.table(["State", "Before", "× likelihood", "∝ After"], rows)
