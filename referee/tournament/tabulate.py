"""Works out a tournament's results from its stored matches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from referee.game.contract import Json
from referee.game.registry import find_game
from referee.match.endings import commonest_first
from referee.match.record import Result
from referee.match.scheduled import BotId
from referee.match.usage import Prices
from referee.release import release_version
from referee.store.journal import stored_prices
from referee.store.store import Store
from referee.store.tournament_state import INTERVAL_METHOD, LADDER, TournamentState
from referee.tournament.bot_totals import TIME_STEPS_MS, BotTotals
from referee.tournament.duels import Duels, is_duel
from referee.tournament.luck import measured_luck
from referee.tournament.marks import add_marks
from referee.tournament.results import NotEntered, Results, Timing
from referee.tournament.schedule import Scheduler, Table, scheduler_of
from referee.tournament.standings import PAYOFF_DIGITS, ranked_by, standings, titles
from referee.tournament.tally import Tally

DICE = "dice.json"


def tabulate(store: Store, deals: Iterable[list[Result]] | None = None) -> Results:
    """`deals` stands in for `store.deals()`, for a caller that has something to do between them."""
    state = TournamentState.load(store)
    tally, scheduler = Tally(state.config.rules, (bot.name for bot in state.bots)), scheduler_of(state)
    duels = None if state.schedule.format == LADDER else Duels(state)
    with measured_luck(store, state) as luck:
        for results in store.deals() if deals is None else deals:
            if duels and state.marking and is_duel(results[0]):
                duels.add_deal(results)
                for result in results:
                    tally.counts.add(result)
            else:
                tally.add_deal(results, scheduler.opening(results[0].deal), luck)
    return describe(
        state, tally, store.scheduled(), duels, with_luck=luck is not None, prices=stored_prices(store)
    )


def tally_tables(store: Store, scheduler: Scheduler, bots: Iterable[BotId], tables: Iterable[Table]) -> Tally:
    """The tally of those matches of these tables that have been played."""
    keys: defaultdict[int, list[bytes]] = defaultdict(list)
    for table in tables:
        for scheduled in scheduler.matches(table):
            keys[scheduled.deal].append(scheduled.key)
    tally = Tally(scheduler.config.rules, (bot.name for bot in bots))
    for deal, own in keys.items():
        if results := [store.result(key) for key in own if store.faults(key) is not None]:
            tally.add_deal(results, scheduler.opening(deal))
    return tally


def describe(
    state: TournamentState,
    tally: Tally,
    scheduled: int,
    duels: Duels | None = None,
    *,
    with_luck: bool,
    prices: Mapping[str, Prices] | None = None,
) -> Results:
    """`with_luck` says that the tally was given the luck of every match. A ladder has no `duels`."""
    rules, counts = state.config.rules, tally.counts
    rows = standings(state, tally, with_luck, prices or {})
    add_marks(rows, state, tally, duels)
    against = {row.bot: sorted(tally.rows[row.bot].against.items()) for row in rows}
    return Results(
        name=state.name,
        referee_version=release_version(),
        **state.config.to_json(),
        **dice_document(state),
        evaluator_version=find_game(rules.name).load_evaluator().version if with_luck else None,
        interval_method=INTERVAL_METHOD,
        format=state.schedule.format,
        deals=max(state.schedule.deals, counts.last_deal if state.schedule.interval_width else 0),
        ranked_by=ranked_by(state),
        matches=counts.matches,
        unsandboxed_matches=counts.unsandboxed,
        stalled_matches=counts.stalled,
        repeated_matches=tally.variety.repeated_matches,
        endings=commonest_first(counts.endings),
        scheduled=scheduled,
        complete=state.complete,
        standings=rows,
        titles=titles(tally),
        head_to_head={bot: {other: met.counts for other, met in own} for bot, own in against.items()},
        head_to_head_payoffs={
            bot: {other: round(met.mean_payoff, PAYOFF_DIGITS) for other, met in own}
            for bot, own in against.items()
            if rules.payoffs
        },
        timings={row.bot: _timing(tally.rows[row.bot]) for row in rows},
        not_entered=[
            NotEntered(bot=excluded_bot.bot, cause=excluded_bot.cause) for excluded_bot in state.excluded
        ],
        marks=state.marking.scheme if state.marking else None,
    )


def dice_document(state: TournamentState) -> Json:
    seed = state.seed
    shown = seed.value if state.complete or not seed.drawn else None
    earlier = {"earlier_seeds": sorted(set(seed.earlier.values()))} if seed.earlier else {}
    return {"version": 1, "seed_hash": seed.hash, "seed": shown, "seed_drawn": seed.drawn, **earlier}


def _timing(totals: BotTotals) -> Timing:
    # The order in which the times were added must not change how their mean is rounded.
    mean_ms = round(round(totals.thinking_ms, 2) / (totals.decisions or 1), 2)
    longest_answers = [totals.longest_answers[bar] for bar in range(len(TIME_STEPS_MS) + 1)]
    return Timing(
        decisions=totals.decisions, mean_ms=mean_ms, max_ms=totals.longest_ms, longest_answers=longest_answers
    )
