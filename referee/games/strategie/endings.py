"""What a fallen flag and a lack of takers do, mode by mode."""

from collections.abc import Callable, Collection

from referee.games.strategie.field import Field
from referee.games.strategie.kinds import FLAG, OFFICERS, TAKERS
from referee.games.strategie.position import Ending
from referee.games.strategie.sights import PutOut

_CENTRE = 2


def settle(field: Field) -> Ending | None:
    """Checked after every action, flags first. It may remove more pieces."""
    mode = field.options.mode.name
    if fallen := {piece.seat for piece in field.removed if piece.kind == FLAG}:
        winners = _FLAG_FALLS[mode](field, fallen)
        if winners is not None:
            return Ending(tuple(sorted(winners)), "flag")
    armed = _with_allies(field, {piece.seat for piece in field.pieces.values() if piece.kind in TAKERS})
    if not armed or (mode != "first-flag" and _one_side(field, armed)):
        return Ending(tuple(sorted(armed)), "no-takers")
    return None


def _last_flag_wins(field: Field, fallen: set[int]) -> Collection[int] | None:
    standing = _with_allies(field, {piece.seat for piece in field.pieces.values() if piece.kind == FLAG})
    return standing if _one_side(field, standing) else None


def _three(field: Field, fallen: set[int]) -> Collection[int] | None:
    return [_CENTRE] if field.seat == _CENTRE else _last_flag_wins(field, fallen)


def _teams(field: Field, fallen: set[int]) -> Collection[int] | None:
    field.remove_all(lambda piece: piece.seat in fallen and piece.kind in OFFICERS)
    return _last_flag_wins(field, fallen)


def _first_flag(field: Field, fallen: set[int]) -> Collection[int] | None:
    return _survivor(field, fallen) if field.seat in fallen else [field.seat]


def _survivor(field: Field, fallen: set[int]) -> Collection[int] | None:
    field.out += (tuple(sorted(fallen)),)
    field.events += map(PutOut, sorted(fallen))
    field.remove_all(lambda piece: piece.seat in fallen)
    return _last_flag_wins(field, fallen)


_FLAG_FALLS: dict[str, Callable[[Field, set[int]], Collection[int] | None]] = {
    "duel": _last_flag_wins,
    "quick": _last_flag_wins,
    "three": _three,
    "teams": _teams,
    "first-flag": _first_flag,
    "survivor": _survivor,
}


def _with_allies(field: Field, seats: set[int]) -> set[int]:
    return {seat for seat, enemies in field.options.enemies.items() if not seats <= enemies}


def _one_side(field: Field, seats: set[int]) -> bool:
    """True of no seats at all, too."""
    return not seats or seats.isdisjoint(field.options.enemies[min(seats)])
