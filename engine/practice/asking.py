"""Choose questions so that guessing does not pay.

Random questions are lopsided: most pairs are d-connected, and more so the smaller Z is. So drafts
are collected until some that look alike cover every answer, and a fair draw picks among those.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import count, islice
from random import Random
from typing import Literal, get_args

from ..errors import InvalidQuery
from ..model.network import Network
from .belief import Belief
from .elimination import NewFactor
from .equivalence import Equivalence
from .networks import WHOLE, excerpt, generated_graph
from .question import LENIENT, Kind, Level, NoQuestion, Question
from .separation import Blanket, Separation, Separator
from .weight import Weight

KINDS: dict[Kind, type[Question]] = {
    kind.KIND: kind
    for kind in (Separation, Separator, Blanket, Belief, NewFactor, Weight, Equivalence)
}

_TRIES_A_NETWORK = 12
_TRIES = 240
_TRIES_IF_GENERATED = 5_000
_REPEATS_IN_A_ROW = 60


def ask(
    kind: Kind | Literal["mixed"] = "mixed",
    level: Level = 1,
    seed: int = 0,
    number: int = 1,
    net: Network | None = None,
) -> Question:
    """Question `number` of the endless series that the other arguments fix.

    Without `net` it is about a generated graph. "mixed" takes the kinds in turn, and passes over
    any that `net` does not allow.

    >>> question = ask("blanket", level=2, seed=7)
    >>> question.is_right(question.solution), question.is_right(())
    (True, False)
    """
    if kind != "mixed" and kind not in KINDS:
        raise InvalidQuery(f"There is no kind {kind!r}. Choose from mixed, {', '.join(KINDS)}.")
    if level not in get_args(Level):
        raise InvalidQuery(f"The level must be 1, 2 or 3, not {level!r}.")
    if net is not None:
        net.require_plain()
        if len(net) < 2:
            raise NoQuestion("A question needs a network of at least two variables.")
    kinds = list(KINDS.values())
    first = (number - 1) % len(kinds)
    for each in kinds[first:] + kinds[:first] if kind == "mixed" else [KINDS[kind]]:
        # Random hashes a text seed with SHA-512, so every process draws the same numbers.
        rng = Random(f"{seed}/{level}/{each.KIND}/{number}")
        if question := _balanced(each, rng, level, net):
            return question
    if kind == "mixed":
        raise NoQuestion("This network allows no question of any kind. Give it some edges.")
    raise NoQuestion(f"This network allows no question of this kind. It needs {each.NEEDS}.")


def distinct(
    kind: Kind | Literal["mixed"] = "mixed",
    level: Level = 1,
    seed: int = 0,
    net: Network | None = None,
) -> Iterator[Question]:
    """The series without its repeats. It ends once a long run of it brings nothing new."""
    seen, latest = set(), 0
    for number in count(1):
        question = ask(kind, level, seed, number, net)
        graph = question.network.graph
        key = question.KIND, frozenset(graph.nodes), frozenset(graph.edges), question.gist
        if key not in seen:
            seen.add(key)
            latest = number
            yield question
        elif number - latest >= _REPEATS_IN_A_ROW:
            return


def _balanced(
    kind: type[Question], rng: Random, level: int, net: Network | None
) -> Question | None:
    """A question at `level`, or at the highest level below it that the network allows."""
    tries = _TRIES_IF_GENERATED if net is None else _TRIES
    wanted = rng.choice(kind.MIX)
    for asked in range(level, LENIENT - 1, -1):
        alike: defaultdict[Hashable, dict[str, Question]] = defaultdict(dict)
        for network in islice(_networks(kind, rng, level, net), tries):
            if draft := kind.draft(network, rng, asked):
                group = alike[None if asked == LENIENT else draft.look]
                group.setdefault(draft.trait, draft.question)
                # Drafts with a look wait for every answer, or the look would betray the answer.
                enough = kind.FEWEST_TRAITS if draft.look is None else len(set(kind.MIX))
                if wanted in group and len(group) >= enough:
                    return group[wanted]
        fullest = max(alike.values(), key=len, default={})
        # Where answers can be guessed, a wider choice of them is worth a lower level.
        wider = asked > LENIENT and 1 < kind.FEWEST_TRAITS < len(set(kind.MIX))
        if len(fullest) >= kind.FEWEST_TRAITS + wider:
            traits = [trait for trait in kind.MIX if trait in fullest]
            return fullest[wanted if wanted in traits else rng.choice(traits)]
    return None


def _networks(
    kind: type[Question], rng: Random, level: int, net: Network | None
) -> Iterator[Network]:
    """The network for each try."""
    while True:
        if net is None:
            network = kind.network_on(generated_graph(rng, level), rng)
        else:
            network = net if len(net) <= WHOLE else excerpt(net, rng, level)
        yield from [network] * _TRIES_A_NETWORK
