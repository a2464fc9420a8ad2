"""The way in of `referee play`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from referee.api._arguments import MatchKeys
from referee.api._match_records import MatchRecord
from referee.match.record import Record
from referee.play.app import PlayApp
from referee.play.lineups import LineupMenu
from referee.runtime.event_loop import run_to_completion
from referee.runtime.sandbox_check import check_sandbox
from referee.tournament.held_threads_notice import HeldThreadsNotice


def serve_play_page(
    game: str | None,
    bots: Sequence[str],
    keys: MatchKeys,
    *,
    seed: str | None,
    in_order: bool,
    start: str | None,
    language: str,
    port: int,
    records: Path,
    on_address: Callable[[str], None],
    on_match: Callable[[MatchRecord], None],
    on_notice: Callable[[str], None],
) -> None:
    """Serve until it is interrupted. If nothing chooses the first match, the page asks."""
    held_threads = HeldThreadsNotice(on_notice)

    def on_record(record: Record) -> None:
        on_match(MatchRecord(record))
        held_threads.tell(record.held_bots)

    menu = LineupMenu(game or "epervier", bots, keys, on_notice)
    first = menu.first(seed, in_order, start)
    check_sandbox(first.config.limits, first.opponents, on_notice)
    is_chosen = game or seed or in_order or start
    app = PlayApp(menu, language, records, on_record)
    run_to_completion(app.serve(port, first if is_chosen else None, on_address))
