"""d-separation: the independences that a graph guarantees, whatever its tables hold.

A trail is active given Z when none of its non-colliders is in Z, and each of its colliders is in
Z or has a descendant there. X and Y are d-separated when no trail between them is active.

Trails can be exponentially many, so the verdict does not look at them. It rests on an equivalent
test: keep only the ancestors of X, Y and Z, cut the edges that leave Z, and ask whether anything
still joins X to Y. `trails` and `explain` give the reason behind the verdict.
"""

from ..model.graph import Graph
from ..model.network import Network
from ..names import Names
from .query import checked_sets, graph_of

_X, _Y = 0, 1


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
    # Climb from X, from Y and from each finding. Climbs that meet are merged, as in union-find.
    climb_of: dict[str, int] = {}
    merged_into = list(range(2 + len(given) + len(soft)))
    for climb, starts in enumerate((x, y, *zip(given + soft))):
        frontier = [*starts]
        for node in frontier:
            if node not in climb_of:
                climb_of[node] = climb
                for parent in parents_of[node]:
                    if parent not in observed:
                        frontier.append(parent)
            elif merged_into[met := climb_of[node]] != climb:
                merged_into[_root(merged_into, met)] = merged_into[met] = climb
                if _root(merged_into, _X) == _root(merged_into, _Y):
                    return False
    return True


def _root(merged_into: list[int], climb: int) -> int:
    while merged_into[climb] != climb:
        merged_into[climb] = merged_into[merged_into[climb]]
        climb = merged_into[climb]
    return climb
