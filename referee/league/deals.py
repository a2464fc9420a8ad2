"""Which stored matches a league keeps, and the seed for those that it has yet to play.

Anyone may read a league's store. So a seed is used only by the run that drew it: the next run keeps the deals
that were finished, and plays all the others on a new seed.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from referee.league.stored_results import PlayedMatch, delete_matches, played_matches
from referee.match import dice
from referee.match.scheduled import BotId
from referee.store.store import Store
from referee.store.tournament_state import SeatedDeal, Seed, TournamentState
from referee.tournament.schedule import scheduler_of


def with_new_seed(
    state: TournamentState,
    store: Store,
    written: str | None,
    *,
    fresh: bool,
    retry: bool,
    unseen: Collection[BotId] = (),
) -> TournamentState:
    """The state with its seed. This saves it, and deletes the matches that no longer count.

    The `unseen` bots play only on the new seed, whatever is stored.
    """
    earlier, stored = TournamentState.find(store), list(played_matches(store))
    seeds: set[str] = set()
    bots = set(state.bots) - set(unseen)
    if written is not None:
        seeds = {written}
    elif earlier and earlier.seed.drawn and not fresh:
        seeds = {earlier.seed.value, *earlier.seed.earlier.values()}
        # `referee run` lets a changed bot play deals that were already published.
        bots -= {bot for bot in earlier.bots if earlier.seed.could_be_known_to(bot)}
    scheduler = scheduler_of(state)
    usable = [
        match
        for match in stored
        if match.config_digest == scheduler.config_of(match.deal).digest and bots.issuperset(match.bots)
    ]
    kept = _finished_deals(usable, seeds, scheduler.matches_a_deal, retry)

    if written is not None:
        seed = Seed(written, drawn=False)
    elif earlier and _has_nothing_to_play(earlier, state) and kept.keys() >= set(store.schedule()):
        seed = earlier.seed
    else:
        by_match: dict[SeatedDeal, str] = {
            (tuple(bot.name for bot in match.bots), match.deal): kept[match.key]
            for match in usable
            if match.key in kept
        }
        seed = Seed(dice.draw_seed(), drawn=True, entered_while_secret=state.bots, earlier=by_match)
    state = replace(state, seed=seed)
    with store.transaction():
        delete_matches(store, (match.key for match in stored if match.key not in kept))
        store.cut_schedule(0)
        state.save(store)
    return state


def _has_nothing_to_play(earlier: TournamentState, state: TournamentState) -> bool:
    return (
        earlier.complete
        and earlier.seed.drawn
        and (earlier.bots, earlier.schedule, earlier.marking) == (state.bots, state.schedule, state.marking)
        and earlier.config.digest == state.config.digest
        and [start.digest for start in earlier.starts] == [start.digest for start in state.starts]
    )


def _finished_deals(
    matches: list[PlayedMatch], seeds: set[str], seatings: int, retry: bool
) -> dict[bytes, str]:
    """The seed of each match, by its key, whose table has played that deal in every seating."""

    @cache
    def seeds_of(deal: int) -> dict[bytes, str]:
        return {dice.deal_seed(seed, deal): seed for seed in seeds}

    deals: defaultdict[tuple[bytes, frozenset[BotId]], list[PlayedMatch]] = defaultdict(list)
    for match in matches:
        if match.seed in seeds_of(match.deal):
            deals[match.seed, frozenset(match.bots)].append(match)
    return {
        match.key: seeds_of(match.deal)[match.seed]
        for played in deals.values()
        if len(played) >= seatings and not (retry and any(match.faults for match in played))
        for match in played
    }
