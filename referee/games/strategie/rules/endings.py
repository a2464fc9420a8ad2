"""The ways in which a match ends in each mode: a flag falls, or the pieces that can take one run out."""

from collections.abc import Callable, Collection

from referee.games.strategie.rules.action_resolver import ActionResolver
from referee.games.strategie.rules.kinds import FLAG, OFFICERS, TAKERS
from referee.games.strategie.rules.observations import PutOut
from referee.games.strategie.rules.position import Ending

_CENTRE = 2


def check_ending(resolver: ActionResolver) -> Ending | None:
    """The ending that an action has brought about, if any. Fallen flags are checked first.

    In some modes a fallen flag removes more pieces, so this may change the resolver.
    """
    mode = resolver.options.mode.name
    if fallen := {piece.seat for piece in resolver.removed if piece.kind == FLAG}:
        winners = _FLAG_FALLS[mode](resolver, fallen)
        if winners is not None:
            return Ending(tuple(sorted(winners)), "flag")
    armed = _with_allies(resolver, {piece.seat for piece in resolver.pieces.values() if piece.kind in TAKERS})
    if not armed or (mode != "first-flag" and _one_side(resolver, armed)):
        return Ending(tuple(sorted(armed)), "no-takers")
    return None


def _last_flag_wins(resolver: ActionResolver, fallen: set[int]) -> Collection[int] | None:
    standing = _with_allies(
        resolver, {piece.seat for piece in resolver.pieces.values() if piece.kind == FLAG}
    )
    return standing if _one_side(resolver, standing) else None


def _three(resolver: ActionResolver, fallen: set[int]) -> Collection[int] | None:
    return [_CENTRE] if resolver.seat == _CENTRE else _last_flag_wins(resolver, fallen)


def _teams(resolver: ActionResolver, fallen: set[int]) -> Collection[int] | None:
    resolver.remove_all(lambda piece: piece.seat in fallen and piece.kind in OFFICERS)
    return _last_flag_wins(resolver, fallen)


def _first_flag(resolver: ActionResolver, fallen: set[int]) -> Collection[int] | None:
    return _survivor(resolver, fallen) if resolver.seat in fallen else [resolver.seat]


def _survivor(resolver: ActionResolver, fallen: set[int]) -> Collection[int] | None:
    resolver.out += (tuple(sorted(fallen)),)
    resolver.events += map(PutOut, sorted(fallen))
    resolver.remove_all(lambda piece: piece.seat in fallen)
    return _last_flag_wins(resolver, fallen)


_FLAG_FALLS: dict[str, Callable[[ActionResolver, set[int]], Collection[int] | None]] = {
    "duel": _last_flag_wins,
    "quick": _last_flag_wins,
    "three": _three,
    "teams": _teams,
    "first-flag": _first_flag,
    "survivor": _survivor,
}


def _with_allies(resolver: ActionResolver, seats: set[int]) -> set[int]:
    return {seat for seat, enemies in resolver.options.enemies.items() if not seats <= enemies}


def _one_side(resolver: ActionResolver, seats: set[int]) -> bool:
    """Whether the seats are all on one side. That is also true if there are none."""
    return not seats or seats.isdisjoint(resolver.options.enemies[min(seats)])
