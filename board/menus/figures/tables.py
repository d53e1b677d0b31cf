"""A network's tables in LaTeX."""

from collections.abc import Sequence
from itertools import product

from board.view.document import document
from board.view.text import latex
from engine import Network, TooLarge

MAX_ENTRIES = 200_000
_STATES_A_TABLE = 8


def latex_tables(network: Network, names: Sequence[str]) -> str:
    entries = sum(network[name].table.size for name in names)
    if entries > MAX_ENTRIES:
        raise TooLarge(
            f"These tables have {entries:,} entries; the limit for LaTeX is {MAX_ENTRIES:,}. "
            "Select fewer nodes on the Build page."
        )
    tables = [
        _table(network, name, slice(first, first + _STATES_A_TABLE))
        for name in names
        if network[name].tabular
        for first in range(0, len(network[name].states) or 1, _STATES_A_TABLE)
    ]
    return document(r"\usepackage{booktabs,longtable}", "\n\n".join(tables) or "No tables.")


def _table(network: Network, name: str, columns: slice) -> str:
    node = network[name]
    parents = [network[parent] for parent in node.parents]
    states = (node.states or ("Utility",))[columns]
    rows = node.table.reshape(-1, len(node.states) or 1)[:, columns].tolist()

    def line(cells: Sequence[str]) -> str:
        # The braces keep a name that starts with [ or * from being read as an option.
        return " & ".join(f"{{{latex(cell)}}}" for cell in cells) + r" \\"

    span = rf"\multicolumn{{{len(states)}}}{{c}}{{{latex(node.title)}}}"
    labels = product(*(parent.states for parent in parents))
    return "\n".join(
        [
            rf"\begin{{longtable}}{{{'l' * len(parents)}{'r' * len(states)}}}",
            r"\toprule",
            " & " * len(parents) + span + r" \\",
            line([*(parent.title for parent in parents), *states]),
            r"\midrule\endhead",
            *(
                line([*given, *(f"{value:.6g}" for value in row)])
                for given, row in zip(labels, rows, strict=True)
            ),
            r"\bottomrule",
            r"\end{longtable}",
        ]
    )
