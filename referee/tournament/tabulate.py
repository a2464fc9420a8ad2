"""Works out a tournament's results from its stored matches."""

from referee.game.contract import Json
from referee.match.scheduled import BotId
from referee.release import release_version
from referee.stats.ratings import Estimate, RatingSource
from referee.store.store import Store
from referee.store.tournament_state import LADDER, TournamentState
from referee.tournament.luck import AdjustedStrengths, adjusted_strengths
from referee.tournament.results import NotEntered, Results, Row, Strength, Timing
from referee.tournament.standings import Scoreboard, Standing

DICE = "dice.json"


def tabulate(store: Store) -> Results:
    state = TournamentState.load(store)
    bots = sorted(bot.name for bot in state.bots)
    board = Scoreboard(state.config.rules, bots, precise=state.schedule.format == LADDER)
    board.add_all(store.results())
    return describe(state, board, store.scheduled(), adjusted_strengths(store, state))


def describe(
    state: TournamentState,
    board: Scoreboard,
    scheduled: int,
    adjusted: AdjustedStrengths | None,
    ratings: RatingSource | None = None,
) -> Results:
    table = board.table(state.ranks_by_rating, state.placings, ratings)
    bots = {bot.name: bot for bot in state.bots}
    return Results(
        name=state.name,
        referee_version=release_version(),
        **state.config.to_json(),
        **dice_document(state),
        evaluator_version=adjusted.evaluator_version if adjusted else None,
        format=state.schedule.format,
        deals=max(state.schedule.deals, board.last_deal if state.schedule.interval_width else 0),
        ranked_by="rating" if state.ranks_by_rating else "score",
        matches=board.matches,
        unsandboxed_matches=board.unsandboxed_matches,
        stalled_matches=board.stalled_matches,
        scheduled=scheduled,
        complete=state.complete,
        standings=[_row(row, bots[row.bot], state, adjusted) for row in table],
        titles=board.titles(),
        head_to_head={
            row.bot: {bot: _triple(row.against[bot]) for bot in sorted(row.against)} for row in table
        },
        timings={row.bot: _timing(row, state) for row in table},
        not_entered=[
            NotEntered(bot=excluded_bot.bot, cause=excluded_bot.cause) for excluded_bot in state.excluded
        ],
    )


def dice_document(state: TournamentState) -> Json:
    seed = state.seed
    shown = seed.value if state.complete or not seed.drawn else None
    earlier = {"earlier_seeds": sorted(set(seed.earlier.values()))} if seed.earlier else {}
    return {"version": 1, "seed_hash": seed.hash, "seed": shown, "seed_drawn": seed.drawn, **earlier}


def _row(row: Standing, bot: BotId, state: TournamentState, adjusted: AdjustedStrengths | None) -> Row:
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
        points=state.placings.get(row.bot, 0) if state.placings else None,
        totals=dict(row.totals),
        roles=_strengths(row.roles),
        luck_adjusted_roles=_strengths(adjusted.by_bot[row.bot]) if adjusted else {},
        by_seat={str(seat): _triple(row.by_seat[seat]) for seat in sorted(row.by_seat)},
        faults=row.faults.total(),
        fault_reasons=dict(sorted(row.faults.items())),
        could_know_deals=state.seed.could_be_known_to(bot),
    )


def _strengths(by_role: dict[str, Estimate]) -> dict[str, Strength]:
    return {
        role: Strength(value=own.value, interval=_interval(own), determined=own.determined)
        for role, own in by_role.items()
    }


def _interval(estimate: Estimate) -> tuple[float, float] | None:
    value, margin, _ = estimate
    return None if margin is None else (round(value - margin, 3), round(value + margin, 3))


def _triple(counts: list[int]) -> tuple[int, int, int]:
    return counts[0], counts[1], counts[2]


def _timing(row: Standing, state: TournamentState) -> Timing:
    # A ladder's running sums add the times in another order, which must not change how the mean is rounded.
    total_ms = round(row.thinking_ms, 2) if state.schedule.format == LADDER else row.thinking_ms
    mean_ms = round(total_ms / (row.decisions or 1), 2)
    return Timing(decisions=row.decisions, mean_ms=mean_ms, max_ms=row.longest_ms)
