"""Groups of players who are linked by their results."""

import numpy as np
from numpy.typing import NDArray

from referee.stats.deal_sums import Integers


def reachable(sources: Integers, targets: Integers, players: int) -> NDArray[np.bool_]:
    """For each two players, whether a chain of links leads from the first to the second."""
    reached = np.eye(players, dtype=np.float32)
    reached[sources, targets] = 1
    while ((further := np.minimum(reached @ reached, 1)) != reached).any():
        reached = further
    return reached > 0


def are_all_linked(contests: Integers, players: int) -> bool:
    """Whether a chain of these contests joins every two players who are in any of them."""
    first, others = contests[:, 0].repeat(contests.shape[1]), contests.ravel()
    reached = reachable(np.append(first, others), np.append(others, first), players)
    return bool(reached[first[:1]][:, others].all())
