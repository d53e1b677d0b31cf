"""An independence statement in the user's names, and on the canvas."""

from board.view import NodeMark, Tone, markup, numerals
from engine import Network
from engine.independence import Difference, Statement

_MAX_NAMES = 12


def _sets(statement: Statement) -> list[tuple[tuple[str, ...], Tone, str]]:
    return [(statement.x, "x", "X"), (statement.y, "y", "Y"), (statement.given, "observed", "Z")]


def formula(network: Network, statement: Statement) -> str:
    """`(A ⊥ B | C)` as HTML, each set in the colour that `marks` gives it."""

    def listed(names: tuple[str, ...], tone: Tone) -> str:
        shown = [markup.name(network[name].title, tone) for name in names[:_MAX_NAMES]]
        more = len(names) - len(shown)
        return ", ".join(shown) + (f" and {numerals.count(more)} more" if more else "")

    x, y, given = (listed(names, tone) for names, tone, _ in _sets(statement))
    return f"({x}&nbsp;⊥ {y}&nbsp;| {given})" if given else f"({x}&nbsp;⊥ {y})"


def marks(statement: Statement | None) -> dict[str, NodeMark]:
    sets = _sets(statement) if statement else []
    return {name: NodeMark(tone, badge) for names, tone, badge in sets for name in names}


def collider(network: Network, nodes: tuple[str, ...]) -> str:
    return "{}&nbsp;→ {}&nbsp;← {}".format(*(markup.name(network[node].title) for node in nodes))


def difference_words(network: Network, why: Difference, first: str, second: str) -> str:
    """Why two graphs differ, as HTML. `first` and `second` are what to call them."""
    has, lacks = (first, second) if why.in_first else (second, first)
    names = [markup.name(network[node].title) for node in why.nodes]
    if why.statement is None:
        return f"Only {has} has the node {names[0]}."
    claim = formula(network, why.statement)
    if why.kind == "link":
        return f"Only {has} links {names[0]} and {names[1]}, so only {lacks} asserts {claim}."
    meeting = collider(network, why.nodes)
    return f"Only {has} has the unshielded collider {meeting}, so only it asserts {claim}."
