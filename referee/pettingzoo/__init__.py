"""Both games as PettingZoo environments. It needs the extra: `pip install epervier-arena[pettingzoo]`."""

try:
    from referee.pettingzoo._environment import env
except ModuleNotFoundError as error:
    if error.name not in ("gymnasium", "pettingzoo"):
        raise
    hint = "referee.pettingzoo needs its extra: pip install 'epervier-arena[pettingzoo]'"
    raise ModuleNotFoundError(hint, name=error.name) from None

from referee.pettingzoo._policy_bot import PolicyBot
from referee.pettingzoo.encoding import Observation

__all__ = ["Observation", "PolicyBot", "env"]
