"""The Trails tool: the verdict, and the trails behind it."""

from board.shared.separation.question import SeparationQuery
from board.shared.separation.trail_marks import trails_drawing
from board.shared.separation.trail_words import trail_entry, verdict_words
from board.view import Unfinished, View, markup, text
from board.workspace import Workspace
from engine.independence import Explanation
from engine.independence.explanation import LISTED_TRAILS, explain_work

from . import find
from .sets import chooser


def view(workspace: Workspace) -> View:
    question = SeparationQuery.of(workspace.situation)
    if not question.complete:
        return find.separated(question)
    most = LISTED_TRAILS * question.pages
    try:
        why = question.worked_out(
            ("trails", most), "Following the trails", lambda: explain_work(question.query, most)
        )
    except Unfinished:
        return View(question.drawing(), chooser(question))
    entries = [
        markup.spot(str(i), trail_entry(question, trail)) for i, trail in enumerate(why.shown)
    ]
    return View(
        trails_drawing(question, why),
        chooser(question),
        markup.callout(verdict_words(question, why), "blocked" if why.separated else "active"),
        _extent(why),
        question.listing(entries, goes_on=not why.all_listed),
    )


def _extent(why: Explanation) -> str:
    """How much of the whole the list and the canvas show."""
    if not why.trails:
        return ""
    if why.all_listed:
        words = f"{text.plural(len(why.trails), 'trail')}. Tap or point at one to light it."
    else:
        words = f"Only the {len(why.trails)} shortest trails are listed, and shown where they stop."
        if len(why.shown) > len(why.trails):
            words += " The shortest active one follows them."
    if why.undecided_edges:
        words += " Trails are too many to tell whether the faint edges lie on an active one."
    return markup.aside(words)
