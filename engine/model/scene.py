"""The Scene. Undo, autosave, links, lesson steps and the native file all hold Scenes."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import msgspec

from .network import Network
from board.workspace import Settings
from board.pages.build.settings import BuildSettings
from board.shared.decisions.settings import DecisionSettings
from board.pages.elimination.settings import EliminationSettings
from board.pages.evidence.settings import EvidenceSettings
from board.pages.hidden_causes.settings import HiddenCausesSettings
from board.shared.separation.settings import IndependenceSettings
from board.workspace import LessonSettings
from board.pages.lessons.practice.settings import PracticeSettings
from board.pages.sampling.settings import SamplingSettings
from board.pages.structure.settings import StructureSettings

Page = Literal[
    "evidence",
    "build",
    "independence",
    "structure",
    "elimination",
    "sampling",
    "hidden_causes",
    "lessons",
]
Point = tuple[float, float]
StoredFinding = str | tuple[float, ...]


class Scene(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A network, where it is drawn, what is known, and what each page is showing."""

    network: Network
    title: str = ""
    description: str = ""
    positions: Mapping[str, Point] = {}
    """The centre of each node, with y growing downwards. A file may give none."""
    evidence: Mapping[str, StoredFinding] = {}
    """The findings, in the order they were made."""
    interventions: Mapping[str, str] = {}
    target: str | None = None
    """The variable that the pages follow."""
    page: Page = "evidence"
    lesson: "Lesson | None" = None
    """The lesson that is being played or recorded."""
    teaching: LessonSettings = LessonSettings()
    build: BuildSettings = BuildSettings()
    observing: EvidenceSettings = EvidenceSettings()
    deciding: DecisionSettings = DecisionSettings()
    independence: IndependenceSettings = IndependenceSettings()
    structure: StructureSettings = StructureSettings()
    elimination: EliminationSettings = EliminationSettings()
    sampling: SamplingSettings = SamplingSettings()
    hidden_causes: HiddenCausesSettings = HiddenCausesSettings()
    practice: PracticeSettings = PracticeSettings()

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def without_lesson(self) -> Self:
        return self.replace(lesson=None, teaching=LessonSettings())

    def with_settings(self, *settings: Settings) -> Self:
        """The scene with each of `settings` in place of the one of its type."""
        field_of = {type(value): field for field, value in self.settings().items()}
        return self.replace(**{field_of[type(new)]: new for new in settings})

    def with_network(self, network: Network, renamed: Mapping[str, str] | None = None) -> Self:
        """The scene on an edited network: names follow, and what no longer fits drops out."""

        def rename(name: str) -> str | None:
            new = (renamed or {}).get(name, name)
            return new if new in network else None

        def fitting(findings: Mapping[str, StoredFinding]) -> dict[str, StoredFinding]:
            moved = ((rename(name), finding) for name, finding in findings.items())
            return {name: found for name, found in moved if name and _fits(network, name, found)}

        return self.replace(
            network=network,
            positions={new: at for name, at in self.positions.items() if (new := rename(name))},
            evidence=fitting(self.evidence),
            interventions=fitting(self.interventions),
            target=self.target and rename(self.target),
            **{field: old.following(rename, network) for field, old in self.settings().items()},
        )

    def settings(self) -> dict[str, Settings]:
        """Each page's settings, by field name."""
        values = msgspec.structs.asdict(self).items()
        return {field: value for field, value in values if isinstance(value, Settings)}


class Step(msgspec.Struct, frozen=True):
    """A scene and what to say of it. The texts may hold numbers to compute, in braces."""

    scene: Scene
    caption: str = ""
    answer: str = ""
    """If there is one, the caption is a question, and results are hidden until it is revealed."""


class Lesson(msgspec.Struct, frozen=True, dict=True):
    """`vars(lesson)` is a place to remember what is derived from it."""

    title: str = ""
    description: str = ""
    steps: tuple[Step, ...] = ()


def _fits(network: Network, name: str, finding: StoredFinding) -> bool:
    node = network[name]
    if node.hidden:
        return False
    return finding in node.states if isinstance(finding, str) else len(finding) == len(node.states)
