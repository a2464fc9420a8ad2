"""The score grid, its totals and the two titles."""

from collections.abc import Mapping, Sequence

from referee.game.contract import Json, Outcome, Title
from referee.games.epervier.rules.options import Options

BEST_ATTACKER = Title("best_attacker", (("attacker", 1), ("hawk", -1)))
BEST_HAWK = Title("best_hawk", (("hawk", -1), ("attacker", 1)))


def titles(seats: int) -> tuple[Title, ...]:
    return (BEST_ATTACKER, BEST_HAWK) if seats >= 3 else (BEST_ATTACKER,)


def colours_in_play(seats: int) -> int:
    return 3 if seats == 4 else 4


def most_points(options: Options, seats: int) -> int:
    """The most that a hawk can concede, which is when every pawn finishes on the best-paying squares."""
    return sum(sorted(options.finish_points, reverse=True)[: 2 * colours_in_play(seats)])


def final_outcome(
    grid: Sequence[Sequence[int | None]], options: Options, forfeits: Mapping[int, int]
) -> Outcome:
    """The ranks and totals of a finished match. A forfeit changes totals and ranks, but never the grid."""
    seats = len(grid)
    attacker = [sum(row[index] or 0 for row in grid) for index in range(seats)]
    hawk = [sum(points or 0 for points in row) for row in grid]
    for seat in forfeits:
        attacker[seat - 1], hawk[seat - 1] = 0, most_points(options, seats)
    tallies = [
        {"attacker": scored, "hawk": conceded} for scored, conceded in zip(attacker, hawk, strict=True)
    ]

    details = {
        "grid": [list(row) for row in grid],
        "attacker_totals": attacker,
        "hawk_totals": hawk,
        "hawk_ranks": BEST_HAWK.ranks(tallies, forfeits) if BEST_HAWK in titles(seats) else None,
    }
    return Outcome(BEST_ATTACKER.ranks(tallies, forfeits), details, ending=ending_of(details))


def ending_of(details: Json) -> str:
    """Every match lasts all its rounds, so its ending says what decided the first place."""
    best, second, *_ = sorted(
        (
            (scored, -conceded)
            for scored, conceded in zip(details["attacker_totals"], details["hawk_totals"], strict=True)
        ),
        reverse=True,
    )
    if best == second:
        return "level points"
    return "hawk tie-break" if best[0] == second[0] else "most points"
