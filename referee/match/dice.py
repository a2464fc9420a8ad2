"""Everything random in a match, each value a keyed hash of its own name.

No value depends on how many were drawn before it, and none tells anything about the seed or another value.
"""

import secrets
from hashlib import blake2b

from referee.game.contract import Dice


def draw_seed() -> str:
    return secrets.token_hex(32)


def deal_seed(seed: str, deal: int) -> bytes:
    return blake2b(f"deal {deal} of {seed}".encode(), digest_size=32).digest()


def draw(seed: bytes, name: str, below: int) -> int:
    # With 128 bits, the bias of the remainder is far too small to ever show.
    return int.from_bytes(blake2b(name.encode(), key=seed, digest_size=16).digest()) % below


def roll(seed: bytes, name: str) -> Dice:
    first, second = divmod(draw(seed, "roll " + name, 36), 6)
    return first + 1, second + 1


def bot_seed(seed: bytes, seat: int) -> int:
    return draw(seed, f"bot {seat}", 1 << 32)
