"""What the site shows before Python has started: the board's own answers, worked out at the build.

The build runs this as a program, since in an installed copy `board` is not on its path.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlencode

from board import Session, layout
from board.pages import PAGES
from board.pages.homework import shelf as assignments
from board.pages.lessons import shelf
from board.shared import examples
from board.view.charts import COLOURS
from board.workspace import links
from board.workspace.handout import handout
from board.workspace.settings import checked
from engine import EngineError, homework, read
from engine.limits import BROWSER_FILE_BYTES


def picture(page: str, address: dict[str, str], file: Path | None) -> dict[str, Any]:
    """A new visitor's first payload, less what is only there to be stored."""
    session = Session(file)
    session.visit(page)
    session.receive({"client": "", "greeting": {"address": address}})
    payload: dict[str, Any] = json.loads(session.answer())
    session.leave()
    drawn = [pane[part] for pane in payload["panes"] for part in ("graph", "positions")]
    texts = {digest: payload["texts"][digest] for digest in drawn}
    return payload | {"texts": texts, "saves": [], "trail": None, "framing": "", "notice": None}


def _addresses(page: str) -> Iterator[dict[str, str]]:
    yield {}
    yield from ({"example": name} for name in examples.catalogue())
    if page == next(iter(PAGES)):
        yield from ({"assignment": name} for name in assignments.catalogue())
        for name, lesson in shelf.catalogue().items():
            yield {"lesson": name}
            yield from ({"lesson": name, "step": str(n + 1)} for n in range(1, len(lesson.steps)))


def published(file: Path) -> tuple[str, Sequence[str]]:
    """The file as a link would hold it, and what its reader has to say."""
    try:
        scene, notes = read(file)
        scene = checked(layout.for_file(scene, file.name))
        if (sitting := handout(scene)) and sitting.assignment:
            text = homework.dumps(sitting.assignment)
        else:
            text = links.shared(scene)
    except EngineError as error:
        sys.exit(f"{file.name} was not opened. {error}")
    if len(text.encode()) > BROWSER_FILE_BYTES:
        sys.exit(f"{file.name} is past the site's limit of {BROWSER_FILE_BYTES // 2**20} MB.")
    return text, notes


def main(file: Path | None) -> None:
    opening, notes = published(file) if file else ("", ())
    with TemporaryDirectory() as folder:
        copy = Path(folder, "opening.json")
        copy.write_text(opening, "utf-8")
        pictures = {
            page: {urlencode(at): picture(page, at, file and copy) for at in _addresses(page)}
            for page in PAGES
        }
    answer = {"colours": COLOURS, "pictures": pictures, "opening": opening, "notes": notes}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
