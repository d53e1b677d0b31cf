"""A choice among users' names, as buttons."""

from collections.abc import Sequence

from board.view import Op, markup

_MOST_BUTTONS = 6


def choice(op: Op, argument: str, names: Sequence[str], chosen: Sequence[str]) -> str:
    """Buttons that send `op` with a name as `argument`. Past a few, the name is typed."""
    shown = names if len(names) <= _MOST_BUTTONS else chosen[:_MOST_BUTTONS]
    buttons = [markup.button(name, op | {argument: name}, pressed=name in chosen) for name in shown]
    if len(shown) < len(names):
        buttons.append(markup.asking_button("Another…", op, **{argument: ("Its name", "")}))
    return "".join(buttons)
