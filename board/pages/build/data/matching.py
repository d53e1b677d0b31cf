"""The Data tool's questions: which variable a column holds, and which state a value means."""

from collections.abc import Iterator
from itertools import islice

from board.view import Blocks, Scrolling, markup, op, text
from engine import EngineError, Network
from engine.data.values import NEW, Meaning
from engine.learning import NoHeader, UnknownValue
from engine.names import clipped

from ..choices import choice, choice_list
from .upload import Data

_MOST_ROWS = 500


def problem(net: Network, data: Data, error: EngineError) -> Blocks:
    """Why the cases cannot be counted yet, and the choices that would settle it."""
    message, offers, rows = str(error), [], []
    if isinstance(error, NoHeader):
        offers = [markup.button("Read the columns as below", op("confirm_columns"))]
        rows = _columns(net, data, error)
    elif isinstance(error, UnknownValue):
        try:
            asked = data.questions(net)
        except EngineError as too_many:
            message += f" {too_many}"
        else:
            rows = [_value(net, n, *each) for n, own in asked.items() for each in own.items()]
            offers = _value_offers([m for own in asked.values() for m in own.values()])
    words = f"{markup.name(data.name)}: {markup.escape(message)}"
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS:] = [markup.aside(f"{len(rows) - _MOST_ROWS:,} more are not shown.")]
    yield markup.callout(words + markup.row(*offers, *ways_back(data)), "error")
    if rows:
        yield Scrolling(choice_list(rows))


def ways_back(data: Data) -> Iterator[str]:
    """Buttons that lead back to the questions that were answered, and to the upload."""
    for what, answer in {"columns": data.header, "values": data.values}.items():
        if answer:
            yield markup.button(f"Match the {what} again", op("match_again", what=what))
    yield markup.button("Close the data", op("close_data"))


def _columns(net: Network, data: Data, error: NoHeader) -> list[str]:
    variables = [name for name, node in net.items() if node.discrete]
    rows = []
    for at, name in enumerate(data.column_names(error)):
        pick = op("name_column", column=at)
        examples = markup.escape(", ".join(map(clipped, error.examples[at])))
        rows.append(
            markup.row(
                markup.aside(f"Column {at + 1} ({examples or 'empty'}) is"),
                choice(pick, "name", variables, [name] if name else []),
                markup.button("Left out", pick | {"name": ""}, pressed=not name),
            )
        )
    return rows


def _value(net: Network, name: str, value: str, meaning: Meaning) -> str:
    pick, states = op("map_value", node=name, value=value), net[name].states
    new = markup.button("New state", pick | {"state": NEW}, pressed=meaning is NEW)
    return markup.row(
        markup.aside(f"{markup.name(net[name].title)} “{markup.escape(clipped(value))}” is"),
        choice(pick, "state", states, [meaning] if isinstance(meaning, str) else []),
        "" if value in states else new,
        markup.button("Missing", pick | {"state": None}, pressed=meaning is None),
    )


def _value_offers(meanings: list[Meaning]) -> list[str]:
    tip = "Add the new states, and rename each state after the value that stands for it"
    take = markup.button("Take states from the data", op("states_from_data"), tip=tip)
    read = markup.button("Read the values as below", op("confirm_values"))
    return [take] if all(meaning is NEW for meaning in meanings) else [read, take]


def readings(net: Network, data: Data) -> list[str]:
    """A sentence for each variable whose values are read as other states."""
    sentences = (
        f"For {net[name].title}, {text.listing(pairs)}."
        for name, meanings in data.values.items()
        if name in net
        and (pairs := [f"{v} is {m}" for v, m in meanings.items() if v != m in net[name].states])
    )
    return list(islice(sentences, 8))


def changes(old: Network, new: Network) -> str:
    """What taking states from the data did to a network."""
    changed = [name for name in new if new[name].states != old[name].states]
    each = (f"{new[name].title} now has {text.listing(new[name].states)}" for name in changed[:4])
    more = f"; {len(changed) - 4:,} more changed too" if changed[4:] else ""
    parents = filter(new.graph.children_of.__getitem__, changed)
    grown = any(len(new[name].states) > len(old[name].states) for name in parents)
    added = " Tables below a new state treat it like the last old one." if grown else ""
    return f"{'; '.join(each)}{more}.{added}"
