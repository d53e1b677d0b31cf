"""The Workspace: the Scene that a visitor is looking at, and how it got there."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from engine import EngineError
from engine import ImpossibleEvidence
from engine import Scene
from engine.errors import CycleError
from engine.model.scene import Page

from board.view import Tone
from board.layout import placed
from .history import History
from .history import Version
from .side_effects import SideEffect
from .side_effects import sentences
from .side_effects import side_effects


@dataclass(frozen=True)
class Notice:
    """A message over the canvas, shown until the next gesture."""

    text: str
    tone: Tone = "target"
    nodes: Sequence[str] = ()
    edges: Sequence[tuple[str, str]] = ()
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class Edit:
    """The nodes that the edit under way names, and what else it has changed."""

    named: set[str]
    effects: list[SideEffect] = field(default_factory=list)


class Workspace:
    def __init__(self, scene: Scene, document: str | None = None, edited: bool = False) -> None:
        self.history = History(Version(placed(scene), document or uuid.uuid4().hex, edited))
        self.notice: Notice | None = None
        self.wanted_page: Page | None = None
        """Set it to go to another page."""
        self.before: Scene | None = None
        """The scene before the last change to what is known, if the network is the same."""
        self.framing = 0
        """Raise it to have the canvas fit the network again."""
        self.focus: str | None = None
        """The node whose neighbourhood alone is drawn."""
        self.renamed = "", ""
        """The last renaming, for gestures that were made before the browser heard of it."""
        self.download: tuple[str, str, str] | None = None
        """An id, a filename and a text for the browser to save, held until the next gesture."""
        self.scratch: dict[str, Any] = {}
        """Pages' results and passing state, by page. It is neither saved nor undone."""
        self._edit: Edit | None = None

    @property
    def scene(self) -> Scene:
        return self.history.now.scene

    def commit(self, scene: Scene, renamed: Mapping[str, str] | None = None) -> None:
        """Make a change that can be undone. `renamed` is needed if nodes also came or went."""
        if scene != self.scene:
            with self._accounting(renamed):
                self.history.push(Version(scene, self.history.now.document, edited=True))

    def amend(self, scene: Scene) -> None:
        """Make a change that is not worth a step of undo, such as a selection."""
        with self._accounting():
            self.history.amend(scene)

    @contextmanager
    def editing(self, named: Iterable[str] = ()) -> Iterator[Edit]:
        """One edit of the `named` nodes. Whatever else it changes is added to its notice."""
        outer, earlier = self._edit, self.notice
        self._edit = edit = Edit({*named, *(outer.named if outer else ())})
        try:
            yield edit
        finally:
            self._edit = outer
            told = self.notice if self.notice is not earlier else None
            if outer:
                outer.effects += edit.effects
            elif words := sentences(edit.effects, told.text if told else ""):
                self.notice = replace(told, text=f"{told.text}\n{words}") if told else Notice(words)

    def open(self, scene: Scene, notes: Sequence[str] = (), page: Page | None = None) -> None:
        """Start on another scene. The browser keeps the old one under Recent, and Undo returns.

        An open lesson comes along, so that its steps can draw on several networks.
        """
        self.wanted_page = scene.page if scene.lesson else page
        if scene.lesson is None:
            teaching = self.scene.teaching
            teaching = teaching.replace(tool=scene.teaching.tool or teaching.tool)
            scene = scene.replace(lesson=self.scene.lesson, teaching=teaching)
        self.branch(placed(scene))
        self.before = None
        self.notice = Notice("\n".join(notes)) if notes else None

    def branch(self, scene: Scene, keep_unedited: bool = True) -> None:
        """Go on in a new autosave, and leave the old one under Recent."""
        now = self.history.now
        document = uuid.uuid4().hex if now.edited or keep_unedited else now.document
        with self._changing():
            self.history.push(Version(scene, document, edited=False))
        self.focus = None
        self.framing += 1

    def undo(self) -> None:
        with self._changing():
            self.history.undo()

    def redo(self) -> None:
        with self._changing():
            self.history.redo()

    def tell(self, text: str, tone: Tone = "target") -> None:
        self.notice = Notice(text, tone)

    def offer(self, filename: str, text: str) -> None:
        self.download = uuid.uuid4().hex, filename, text

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an EngineError into a notice that points at its cause."""
        try:
            yield
        except CycleError as error:
            edges = list(zip(error.cycle, error.cycle[1:], strict=False))
            self.notice = Notice(str(error), "error", error.cycle, edges)
        except ImpossibleEvidence as error:
            self.notice = Notice(str(error), "error", error.findings)
        except EngineError as error:
            self.notice = Notice(str(error), "error")

    @contextmanager
    def _accounting(self, renamed: Mapping[str, str] | None = None) -> Iterator[None]:
        old = self.scene
        with self.editing() as edit, self._changing():
            yield
            edit.effects += side_effects(old, self.scene, edit.named, renamed)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        old = self.scene
        yield
        new = self.scene
        if new.network is not old.network:
            old.network.release(new.network)
            self.before = None
        elif (new.evidence, new.interventions) != (old.evidence, old.interventions):
            self.before = old
