"""Reads a league's file, and draws its openings. A proposal may have written it, so its paths are checked."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from referee.inputs.errors import InputError
from referee.league.runner import SANDBOX
from referee.runtime.engine_program import named_paths
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament, load_tournament
from referee.tournament.entries import Entries, find_entries
from referee.tournament.run import Notify
from referee.tournament.tournament_book import with_book, with_openings

_OPENINGS_SEED = "league"
"""A league keeps its finished deals when its seed changes, so each deal must keep its opening."""


def load_league(file: Path, notify: Notify) -> Tournament:
    tournament = load_tournament(file, SANDBOX)
    if book := tournament.settings.openings:
        _check_in_repository(tournament, "openings", [tournament.base / book.replace("\\", "/")])
    return with_book(tournament, notify)


def league_entries(tournament: Tournament) -> Entries:
    """The bots. An engine's sandbox shows the files that it is given, so none may be the machine's own."""
    entries = find_entries(tournament)
    for source in entries.sources.values():
        if source.manifest.is_engine:
            paths = [path for path in named_paths(source) if not _is_installed(path)]
            _check_in_repository(tournament, f"bots: {source.name}", paths)
    return entries


def with_league_openings(
    state: TournamentState, tournament: Tournament, notify: Notify, least_deals: int = 0
) -> TournamentState:
    return with_openings(state, tournament, notify, _OPENINGS_SEED, least_deals)


def config_digests(tournament: Tournament) -> list[bytes]:
    """They change with the game, its options, the clock, the limits or the openings that are played."""
    config, book = tournament.config, tournament.book
    configs = islice(book.drawn(config, _OPENINGS_SEED), tournament.schedule.deals) if book else [config]
    return [own.digest for own in configs]


def _is_installed(path: Path) -> bool:
    """Containers keep their projects in /usr/src or /usr/local/src."""
    real = path.resolve()
    return real.is_relative_to("/usr") and real.is_file() and "src" not in real.parts


def _check_in_repository(tournament: Tournament, key: str, paths: Iterable[Path]) -> None:
    """Git's own folder may hold a token, and the results hold the seed."""
    top = tournament.base.resolve()
    for path in paths:
        real = path.resolve()
        if top not in real.parents or real.relative_to(top).parts[0] in (".git", "results"):
            raise InputError(
                f"{tournament.label}: {key}: {path} is not one of the repository's files, "
                "and a league may name no others"
            )
