"""The score grid, its totals and the two titles."""

from collections.abc import Mapping, Sequence

from referee.games.contract import Outcome, Title
from referee.games.epervier.options import Options
from referee.games.ranking import rank_seats

BEST_ATTACKER = Title("best_attacker", (("attacker", 1), ("hawk", -1)))
BEST_HAWK = Title("best_hawk", (("hawk", -1), ("attacker", 1)))


def titles(seats: int) -> tuple[Title, ...]:
    return (BEST_ATTACKER, BEST_HAWK) if seats >= 3 else (BEST_ATTACKER,)


def colours_in_play(seats: int) -> int:
    return 3 if seats == 4 else 4


def most_points(options: Options, seats: int) -> int:
    """The most that a hawk can concede: every attacker home, on the dearest squares."""
    return sum(sorted(options.finish_points, reverse=True)[: 2 * colours_in_play(seats)])


def settle(grid: Sequence[Sequence[int | None]], options: Options, forfeits: Mapping[int, int]) -> Outcome:
    """The grid stays as it was played. A forfeit changes that seat's totals and ranks alone."""
    seats = len(grid)
    attacker = [sum(row[index] or 0 for row in grid) for index in range(seats)]
    hawk = [sum(points or 0 for points in row) for row in grid]
    for seat in forfeits:
        attacker[seat - 1], hawk[seat - 1] = 0, most_points(options, seats)
    tallies = [
        {"attacker": scored, "hawk": conceded} for scored, conceded in zip(attacker, hawk, strict=True)
    ]

    def ranks(title: Title) -> list[int]:
        return rank_seats([title.merit(own) for own in tallies], forfeits)

    details = {
        "grid": [list(row) for row in grid],
        "attacker_totals": attacker,
        "hawk_totals": hawk,
        "hawk_ranks": ranks(BEST_HAWK) if BEST_HAWK in titles(seats) else None,
    }
    return Outcome(ranks(BEST_ATTACKER), details)
