"""One number in a network's tables, and what changing it means."""

from typing import NamedTuple

import numpy as np

from ...model.network import Network
from ...model.nodes import Node


class Entry(NamedTuple):
    node: str
    position: int
    """Counted along the rows of the node's table."""

    def value(self, net: Network) -> float:
        return float(net[self.node].table.item(self.position))

    def states(self, net: Network) -> dict[str, str]:
        """The state of each parent, and then that of the node unless it is a utility."""
        scope = net[self.node].axes
        return dict(zip(scope, net.states_at(scope, self.position), strict=True))

    def bounds(self, net: Network) -> tuple[float, float]:
        """The values worth trying. A utility may go well past the others in its table."""
        node = net[self.node]
        if node.discrete:
            return 0.0, 1.0
        margin = utility_span(net) / 2
        return float(node.table.min() - margin), float(node.table.max() + margin)

    def changed(self, net: Network, value: float) -> Node:
        """The node with `value` here. The other states share what is left as they did before."""
        node = net[self.node]
        table = node.table.copy()
        if node.discrete:
            row = table.reshape(-1, len(node.states))[self.position // len(node.states)]
            others = np.arange(len(row)) != self.position % len(row)
            shares = row * others if (row * others).any() else others
            row[:] = (1 - value) * (shares / shares.sum())
        table.flat[self.position] = value
        return node.replace(table=table)


def utility_span(net: Network) -> float:
    """The widest range of any utility table. It is to utilities what one is to probabilities."""
    return max((float(np.ptp(net[name].table)) for name in net.utilities), default=0) or 1.0
