"""The gates of a proposal: those of the base, which it cannot loosen, and any that it adds."""

from collections.abc import Sequence

from referee.league.changes import BotChange
from referee.league.league_file import config_digests
from referee.tournament.config import Tournament
from referee.tournament.gates import failed_gates
from referee.tournament.opening import Run
from referee.tournament.results import Results
from referee.tournament.settings import GateSettings


def proposal_failures(
    results: Results, base: Run | None, proposed: Tournament, changes: Sequence[BotChange]
) -> list[str]:
    """A bot that the proposal leaves alone is judged only if its matches or its gates change."""
    own = proposed.settings.gates
    if base is None:
        return failed_gates(results, own, (), (), must_have_played=True)
    renamed = {change.before.name: change.after.name for change in changes if change.before and change.after}
    kept = base.tournament.settings.gates
    missing = {excluded.bot for excluded in base.entries.excluded}
    # A rank for a bot that the base lacks too already fails there, which is no fault of the proposal.
    present = {bot.name for bot in base.entries.bots} | {row.bot for row in results.standings}
    ranks = {renamed.get(bot, bot): rank for bot, rank in kept.min_rank.items() if bot in present}

    exempt: set[str] = set()
    if config_digests(base.tournament) == config_digests(proposed):
        changed = {change.after.name for change in changes if change.after and change.is_new_version}
        exempt = {row.bot for row in results.standings} - changed
    failures = failed_gates(
        results, kept.model_copy(update={"min_rank": ranks}), exempt, missing, must_have_played=True
    )
    added = GateSettings(
        faults=own.faults and not kept.faults,
        builds=own.builds and not kept.builds,
        min_rank={
            bot: rank
            for bot, rank in own.min_rank.items()
            if (bot not in ranks or rank < ranks[bot]) and (bot in present or bot not in kept.min_rank)
        },
    )
    failures += failed_gates(results, added, (), (), must_have_played=False)
    if proposed.settings.seed is not None and base.tournament.settings.seed is None:
        failures.append("it adds a seed, which would make the dice public and stop the weekly run")
    return list(dict.fromkeys(failures))
