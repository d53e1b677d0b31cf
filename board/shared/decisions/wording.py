"""Utilities and table entries as text."""

import math

from engine import Network
from engine.inference.sensitivity import Entry
from engine.model.nodes import Node

STAR = "★"
"""Marks the best action."""
_UNTELLING = ("yes", "no", "true", "false", "low", "normal", "high", "present", "absent")


def amount(value: float) -> str:
    """A utility in about four digits, short enough for a card."""
    size = abs(value)
    if size == 0 or not 1e-4 <= size < 1e12:
        written = f"{size:.3g}"
    elif size < 999_999.5:
        decimals = max(0, 3 - math.floor(math.log10(size)))
        written = f"{size:,.{decimals}f}"
        written = written.rstrip("0").rstrip(".") if decimals else written
    else:
        written = f"{size / 1e6:.4g}M" if size < 1e9 else f"{size / 1e9:.4g}bn"
    return f"−{written}" if value < 0 else written


def signed(value: float) -> str:
    return f"+{amount(value)}" if value > 0 else amount(value)


def condition(node: Node, state: str) -> str:
    """The state alone, unless it says nothing without its variable."""
    telling = (state.lower() not in _UNTELLING and not state[:1].isdigit()) or " " in state
    return state if telling else f"{node.title} = {state}"


def entry_name(net: Network, entry: Entry, short: bool = False) -> str:
    """`P(Rain = yes | cloudy)` or `Comfort(rain, take)`. If `short`, it leaves out the node."""
    node, states = net[entry.node], entry.states(net)
    given = ", ".join(condition(net[parent], states[parent]) for parent in node.parents)
    if node.kind == "utility":
        return (given or node.title) if short else f"{node.title}({given})"
    outcome = states[node.name] + (f" | {given}" if given else "")
    return outcome if short else f"P({node.title} = {outcome})"
