"""What happens when an arena is started again with another game, other settings or other bots."""

from collections.abc import Collection

from referee.inputs.errors import InputError
from referee.inputs.values import quote
from referee.runtime.sandbox_check import missing_sandbox, no_sandbox_error
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants
from referee.store.run_history import begin_new_rating_history
from referee.store.store import Store
from referee.store.tournament_state import FolderKind, TournamentState
from referee.tournament.config import Tournament
from referee.tournament.run import Notify


def check_season(tournament: Tournament, store: Store, notify: Notify) -> None:
    """Refuse another game, whose bots would have to be checked again. Any other change begins a season."""
    earlier, config = TournamentState.find(store), tournament.config
    if earlier is None or earlier.kind is not FolderKind.ARENA:
        return
    state = ArenaState(store)
    if earlier.config.rules.name != config.rules.name and (state.next_deal > 1 or Entrants(store).versions()):
        raise InputError(
            f"{store.folder}: is an arena for {earlier.config.rules.name}, and {tournament.label} is for "
            f"{config.rules.name}. Give another --out; `referee invite --from {store.folder} --out NEW` "
            "lets the same tokens work there"
        )
    before, now = earlier.config.to_json(), config.to_json()
    if earlier.config.digest == config.digest or state.next_deal == 1:
        return
    with store.transaction():
        if state.begin_season(config.digest.hex()):
            begin_new_rating_history(store)
    changed = ", ".join(key for key in before | now if before.get(key) != now.get(key))
    notify(
        f"Season {state.season} begins, since the file has changed ({changed}). The bots stay, and their "
        "ratings count only the matches played under these settings. Earlier matches and finals are kept."
    )


def check_uploads_have_a_sandbox(tournament: Tournament, store: Store) -> None:
    """The uploads that an arena accepted while it had a sandbox must not run once it has lost it."""
    has_uploads = any(version.archive for _, version in Entrants(store).playing())
    if (
        has_uploads
        and tournament.settings.sandbox != "off"
        and (problem := missing_sandbox(tournament.config.limits))
    ):
        raise no_sandbox_error(problem, "the entrants' bots", "add --allow-unsandboxed-uploads")


def reserve_organiser_names(tournament: Tournament, store: Store, names: Collection[str]) -> None:
    """Keep the names of the organiser's bots from entrants, since a bot's logs go to whoever has its name."""
    state, earlier, versions = ArenaState(store), TournamentState.find(store), Entrants(store).versions()
    submitted = {version.identity for _, version in versions}
    if earlier and earlier.kind is FolderKind.ARENA:  # release 0.1.0 did not note them
        state.add_organiser_bot_names(bot.name for bot in earlier.bots if bot not in submitted)
    for entrant, version in versions:
        if version.bot in names and version.bot not in state.organiser_bot_names:
            raise InputError(
                f"{tournament.label}: bots: {quote(version.bot)} is the name of a bot of {entrant.name}; "
                'give yours another, as in "bots/mine,name=teacher"'
            )
    state.add_organiser_bot_names(names)
