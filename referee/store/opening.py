"""Opens the store of a results folder, and names the cause when what is in it cannot be read."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.inputs.errors import InputError
from referee.match.replay import MismatchError
from referee.store.arena_state import ArenaState
from referee.store.database import DATABASE, connect
from referee.store.league_history import load_commit_history
from referee.store.run_history import load_gate_report, load_rating_history
from referee.store.store import Store
from referee.store.tournament_state import TournamentState, drawn_seed

_DECODING_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, MismatchError)


@contextmanager
def open_store(folder: Path, *, create: bool = False, claim: bool = False) -> Iterator[Store]:
    """Open the folder's store. With `claim`, lock the folder against any other run."""
    with connect(folder, create=create, claim=claim) as connection:
        store = Store(folder, connection)
        try:
            yield store
        except InputError:
            raise
        except _DECODING_ERRORS:
            # Normal reads check little, to be quick. So the store is searched for damage only after an error.
            if damage := _find_damage(store):
                raise InputError(f"{folder / DATABASE}: is damaged: {damage}") from None
            raise


def _find_damage(store: Store) -> str | None:
    arena = ArenaState(store)
    parts: dict[str, Callable[[], object]] = {
        "the tournament's settings": lambda: TournamentState.find(store),
        "the drawn seed": lambda: drawn_seed(store),
        "the report of the gates": lambda: load_gate_report(store),
        "the rating history": lambda: load_rating_history(store, most=1 << 30),
        "the ratings by commit": lambda: load_commit_history(store),
        "the arena's state": lambda: (
            arena.is_closed,
            arena.final_number,
            arena.next_deal,
            arena.open_tables,
        ),
        "a match": lambda: _check_matches(store),
    }
    for part, read in parts.items():
        try:
            read()
        except KeyError as error:
            return f"{part} cannot be read ({error} is missing)"
        except _DECODING_ERRORS as error:
            return f"{part} cannot be read ({error})"
    return None


def _check_matches(store: Store) -> None:
    state = TournamentState.find(store)
    deque(store.published(), maxlen=0)
    for stored, record in zip(store.results(), store.records(), strict=True):
        if stored.thinking != record.result.thinking:
            raise ValueError(f"the thinking times of {stored.id} are not those of its moves")
        scheduled = record.scheduled
        if state and scheduled.seed != state.seed.of_match(scheduled.deal, scheduled.bots):
            raise ValueError(f"the dice of {stored.id} are not those of its deal")
        if state and (
            scheduled.config.digest != state.config.digest or set(scheduled.bots) - set(state.bots)
        ):
            raise ValueError(f"{stored.id} is not a match of this tournament")
