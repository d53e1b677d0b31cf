"""A network's tables in LaTeX."""

import re
from collections.abc import Sequence
from itertools import product

from board.layout.sizes import text_width
from board.shared.equations import lines_of, spellings, written
from board.view.document import document
from board.view.numerals import significant
from board.view.text import latex
from engine import Network, TooLarge
from engine.work import Work, made, paced

MAX_ENTRIES = 200_000
_STATES_A_TABLE = 8

_PREAMBLE = (
    r"\usepackage[textwidth=480pt,vmargin=2cm]{geometry}\usepackage{array,booktabs,longtable}"
)
_LINE = 478
_SIZES = (("normalsize", 10, 6), ("footnotesize", 8, 3), ("scriptsize", 7.2, 2), ("tiny", 6, 1))
"""LaTeX's command, the size to reckon with, and the padding of a cell, in points."""
_READABLE_EMS = 4
_EFFORT = 16
"""Of writing a character. An entry takes about 25 of them, and the frame of a table 400."""


def latex_tables(network: Network, names: Sequence[str]) -> Work[str]:
    entries = sum(network[name].table.size for name in names)
    if entries > MAX_ENTRIES:
        raise TooLarge(
            f"These tables have {entries:,} entries; the limit for LaTeX is {MAX_ENTRIES:,}. "
            "Select fewer nodes on the Build page."
        )
    tables = (
        _table(network, name, slice(first, first + _STATES_A_TABLE))
        for name in names
        if not network[name].chosen
        for first in range(0, len(network[name].states) or 1, _STATES_A_TABLE)
    )
    effort = made(tables, lambda table: _EFFORT * len(table))
    texts = yield from paced(effort, _EFFORT * (25 * entries + 400 * len(names)))
    return document(_PREAMBLE, "\n\n".join(texts) or "No tables.")


def _table(network: Network, name: str, columns: slice) -> str:
    node = network[name]
    parents = [network[parent] for parent in network.discrete_parents(name)]
    if node.continuous:
        states: Sequence[str] = ("Mean", "sd")
        weighted = [spellings(network)[parent] for parent in network.continuous_parents(name)]
        figures = [list(written(line, weighted)) for line in lines_of(network, name)]
    else:
        states = (node.states or ("Utility",))[columns]
        rows = node.table.reshape(-1, len(node.states) or 1)[:, columns].tolist()
        figures = [[significant(value, 6) for value in row] for row in rows]
    words = [(parent.title, *parent.states) for parent in parents] + [(s,) for s in states]
    least = [0.0] * len(parents) + [max(map(_ems, cells)) for cells in zip(*figures, strict=True)]
    wanted = [max(low, *map(_ems, texts)) for low, texts in zip(least, words, strict=True)]
    if node.continuous:
        least[-2] = 0  # A long equation may wrap.
    # The variable's name stands over its states, which share the room that it needs.
    wanted[len(parents) :] = [
        max(w, _ems(node.title) / len(states)) for w in wanted[len(parents) :]
    ]
    for command, size, padding in _SIZES:
        room = (_LINE - 2 * padding * len(wanted)) / size
        cap = _widest(wanted, least, room)
        setting = rf"\{command}\setlength{{\tabcolsep}}{{{padding}pt}}"
        if cap >= _READABLE_EMS:
            break
    widths = [max(low, min(want, cap)) for low, want in zip(least, wanted, strict=True)]
    over = sum(widths[len(parents) :])

    def column(ems: float, setting: str) -> str:
        return rf">{{\{setting}\arraybackslash}}p{{{ems * size:.1f}pt}}"

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(_cell, cells, widths)) + r" \\"

    settings = ["raggedright"] * len(parents) + ["raggedleft"] * len(states)
    span = rf"\multicolumn{{{len(states)}}}{{{column(over, 'centering')}}}{_cell(node.title, over)}"
    labels = product(*(parent.states for parent in parents))
    return "\n".join(
        [
            rf"{{{setting}",
            rf"\begin{{longtable}}{{{''.join(map(column, widths, settings))}}}",
            r"\toprule",
            " & " * len(parents) + span + r" \\",
            line([*(parent.title for parent in parents), *states]),
            r"\midrule\endhead",
            *(line([*given, *row]) for given, row in zip(labels, figures, strict=True)),
            r"\bottomrule",
            r"\end{longtable}}",
        ]
    )


def _ems(text: str) -> float:
    """A generous width, as LaTeX's roman runs wider than the canvas's font."""
    return 0.2 + text_width(text, 100) / 85 + 0.3 * len(re.findall("[mwMW%&@]", text))


def _widest(wanted: Sequence[float], least: Sequence[float], room: float) -> float:
    """The width at which columns must wrap for all of them to fit."""
    cap = room
    while cap > 1 and sum(map(max, least, (min(want, cap) for want in wanted))) > room:
        cap *= 0.95
    return cap


def _cell(text: str, ems: float) -> str:
    """A word too long for its column may break anywhere."""
    words = (
        r"\allowbreak{}".join(map(latex, word)) if _ems(word) > ems else latex(word)
        for word in text.split(" ")
    )
    # The braces keep a name that starts with [ or * from being read as an option.
    return f"{{{' '.join(words)}}}"
