"""The players of a match on its own, as a user names them, and the config that suits them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from referee.build.sources import Source, named_source
from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.errors import Problems, located
from referee.inputs.values import fold
from referee.match.config import MatchConfig
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.seats.manual_seat import ManualSeat
from referee.runtime.seats.seat import MessageListener, Seat
from referee.tournament.match_settings import config_under, read_match_config

MANUAL = "manual"
"""The name of the seat for a gRPC bot that its author starts by hand."""

_DAY_MS = 86_400_000


class ExternalPlayer(NamedTuple):
    """A player that the referee does not start, such as a person or a bot in a debugger."""

    name: str
    make_seat: Callable[[BotRuntime, int, MessageListener | None], Seat]
    """Is given the runtime, the seat's number, and the function that logs its messages."""


Player = Source | ExternalPlayer


def find_players(
    bots: Iterable[str], game: str, notify: Callable[[str], None], keys: Mapping[str, Any] | None = None
) -> list[Player]:
    """The players that a user has named. `notify` is told how to connect a manual one.

    `keys` are the settings of a new match. A stored match has its clocks already.
    """
    with located("game: "):
        game = find_game(game).name
    players: list[Player] = []
    problems = Problems()
    for typed in bots:
        with problems.at(""):
            players.append(_find_player(typed, game, notify))
    problems.raise_any()
    if keys is None or not isinstance(clock := keys.get("clock", {}), Mapping):
        return players
    return [player.under_clock(clock) if isinstance(player, Source) else player for player in players]


def _find_player(typed: str, game: str, notify: Callable[[str], None]) -> Player:
    def manual_seat(runtime: BotRuntime, number: int, listener: MessageListener | None) -> Seat:
        return ManualSeat(runtime, number, notify, listener)

    if fold(typed) == MANUAL:
        return ExternalPlayer(MANUAL, manual_seat)
    source = named_source(typed, game)
    source.check_plays(game)
    source.warn_of_hidden_differences(notify)
    return source


def config_for_players(game: str, players: Sequence[Player], keys: Mapping[str, Any]) -> MatchConfig:
    """The match config for these players, who may be one for each side or one for each seat."""
    keys = _with_clock_for(players, keys)
    usual = read_match_config(game, None, keys)
    is_one_a_side = len(players) == max(usual.rules.sides)
    return usual if is_one_a_side else read_match_config(game, len(players), keys)


def configs_from(
    typed: str, game: str, players: Sequence[Player], keys: Mapping[str, Any], notify: Callable[[str], None]
) -> list[MatchConfig]:
    """The config of a match from each position that `typed` names, if it suits these players."""
    from referee.tournament.starts import read_starts, starts_that_fit  # most matches need no stored one

    def suits_players(rules: Rules) -> bool:
        return len(players) in (rules.seats, max(rules.sides))

    with located("--from: "):
        starts = read_starts(typed, keys.get("options", {}), notify, game)
    starts = starts_that_fit(starts, game, suits_players, f"for {len(players)} players", notify)
    config = config_under(starts[0].rules, _with_clock_for(players, keys))
    return [start.config(config) for start in starts]


def _with_clock_for(players: Sequence[Player], keys: Mapping[str, Any]) -> Mapping[str, Any]:
    """With a manual player the clock is off, unless the user has set it."""
    if all(isinstance(player, Source) for player in players):
        return keys
    no_clock = {"move_ms": _DAY_MS, "start_ms": _DAY_MS}
    return {**keys, "clock": {**no_clock, **keys.get("clock", {})}}
