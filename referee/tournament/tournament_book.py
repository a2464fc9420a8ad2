"""A tournament's `openings`: reads the book, and draws an opening for each deal."""

from dataclasses import replace
from itertools import islice

from referee.game.contract import Rules
from referee.inputs.errors import located
from referee.inputs.text import count
from referee.inputs.values import fold
from referee.match.config import MatchConfig
from referee.store.tournament_state import TournamentState
from referee.tournament.book import Reading
from referee.tournament.config import Tournament
from referee.tournament.formats import format_of
from referee.tournament.run import Notify
from referee.tournament.starts import book_that_fits, open_book


def with_book(tournament: Tournament, notify: Notify) -> Tournament:
    """The tournament with its book. The options that its file leaves out are those of the first opening."""
    settings, rules = tournament.settings, tournament.config.rules
    if not settings.openings:
        return tournament
    written = set(map(fold, settings.options))
    options = {key: value for key, value in rules.options.items() if fold(key) in written}
    reading = Reading(rules.name, options, rules.seats, settings.opening_plies)

    def fits(own: Rules) -> bool:
        return own.sides == rules.sides

    with located(f"{tournament.label}: openings: "):
        book = open_book(settings.openings.replace("\\", "/"), reading, notify, tournament.base)
        book = book_that_fits(book, rules.name, fits, f"for {rules.seats} seats", notify)
        settings = settings.model_copy(update={"options": book.checked[0].rules.options})
        return replace(Tournament.of(settings, tournament.label, tournament.name, tournament.base), book=book)


def with_openings(
    state: TournamentState, tournament: Tournament, notify: Notify, seed: str = "", least_deals: int = 0
) -> TournamentState:
    """The state with the openings of all the deals that it may play, drawn from `seed` or else its own."""
    if (book := tournament.book) is None:
        return state
    duel_deals = state.marking.scheme.max_deals if state.marking else 0
    last_deal = max(format_of(state).last_deal(), duel_deals, least_deals)
    with located(f"{tournament.label}: openings: "):
        starts = tuple(islice(book.drawn(state.config, seed or state.seed.value), last_deal))
    if (version := state.config.rules.version) < book.checked[0].rules.version:
        starts = tuple(_no_newer_than(version, config) for config in starts)
    deals = state.schedule.deals
    if len(starts) < deals:
        notify(
            f"There are {deals:,} deals and {count(len(starts), 'opening')}, so openings come round again."
        )
    elif len(starts) == deals < len(book):
        notify(f"Playing {deals:,} of the book's {len(book):,} openings; set `deals` to play more.")
    return replace(state, starts=starts)


def _no_newer_than(version: int, config: MatchConfig) -> MatchConfig:
    """A folder that began under earlier rules goes on under them, so its openings must too."""
    rules = config.rules
    if rules.version <= version:
        return config
    return replace(config, rules=rules.configure_version(version, rules.options, rules.seats))
