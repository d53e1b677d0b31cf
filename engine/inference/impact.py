"""How much one finding moves a belief."""

from typing import NamedTuple

from ..independence import d_separated
from ..model.evidence import Evidence
from ..model.network import Network
from ..model.nodes import Array
from .exact import joint_posterior


class Impact(NamedTuple):
    """Posteriors of the target. Findings that say the same matter alone, but not together."""

    alone: Array
    """Given only this finding."""
    without: Array
    """Given all the others."""
    separated: bool
    """Whether the others d-separate it from the target, so that it cannot matter."""


def impact(net: Network, evidence: Evidence, finding: str, target: str) -> Impact:
    others = {name: found for name, found in evidence.items() if name != finding}
    return Impact(
        joint_posterior(net, target, {finding: evidence[finding]}).values,
        joint_posterior(net, target, others).values,
        cannot_matter(net, finding, target, others),
    )


def cannot_matter(net: Network, name: str, target: str, evidence: Evidence) -> bool:
    """Whether the graph alone shows that, given `evidence`, news of `name` leaves `target` be."""
    seen = [other for other, found in evidence.items() if isinstance(found, str)]
    soft = [other for other in evidence if other not in seen]
    return target != name and (target in seen or d_separated(net, name, target, seen, soft=soft))
