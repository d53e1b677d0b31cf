"""The View menu: how probabilities are written, and whether tables stand beside their nodes."""

from board.view import Blocks, markup, numerals
from board.workspace import Workspace, choices, set_op
from board.workspace.display import PLACES, CanvasSettings, NumberSettings

_SAMPLE = 1 / 3


def menu(workspace: Workspace) -> Blocks:
    numbers, canvas = NumberSettings.of(workspace.scene), CanvasSettings.of(workspace.scene)
    forms = {True: "Percentages", False: "Decimals"}
    samples = {}
    for places in PLACES:
        with numerals.styled(numbers.replace(places=places).style):
            samples[places] = numerals.probability(_SAMPLE)
    yield markup.heading("Probabilities")
    yield markup.row(*choices(numbers, "percentages", forms, numbers.percentages))
    yield markup.row(*choices(numbers, "places", samples, numbers.places))
    yield markup.aside("With a mouse, point at a bar for its full value.")
    yield markup.heading("Canvas")
    toggle = set_op(canvas, tables=not canvas.tables)
    yield markup.row(markup.button("Tables beside the nodes", toggle, pressed=canvas.tables))
