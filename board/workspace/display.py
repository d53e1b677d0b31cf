"""How things are shown on every page."""

from typing import Annotated

from msgspec import Meta

from board.view.numerals import Style
from engine import Scene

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


class OpeningQuery(Settings, frozen=True):
    """An example's question for some pages, where its own target would give nothing to work out.

    It holds until something is observed, set or chosen as the target.
    """

    KEY = "opening"
    NODE_FIELDS = ("target", "instead_of")

    pages: tuple[str, ...] = ()
    target: str | None = None
    instead_of: str | None = None

    def target_in(self, scene: Scene) -> str | None:
        untouched = scene.target == self.instead_of and not (scene.evidence or scene.interventions)
        return self.target if untouched and scene.page in self.pages else None
