"""The free-text properties that BIF and XMLBIF attach to a variable or to the network."""

import re
from collections.abc import Callable, Iterator

from ...model.nodes import Node
from ...model.scene import Scene
from .parsed import ParsedNetwork, ParsedNode
from .values import point

_PROPERTY = re.compile(r"\s*(\w+)\s*=?\s*(.*)", re.DOTALL)


def key_and_value(text: str, convert: Callable[[str], str] = str.strip) -> tuple[str, str]:
    found = _PROPERTY.match(text)
    return (found[1].lower(), convert(found[2])) if found else ("", "")


def apply_property(owner: ParsedNetwork | ParsedNode, key: str, value: str) -> None:
    """Keep what a property such as `position = (10, 20)` says. Others are the tool's own."""
    if key == "description":
        owner.description = value
    elif isinstance(owner, ParsedNetwork):
        if key == "title":
            owner.title = value
    elif key == "position":
        owner.position = point(re.findall(r"[^\s(),]+", value[:100]))
    elif key == "label":
        owner.label = value
    elif key == "hidden":
        owner.hidden = value == "true"


def properties_of(scene: Scene, node: Node | None) -> Iterator[tuple[str, str, bool]]:
    """The key, value and whether it is free text, for each property of a node or the network."""
    texts = {"label": node.label} if node else {"title": scene.title}
    texts["description"] = (node or scene).description
    yield from ((key, text, True) for key, text in texts.items() if text)
    if node and node.name in scene.positions:
        x, y = scene.positions[node.name]
        yield "position", f"({round(x)}, {round(y)})", False
    if node and node.hidden:
        yield "hidden", "true", False
