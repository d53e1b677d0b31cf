"""The example networks that ship in examples/networks."""

from functools import cache
from pathlib import Path
from typing import TypeVar

from board.workspace.settings import checked
from engine import InvalidQuery, Scene
from engine.formats import native
from engine.names import suggestion

T = TypeVar("T")

DEFAULT = "burglary"
FOLDER = Path(__file__).parents[2] / "examples"


@cache
def catalogue() -> dict[str, Scene]:
    """Every example by name, the default first."""
    paths = sorted(
        FOLDER.glob("networks/*.json"), key=lambda path: (path.stem != DEFAULT, path.stem)
    )
    return {path.stem: checked(native.loads(path.read_text("utf-8"))) for path in paths}


def example(name: str) -> Scene:
    return named(catalogue(), name, "example")


def named(known: dict[str, T], name: str, what: str) -> T:
    """What an address asks for, or InvalidQuery with what there is."""
    if name.lower() not in known:
        offer = suggestion(name, known) or f" The {what}s are {', '.join(known)}."
        raise InvalidQuery(f"There is no {what} called {name}.{offer}")
    return known[name.lower()]
