"""d-separation: the independences that a graph guarantees, whatever its tables hold.

A trail is active given Z when none of its non-colliders is in Z, and each of its colliders is in
Z or has a descendant there. X and Y are d-separated when no trail between them is active.

Trails can be exponentially many, so the verdict does not look at them. It rests on an equivalent
test: keep only the ancestors of X, Y and Z, cut the edges that leave Z, and ask whether anything
still joins X to Y. `bayes_ball.py` is the plain version, and `explain` gives the reason.
"""

from ..model.graph import Graph
from ..model.network import Network
from ..names import Names
from .query import checked_sets, graph_of

_FROM_X = 0
_FROM_Y = 1
"""The numbers of the first two climbs."""


def d_separated(
    graph: Graph | Network, x: Names, y: Names, given: Names = (), *, soft: Names = ()
) -> bool:
    """Whether `given` blocks every trail between `x` and `y`, in time linear in their ancestry.

    A node in `soft` has a soft finding, which acts like an observed child.

    >>> collider = Graph.parse("A -> C <- B; C -> D")
    >>> d_separated(collider, "A", "B"), d_separated(collider, "A", "B", given="D")
    (True, False)
    """
    graph = graph_of(graph)
    x, y, given, soft = checked_sets(graph, x, y, given, soft)
    parents_of, observed = graph.parents_of, set(given)
    # One climb through the ancestors starts from X, one from Y, and one from each finding. Climbs
    # that meet are joined, so they are merged into one group, as in union-find.
    findings = [(name,) for name in given + soft]
    climbs = [x, y, *findings]
    merged_into = list(range(len(climbs)))
    first_climb_at: dict[str, int] = {}
    for climb, starts in enumerate(climbs):
        frontier = list(starts)
        for node in frontier:
            if node not in first_climb_at:
                first_climb_at[node] = climb
                for parent in parents_of[node]:
                    if parent not in observed:  # The edges that leave Z are cut.
                        frontier.append(parent)
                continue
            # All above this node has been climbed, so meeting the earlier climb is enough.
            earlier = first_climb_at[node]
            if merged_into[earlier] != climb:
                merged_into[_leader(merged_into, earlier)] = climb
                merged_into[earlier] = climb  # Meeting it again then costs one comparison.
                if _leader(merged_into, _FROM_X) == _leader(merged_into, _FROM_Y):
                    return False
    return True


def _leader(merged_into: list[int], climb: int) -> int:
    """The climb that stands for the group of `climb`: the one merged into no other."""
    while merged_into[climb] != climb:
        two_up = merged_into[merged_into[climb]]
        merged_into[climb] = two_up  # Halving the way keeps later look-ups short.
        climb = two_up
    return climb
