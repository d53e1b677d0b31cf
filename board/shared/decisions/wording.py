"""Table entries as text."""

from board.view.notation import PLAIN
from engine import Network
from engine.inference.sensitivity import Entry
from engine.model.nodes import Node

STAR = "★"
"""Marks the best action."""
_UNTELLING = ("yes", "no", "true", "false", "low", "normal", "high", "present", "absent")


def condition(node: Node, state: str) -> str:
    """The state alone, unless it says nothing without its variable."""
    telling = (state.lower() not in _UNTELLING and not state[:1].isdigit()) or " " in state
    return state if telling else f"{node.title} = {state}"


def entry_name(net: Network, entry: Entry, short: bool = False) -> str:
    """`P(Rain = yes | cloudy)` or `Comfort(rain, take)`. If `short`, it leaves out the node."""
    node, states = net[entry.node], entry.states(net)
    given = [condition(net[parent], states[parent]) for parent in node.parents]
    if node.payoff:
        listed = ", ".join(given)
        return (listed or node.title) if short else f"{node.title}({listed})"
    if short:
        return states[node.name] + PLAIN.condition(given)
    return PLAIN.probability([f"{node.title} = {states[node.name]}"], given)
