"""The first distinct questions of a series as one self-contained page to print, and their key."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from board.view import Drawing
from board.view.markup import escape
from engine import Scene
from engine.practice import distinct

from . import figure
from .exercise import WORDINGS, Exercise, own_network
from .settings import PracticeSettings

_STYLE = Path(__file__).with_suffix(".css")


def exercises(scene: Scene) -> list[Exercise]:
    """As many as the settings ask for, or all that differ if those are fewer."""
    settings, net = PracticeSettings.of(scene), own_network(scene)
    questions = distinct(settings.kind, settings.level, settings.seed, net)
    return [Exercise.staged(scene, net, each) for each in islice(questions, settings.sheet)]


def document(scene: Scene, exercises: Sequence[Exercise], key: bool = False) -> str:
    settings = PracticeSettings.of(scene)
    subject = "Bayesian networks" if settings.kind == "mixed" else WORDINGS[settings.kind].label
    title = escape(f"{subject}: {'key' if key else 'worksheet'}")
    source = (scene.title or "Own network") if settings.source == "network" else "Generated graphs"
    write = _solution if key else _question
    items = (write(number, exercise) for number, exercise in enumerate(exercises, 1))
    return "\n".join(
        [
            f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>',
            f"<style>\n{_STYLE.read_text('utf-8')}</style></head><body><header><div>",
            f"<h1>{title}</h1>{escape(source)}, level {settings.level}, seed {settings.seed}</div>",
            "</header>" if key else '<p class="blank">Name</p></header>',
            *items,
            "</body></html>\n",
        ]
    )


def _question(number: int, exercise: Exercise) -> str:
    posed = exercise.posed
    if posed.choices and posed.clickable is None:
        space = f"<p>{'&emsp;'.join(f'☐&nbsp;{label}' for label in posed.choices.values())}</p>"
    else:
        space = '<p class="blank">Answer</p>'
    data = posed.data.replace("<details>", "<details open>")
    return _item(number, f"<p>{posed.prompt}</p>{data}{space}", posed.drawings)


def _solution(number: int, exercise: Exercise) -> str:
    solved = exercise.solved()
    words = f'<p>{exercise.posed.prompt}</p><p class="answer">{solved.answer}</p>'
    return _item(number, f"{words}<p>{solved.reason}</p>", solved.drawings)


def _item(number: int, words: str, drawings: Sequence[Drawing]) -> str:
    figures = "".join(
        f"<figure>{figure.svg(drawing)}<figcaption>{escape(drawing.title)}</figcaption></figure>"
        for drawing in drawings
    )
    return (
        f'<section><h2>{number}</h2><div class="words">{words}</div>'
        f'<div class="figures">{figures}</div></section>'
    )
