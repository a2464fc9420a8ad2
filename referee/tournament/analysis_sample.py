"""The few matches that are analysed after a tournament, so that its site can show each bot's worst moves."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, zip_longest

from referee.analysis.folder import DECISIONS, ROLLS, open_analysis
from referee.game.registry import find_game
from referee.match.record import Result
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.workers.helper_pool import HelperPool

log = logging.getLogger(__name__)

_MOST_FOR_A_BOT = 5


def analyse_sample(
    store: Store, notify: Callable[[str], None] = log.warning, helpers: HelperPool | None = None
) -> None:
    """Analyse what is missing of a finished tournament's sample. Without `helpers` it uses one core."""
    state = TournamentState.load(store)
    site, game = state.site, find_game(state.config.rules.name)
    if not (state.complete and site.analysis_s and site.replays and game.evaluator):
        return
    try:
        # The time is counted in decisions and not on a clock, so that every machine takes the same sample.
        most_decisions = int(1000 * site.analysis_s / game.load_evaluator().usual_decision_ms)
        if sample := choose_sample(store.results(), most_decisions)[: site.replays]:
            with open_analysis(store) as analysis:
                analysis.judge(sample, [ROLLS, DECISIONS], helpers=helpers)
    except Exception as error:  # a game's evaluator may fail in any way, and must not cost the results
        notify(f"The site lacks some analyses: {type(error).__name__}: {error}")


def choose_sample(results: Iterable[Result], most_decisions: int) -> list[Result]:
    """Matches with at most that many decisions in all. The bots take turns, each with its first losses first.

    A match with a forfeit comes last, because the fault explains it.
    """
    candidates: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if 0 < result.decisions <= most_decisions:
            for bot in set(result.bots):
                own = candidates[bot]
                if len(own) < _MOST_FOR_A_BOT or _priority(bot, result) < _priority(bot, own[-1]):
                    own.append(result)
                    own.sort(key=lambda match: _priority(bot, match))
                    del own[_MOST_FOR_A_BOT:]
    sample: dict[str, Result] = {}
    for match in chain.from_iterable(zip_longest(*(candidates[bot] for bot in sorted(candidates)))):
        if match and match.id not in sample and match.decisions <= most_decisions:
            sample[match.id] = match
            most_decisions -= match.decisions
    return list(sample.values())


def _priority(bot: str, result: Result) -> tuple[bool, bool]:
    return bool(result.withdrawn), result.ranks[result.bots.index(bot)] == 1
