"""Each student's mark: points for an entered bot, for each opponent that it beats, and for its rank."""

from collections.abc import Sequence

from referee.store.marking import Marking
from referee.store.tournament_state import TournamentState
from referee.tournament.duels import Duels
from referee.tournament.results import Challenge, Mark, Row
from referee.tournament.standings import PAYOFF_DIGITS
from referee.tournament.tally import Tally

_DIGITS = 2


def add_marks(rows: Sequence[Row], state: TournamentState, tally: Tally, duels: Duels | None) -> None:
    """Give each student's row its mark."""
    if state.marking is None:
        return
    scheme, marked = state.marking.scheme, set(state.marked_bots)
    students = [row for row in rows if row.bot in marked]
    rank_shares = _rank_shares(students, state.marking)
    for row in students:
        if duels is None:
            beats = [_so_far(state, tally, row.bot, *named) for named in scheme.beats.items()]
        else:
            beats = [_by_duel(duels, row.bot, *named) for named in scheme.beats.items()]
        rank = round(scheme.rank * rank_shares[row.bot], _DIGITS)
        total = round(scheme.entered + sum(own.points for own in beats) + rank, _DIGITS)
        row.mark = Mark(total=total, entered=scheme.entered, beats=beats, rank=rank)


def _by_duel(duels: Duels, bot: str, opponent: str, points: float) -> Challenge:
    duel = duels.by_pair[bot, opponent]
    lead = round(duel.lead, PAYOFF_DIGITS)
    is_beaten = duel.is_clear and lead > 0
    return Challenge(
        opponent=opponent,
        verdict="won" if is_beaten else "lost" if duel.is_clear else "close",
        points=points if is_beaten else 0,
        matches=duel.matches,
        lead=lead,
    )


def _so_far(state: TournamentState, tally: Tally, bot: str, opponent: str, points: float) -> Challenge:
    """A ladder plays no duels, so it goes by the matches in which the two bots have met."""
    met = tally.rows[bot].against.get(opponent)
    if met is None:
        return Challenge(opponent=opponent, verdict="close", points=0, matches=0, lead=0)
    matches = sum(met.counts)
    if state.ranks_by_payoff:
        lead = met.mean_payoff - tally.rows[opponent].against[bot].mean_payoff
    else:
        lead = (met.above - met.below) / matches
    return Challenge(
        opponent=opponent,
        verdict="ahead" if lead > 0 else "behind" if lead < 0 else "close",
        points=points if lead > 0 else 0,
        matches=matches,
        lead=round(lead, PAYOFF_DIGITS),
    )


def _rank_shares(rows: Sequence[Row], marking: Marking) -> dict[str, float]:
    """From 1 for the first student to 0 for the last. A student's place is that of their best bot."""
    owners = {row.bot: marking.owners.get(row.bot, row.bot) for row in rows}
    best: dict[int | str, int] = {}
    for row in rows:  # they are in order of rank
        best.setdefault(owners[row.bot], row.rank)
    shares = {}
    for row in rows:
        above = sum(rank < best[owners[row.bot]] for rank in best.values())
        shares[row.bot] = 1 - above / max(len(best) - 1, 1) if row.matches else 0
    return shares
