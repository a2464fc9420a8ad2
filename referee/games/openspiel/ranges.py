"""The lowest and the highest return of a game, where those that OpenSpiel declares are false or too wide."""

from collections.abc import Callable

from referee.game.contract import Json
from referee.games.openspiel.library import SpielGame

Range = tuple[float, float]


def true_range(game: SpielGame, parameters: Json) -> Range:
    corrected = _CORRECTED.get(game.get_type().short_name)
    lowest, highest = corrected(game, parameters) if corrected else (game.min_utility(), game.max_utility())
    return float(lowest), float(highest)


def _coin_game(game: SpielGame, parameters: Json) -> Range:
    """A seat gets its own coins squared, plus the other seats' squared, less nobody's squared."""
    own = parameters["num_coins_per_color"]
    others, nobodys = own * (game.num_players() - 1), own * parameters["num_extra_coin_colors"]
    return -(nobodys**2), own**2 + others**2


def _colored_trails(game: SpielGame, parameters: Json) -> Range:
    """The worst and the best of all the trades on its ten boards."""
    return -95, 90


def _cribbage(game: SpielGame, parameters: Json) -> Range:
    """A side on 120 points still counts its hands and the crib, each worth up to 29."""
    bonus, seats = parameters["winner_bonus_reward"], game.num_players()
    if seats == 4:
        most_points, bonuses = 120 + 3 * 29, (bonus / 2, -bonus / 2)
    else:
        most_points, bonuses = 120 + 2 * 29, (bonus, -bonus / (seats - 1))
    return min(bonuses), most_points + max(bonuses)


def _gin_rummy(game: SpielGame, parameters: Json) -> Range:
    """A hand has at most 98 points of deadwood, and that of a seat that knocks has at most 10."""
    gin_bonus = parameters["gin_bonus"]
    gin = 98 + max(gin_bonus, 0)
    undercut = max(10, -gin_bonus) + abs(parameters["undercut_bonus"])
    return -max(gin, undercut), max(gin, undercut)


def _goofspiel(game: SpielGame, parameters: Json) -> Range:
    """OpenSpiel rounds the lowest point difference towards zero."""
    if parameters["returns_type"] == "point_difference":
        return -game.max_utility() / (game.num_players() - 1), game.max_utility()
    return game.min_utility(), game.max_utility()


def _hearts(game: SpielGame, parameters: Json) -> Range:
    """A seat that takes the jack of diamonds has taken a trick, so it gets one bonus at most."""
    return 0, 26 + max(10 * parameters["jd_bonus"], 5 * parameters["avoid_all_tricks_bonus"])


def _laser_tag(game: SpielGame, parameters: Json) -> Range:
    """Being tagged costs nothing unless the game is zero-sum."""
    return game.min_utility() if parameters["zero_sum"] else 0, game.max_utility()


def _maedn(game: SpielGame, parameters: Json) -> Range:
    return -1, game.num_players() - 1


def _one_winner(game: SpielGame, parameters: Json) -> Range:
    return -1 / (game.num_players() - 1), 1


def _spades(game: SpielGame, parameters: Json) -> Range:
    """A match is one hand. The worst is two failed nils and ten bags, the best a nil and 13 tricks."""
    worst, best = -290, 230
    can_end_the_game = parameters["mercy_threshold"] >= worst or parameters["win_threshold"] <= best
    bonus = abs(parameters["win_or_loss_bonus"]) if can_end_the_game else 0
    return worst - bonus, best + bonus


def _skat(game: SpielGame, parameters: Json) -> Range:
    """The soloist gets its card points less 60, as a share of all 120."""
    return -0.5, 0.5


_CORRECTED: dict[str, Callable[[SpielGame, Json], Range]] = {
    "coin_game": _coin_game,
    "colored_trails": _colored_trails,
    "cribbage": _cribbage,
    "gin_rummy": _gin_rummy,
    "goofspiel": _goofspiel,
    "hearts": _hearts,
    "laser_tag": _laser_tag,
    "maedn": _maedn,
    "pig": _one_winner,
    "quoridor": _one_winner,
    "skat": _skat,
    "spades": _spades,
}
