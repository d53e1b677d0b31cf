"""Captions as a class reads them."""

from functools import partial

from board.pages.lessons.wording import worded
from board.shared.quantities import computed
from tests.board.support import Html


def written(words, scene):
    return worded(words, partial(computed, scene))


def read(words, scene):
    return Html([written(words, scene)]).text
