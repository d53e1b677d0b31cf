"""How things are shown on every page."""

from typing import Annotated

from msgspec import Meta

from board.view.numerals import Style

from .settings import Settings

PLACES = range(2, 7)


class NumberSettings(Settings, frozen=True):
    KEY = "numbers"
    PERSONAL = True

    percentages: bool = True
    places: Annotated[int, Meta(ge=PLACES[0], le=PLACES[-1])] = 3

    @property
    def style(self) -> Style:
        return Style(self.percentages, self.places)


class CanvasSettings(Settings, frozen=True):
    KEY = "canvas"

    tables: bool = False
    """Whether each node's table is drawn beside it."""
