"""The kinds of player that do not speak the referee's own protocol. A user names one as `KIND:…`."""

from typing import NamedTuple

from referee.build.bot_settings import BotSettings, PlayerSettings
from referee.build.model_settings import MODEL_KIND, ModelSettings


class PlayerKind(NamedTuple):
    """How to find one kind of player, and how to seat it. Each `module:name` is imported when it is used."""

    settings: type[PlayerSettings]
    """The keys that it takes."""
    find: str
    """A function from its settings, the folder that paths start from, and the game if that is known, to its
    `Source`."""
    seat: str
    """Its `Seat` class, which takes the arguments of `new_seat`."""


_ENGINE = PlayerKind(
    BotSettings, "referee.build.engine_command:find_engine", "referee.runtime.seats.engine_seat:EngineSeat"
)

PLAYER_KINDS: dict[str, PlayerKind] = {
    "uci": _ENGINE,
    "usi": _ENGINE,
    "gtp": _ENGINE,
    MODEL_KIND: PlayerKind(
        ModelSettings, "referee.models.model:find_model", "referee.runtime.seats.model_seat:ModelSeat"
    ),
}
"""By prefix, which is also the `transport` of the player's `Source` and `Program`."""


def kind_of(bot: str) -> str:
    """The kind whose prefix the name begins with, or empty text for an ordinary bot."""
    prefix, colon, _ = bot.partition(":")
    kind = prefix.strip().lower()
    return kind if colon and kind in PLAYER_KINDS else ""


def settings_class(bot: str) -> type[PlayerSettings]:
    return PLAYER_KINDS[kind].settings if (kind := kind_of(bot)) else BotSettings
