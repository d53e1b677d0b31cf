"""How large nodes are drawn. The canvas shrinks any text that turns out wider than estimated."""

import unicodedata

from engine import Network

Size = tuple[int, int]

MAX_ROWS = 8
"""A node with more states is drawn as a small histogram."""

_HEADER, _ROW, _PADDING, _WIDEST = 30, 27, 5, 300


def card_size(network: Network, name: str, places: int = 3) -> Size:
    """With room for probabilities of `places` digits. Layouts leave room for the usual three."""
    node = network.get(name)
    if node is None or node.payoff:
        return oval_size(network, name)
    rows = len(node.states) if len(node.states) <= MAX_ROWS else 3
    label = max(text_width(state, 15) for state in node.states)
    value = 96 if node.chosen else 78 + 8 * max(0, places - 3)
    width = max(132, text_width(node.title, 17) + 44, label + value)
    return min(width, _WIDEST), _HEADER + rows * _ROW + _PADDING


def oval_size(network: Network, name: str) -> Size:
    node = network.get(name)
    width = text_width(node.title if node else name, 20)
    if node and node.payoff:
        return min(max(140, width + 70), _WIDEST), 88
    return min(max(58, width + 36), _WIDEST), 54


def text_width(text: str, font_size: int) -> int:
    """An estimate, in pixels."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.61 if letter.isupper() else 0.51

    return round(font_size * sum(map(ems, text)))
