"""`results.json`, `matches.jsonl` and `dice.json`."""

import json
from collections.abc import Callable
from pathlib import Path

import orjson

from referee.games.contract import Json
from referee.match.fixture import Identity
from referee.match.record import Result
from referee.report.document import NotEntered, Results, Row, Strength, Timing
from referee.report.files import replacing, write_text
from referee.stats.ratings import Estimate
from referee.tournament.contest import Contest
from referee.tournament.standings import Scoreboard, Standing
from referee.tournament.store import Store

RESULTS, MATCHES, DICE = "results.json", "matches.jsonl", "dice.json"


def tabulate(store: Store, also: Callable[[Result], None] = lambda result: None) -> Results:
    contest = Contest.load(store)
    board = Scoreboard(contest.terms.rules, sorted(bot.name for bot in contest.bots))
    for result in store.results():
        board.add(result)
        also(result)
    return describe(contest, board, store.scheduled())


def describe(contest: Contest, board: Scoreboard, scheduled: int) -> Results:
    table = board.table(contest.ranks_by_rating, contest.placings)
    bots = {bot.name: bot for bot in contest.bots}
    return Results(
        name=contest.name,
        **contest.terms.to_json(),
        **dice_document(contest),
        format=contest.plan.format,
        deals=max(contest.plan.deals, board.last_deal if contest.plan.interval_width else 0),
        ranked_by="rating" if contest.ranks_by_rating else "score",
        matches=board.matches,
        scheduled=scheduled,
        complete=contest.complete,
        standings=[_row(row, bots[row.bot], contest) for row in table],
        titles=board.titles(),
        head_to_head={
            row.bot: {bot: _triple(row.against[bot]) for bot in sorted(row.against)} for row in table
        },
        timings={row.bot: _timing(row) for row in table},
        not_entered=[NotEntered(**absentee._asdict()) for absentee in contest.absent],
    )


def dice_document(contest: Contest) -> Json:
    seed = contest.seed
    shown = seed.value if contest.complete or not seed.drawn else None
    return {"version": 1, "seed_hash": seed.hash, "seed": shown, "seed_drawn": seed.drawn}


def write_dice(folder: Path, contest: Contest) -> None:
    write_text(folder / DICE, json.dumps(dice_document(contest), indent=1) + "\n")


def write_results(store: Store, results: Results) -> None:
    with replacing(store.folder / MATCHES) as draft, draft.open("wb") as file:
        file.writelines(
            orjson.dumps(result.to_json(), option=orjson.OPT_APPEND_NEWLINE) for result in store.results()
        )
    write_text(store.folder / RESULTS, results.model_dump_json(indent=1) + "\n")


def _row(row: Standing, bot: Identity, contest: Contest) -> Row:
    return Row(
        rank=row.rank,
        bot=row.bot,
        hash=bot.hash,
        matches=row.matches,
        wins=row.wins,
        score=float(row.score),
        rating=row.rating.value,
        interval=_interval(row.rating),
        separated_from_next=row.separated,
        points=contest.placings.get(row.bot, 0) if contest.placings else None,
        totals=dict(row.totals),
        roles={role: Strength(value=own.value, interval=_interval(own)) for role, own in row.roles.items()},
        by_seat={str(seat): _triple(row.by_seat[seat]) for seat in sorted(row.by_seat)},
        faults=row.faults.total(),
        fault_reasons=dict(sorted(row.faults.items())),
        could_know_deals=contest.seed.could_be_known_to(bot),
    )


def _interval(estimate: Estimate) -> tuple[float, float] | None:
    value, margin = estimate
    return None if margin is None else (round(value - margin, 3), round(value + margin, 3))


def _triple(counts: list[int]) -> tuple[int, int, int]:
    return counts[0], counts[1], counts[2]


def _timing(row: Standing) -> Timing:
    mean_ms = round(row.thinking_ms / (row.decisions or 1), 2)
    return Timing(decisions=row.decisions, mean_ms=mean_ms, max_ms=row.longest_ms)
