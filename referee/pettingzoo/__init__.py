"""Games as arrays, for training a policy and for playing by one.

Only `env` needs the extra: `pip install epervier-arena[pettingzoo]`.
"""

from typing import TYPE_CHECKING

from referee.on_demand import offer_on_demand
from referee.pettingzoo._policy_bot import PolicyBot
from referee.pettingzoo.encoding import Encoding, Observation, encoding_of

__all__ = ["Encoding", "Observation", "PolicyBot", "encoding_of", "env"]

if TYPE_CHECKING:
    from referee.pettingzoo._environment import env
else:
    offer_on_demand(__name__, {"env": "referee.pettingzoo._environment"})
