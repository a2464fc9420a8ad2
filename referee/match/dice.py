"""Everything random in a match. Each value is a hash of its own name, keyed with the deal's seed.

So no value depends on how many were drawn before it, and none tells anything about another. A value does let
a guess at the seed be checked, so only a seed that was drawn at random is secret.
"""

import secrets
from bisect import bisect
from hashlib import blake2b
from itertools import accumulate

from referee.game.contract import Chance

_FRACTION_STEPS = 1 << 53  # as fine as a float


def draw_seed() -> str:
    return secrets.token_hex(32)


def deal_seed(seed: str, deal: int) -> bytes:
    return blake2b(f"deal {deal} of {seed}".encode(), digest_size=32).digest()


def draw(seed: bytes, name: str, below: int) -> int:
    """A number from 0 to `below` - 1, which depends only on the seed and the name."""
    # With 128 bits, the bias of the remainder is far too small to ever show.
    return int.from_bytes(blake2b(name.encode(), key=seed, digest_size=16).digest()) % below


def draw_outcome(seed: bytes, chance: Chance, repeat: int = 0) -> str:
    """The outcome of a chance. `repeat` counts the earlier chances of the same name in this match."""
    name = f"repeat {repeat} of {chance.name}" if repeat else "roll " + chance.name
    if chance.weights is None:
        return chance.outcomes[draw(seed, name, len(chance.outcomes))]
    possible = [
        (outcome, weight)
        for outcome, weight in zip(chance.outcomes, chance.weights, strict=True)
        if weight > 0
    ]
    bounds = list(accumulate(weight for _, weight in possible))
    point = draw(seed, name, _FRACTION_STEPS) / _FRACTION_STEPS * bounds[-1]
    return possible[bisect(bounds, point, hi=len(bounds) - 1)][0]


def bot_seed(seed: bytes, seat: int) -> int:
    return draw(seed, f"bot {seat}", 1 << 32)
