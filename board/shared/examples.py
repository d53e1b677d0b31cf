"""The example networks that ship in examples/networks."""

from functools import cache
from typing import TypeVar

from engine import InvalidQuery
from engine import Scene
from engine.formats import native
from engine.names import suggestion

from hosts.streamlit.navigation import ROOT

T = TypeVar("T")

DEFAULT = "burglary"
_FOLDER = ROOT / "examples" / "networks"


@cache
def catalogue() -> dict[str, Scene]:
    """Every example by name, the default first."""
    paths = sorted(_FOLDER.glob("*.json"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {path.stem: native.loads(path.read_text("utf-8")) for path in paths}


def example(name: str) -> Scene:
    return named(catalogue(), name, "example")


def named(known: dict[str, T], name: str, what: str) -> T:
    """What an address asks for, or InvalidQuery with what there is."""
    if name.lower() not in known:
        offer = suggestion(name, known) or f" The {what}s are {', '.join(known)}."
        raise InvalidQuery(f"There is no {what} called {name}.{offer}")
    return known[name.lower()]
