"""The two classic ways to find an effect: adjusting at the back door, and through the front."""

from collections.abc import Iterable, Iterator

from ..independence import bayes_ball
from ..independence.separators import minimal_separators
from ..model.graph import Graph
from ..work import Progress, Work
from .projection import Nodes


def _without_effects_of(graph: Graph, names: Iterable[str]) -> Graph:
    """The graph in which only back-door trails leave `names`."""
    silent = set(names)
    return graph.with_edges(edge for edge in graph.edges if edge[0] not in silent)


def back_door_sets(graph: Graph, do: Nodes, outcome: Nodes) -> Iterator[tuple[str, ...]]:
    """The minimal observed sets that block every back-door trail and hold no effect of `do`."""
    allowed = set(graph.nodes) - graph.descendants(do)
    return minimal_separators(_without_effects_of(graph, do), do, outcome, allowed)


def mediators_work(graph: Graph, do: Nodes, outcome: Nodes) -> Work[Nodes]:
    """A minimal set of mediators that meets the front-door criterion; empty if there is none.

    They intercept every directed path to the outcome, share no open back-door trail with `do`,
    and have their own back-door trails to the outcome blocked by `do`.
    """
    back = _without_effects_of(graph, do)
    between = (graph.descendants(do) & graph.ancestors(outcome)) - do - outcome - graph.hidden
    candidates = frozenset(between - back.descendants(back.ancestors(do)))

    def usable(mediators: Nodes) -> Nodes:
        """The largest part of `mediators` that meets the criterion."""
        while True:
            cut = _without_effects_of(graph, mediators)
            if not outcome.isdisjoint(cut.descendants(do)):
                return frozenset()
            confounded = mediators.difference(bayes_ball(cut, outcome, do).separated)
            if not confounded:
                return mediators
            mediators -= back.descendants(confounded)  # The open trails lead on to their effects.

    mediators = usable(candidates)
    # Drop what can be spared, latest first: a whole stretch at once, or else each half of it.
    stretches = [[name for name in graph.topological_order if name in mediators]]
    count = len(mediators)
    while mediators and stretches:
        yield Progress(1 - sum(map(len, stretches)) / count)
        stretch = [name for name in stretches.pop() if name in mediators]
        if stretch and (fewer := usable(mediators.difference(stretch))):
            mediators = fewer
        elif half := len(stretch) // 2:
            stretches += stretch[:half], stretch[half:]
    return mediators
