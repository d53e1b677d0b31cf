"""What a belief takes for granted: the interventions, and the policy that the findings chose."""

from board.shared.conditions import do_phrase
from board.view import markup, text
from board.workspace import Situation
from engine import Scene

_MOST_NAMED = 3


def after_doing(scene: Scene) -> str:
    """A line for under a result. The page's footnote names the actions taken."""
    phrase = do_phrase(scene)
    return (
        markup.note(f"All figures are after {markup.name(phrase, 'intervened')}.") if phrase else ""
    )


def policy_change(situation: Situation, target: str) -> str:
    """A line for under a comparison of beliefs, if the findings change what is done about them."""
    now, deciders = situation.policy, situation.deciders(target)
    if not (now and deciders and situation.evidence):
        return ""
    words = "Each figure follows the best policy for its own findings."
    at_first, changes = situation.knowing({}).policy or now, []
    for name in deciders:
        old, new = at_first.rules[name], now.rules[name]
        if not old.given and not new.given and old.action() != new.action():
            changes.append(
                f"{markup.name(new.decision.title)} from {markup.name(old.action())} "
                f"to {markup.name(new.action(), 'active')}"
            )
    if changes:
        words += f" The evidence changes {text.listing(changes, _MOST_NAMED)}."
    return markup.note(words)
