"""Serves web/ as one script and one style sheet, which are joined at the first request.

Its ninety files would each be a request, and together double the server's cost of a new visitor.
The modules must not import each other in a circle, and each declaration exports one name.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from .navigation import ROOT

_WEB = ROOT / "web"
_IMPORT = re.compile(r'^import (?:\* as )?([^;]+) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:class|const|(?:async )?function) (\w+))", re.MULTILINE)
_SHEETS = re.compile(r'SHEETS =\s*"([\w ]+)"')


def linked(entry: Path) -> str:
    """The module `entry`, after all that it imports, each in a scope of its own."""
    variables: dict[Path, str] = {}
    earlier: list[str] = []

    def with_imports_bound(path: Path) -> str:
        def binding(found: re.Match[str]) -> str:
            return f"const {found[1]} = {variable((path.parent / found[2]).resolve())};"

        return _IMPORT.sub(binding, path.read_text("utf-8"))

    def variable(path: Path) -> str:
        if path not in variables:
            text = with_imports_bound(path)
            body, names = _EXPORT.sub("", text), ", ".join(_EXPORT.findall(text))
            variables[path] = name = f"module{len(variables)}"
            earlier.append(f"const {name} = (() => {{\n{body}return {{ {names} }};\n}})();\n")
        return variables[path]

    last = with_imports_bound(entry)
    return "".join([*earlier, last])


@cache
def _files() -> dict[str, tuple[str, str]]:
    """The text and the media type of each."""
    script = linked(_WEB / "mount.js")
    (names,) = _SHEETS.findall(script)
    styles = "".join((_WEB / f"styles/{name}.css").read_text("utf-8") for name in names.split())
    return {"mount.js": (script, "text/javascript"), "styles.css": (styles, "text/css")}


@cache
def folder() -> str:
    """Their address, relative to the app's. The digest in it defeats stale caches."""
    return f"component/bayesboard-{hashlib.sha256(repr(_files()).encode()).hexdigest()[:12]}"


class LinkedFiles:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        place, _, name = scope.get("path", "").rpartition("/")
        if scope["type"] == "http" and name in _files() and place.endswith(folder()):
            text, kind = _files()[name]
            response = Response(text, 200, {"Cache-Control": "max-age=31536000, immutable"}, kind)
            await GZipMiddleware(response, compresslevel=1)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
