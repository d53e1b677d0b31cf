"""The registry of pages, in the order of the navigation bar."""

from board.tools import Page

from . import (
    build,
    elimination,
    evidence,
    hidden_causes,
    independence,
    lessons,
    sampling,
    structure,
)

_ORDER = evidence, build, independence, structure, elimination, sampling, hidden_causes, lessons

PAGES: dict[str, Page] = {module.PAGE.id: module.PAGE for module in _ORDER}
