"""The line by which every page says how the decisions are fixed, or why they cannot be."""

from board.view import markup, op, text
from board.workspace import Situation
from engine.inference.decisions import Policy
from engine.model.evidence import describe


def how_fixed(situation: Situation) -> str:
    if situation.flaw:
        return _flaw(situation)
    return _fixed(situation.policy) if situation.policy else ""


def _flaw(situation: Situation) -> str:
    offers = [markup.button("Go to Build", op("go", page="build"))]
    words = f"{situation.flaw} Until then, actions are picked at random."
    return markup.problem(words, *offers * (situation.scene.page != "build"))


def _fixed(policy: Policy) -> str:
    network, problem = policy.problem.net, policy.problem
    taken = [
        markup.name(describe(network[name], action), "intervened")
        for name, action in problem.forced.items()
        if network[name].chosen
    ]
    followed = text.listing((markup.name(network[name].title) for name in problem.open), 3)
    ways = [f"{text.listing(taken, 3)} as taken"] if taken else []
    ways += [f"{followed} at the best policy"] if followed else []
    return markup.note(
        f"Decisions are fixed: {'; '.join(ways)}." if ways else "Utilities change no probability."
    )
