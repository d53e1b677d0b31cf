"""Marking a class of 500 from one zip, with every student's numbers their own."""

import io
import zipfile
from collections.abc import Iterator

from engine.homework import (
    Assignment,
    HandIn,
    Source,
    collected,
    dumps,
    generated_work,
    loads,
    marking_work,
    variant,
    varying_work,
)
from engine.homework.marks import Memo
from engine.practice import Kind
from engine.work import finish

from .harness import Measure, timed

_STUDENTS = 500
_KINDS: list[Kind] = [
    "posterior",
    "posterior",
    "evidence",
    "table",
    "utility",
    "action",
    "separation",
    "blanket",
    "graph",
    "adjustment",
]


def varied_assignment() -> Assignment:
    items = []
    for seed, kind in enumerate(_KINDS):
        item = finish(generated_work(kind, 2, seed)).replace(id=f"q{seed}")
        numbers = "numbers" in item.question().varies
        items.append(finish(varying_work(item, numbers=numbers, graph=True)))
    return Assignment(1, "benchmark", items=tuple(items))


def class_zip(assignment: Assignment) -> bytes:
    """Three in ten of the answers are the neighbour's, and so mostly wrong."""
    content, answers = io.BytesIO(), {}
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(_STUDENTS):
            student = f"s{number:03}"
            for place, item in enumerate(assignment.items):
                if not number or (number + place) % 10 >= 3:
                    answers[item.id] = variant(assignment, item, student).solution
            archive.writestr(f"{student}/a.json", HandIn.of(assignment, student, answers).dumps())
    return content.getvalue()


def _mark(text: str, content: bytes, mistakes: Memo | None) -> str:
    files = list(collected([Source.of("class.zip", content)]))
    return finish(marking_work(loads(text), files, mistakes)).csv()


def rows() -> Iterator[Measure]:
    assignment = varied_assignment()
    text, content = dumps(assignment), class_zip(assignment)
    size = f"{_STUDENTS} hand-ins of {len(_KINDS)} questions, graphs and numbers varied"
    works: dict[str, Memo | None] = {"Zip to CSV": None, "Zip to CSV, naming each mistake": {}}
    for work, mistakes in works.items():
        seconds, table = timed(_mark, text, content, mistakes)
        assert table.count("\n") == _STUDENTS + 1
        yield Measure(work, size, seconds, "s", 10)
