"""The ways in of the commands about games: `games`, `rules`, `moves`, `positions` and `new`."""

from collections.abc import Callable, Iterator

from referee.api._arguments import MatchKeys
from referee.authoring.check_steps import describe_step
from referee.authoring.kits import copy_kit, first_match
from referee.authoring.legal_moves import answer_lines
from referee.authoring.new_game import start_game
from referee.authoring.position_cases import draw_cases
from referee.game.contract import Json
from referee.game.registry import find_game, installed_games
from referee.inputs.errors import located
from referee.inputs.values import one_of

__all__ = [
    "answer_lines",
    "check_game",
    "copy_kit",
    "first_match",
    "games_of_family",
    "installed_games",
    "position_cases",
    "rules_page",
    "start_game",
]


def games_of_family(family: str) -> list[str]:
    families = installed_games().families
    name = one_of(family, families)
    return [f"{name}:{member}" for member in families[name].members()]


def rules_page(game: str, language: str) -> str:
    with located("GAME: "):
        return find_game(game).rules_page(language)


def position_cases(game: str, count: int, seed: int, on_notice: Callable[[str], None]) -> Iterator[Json]:
    with located("GAME: "):
        found = find_game(game)
        topics = len(found.load_positions().topics)
    yield from draw_cases(found, count, seed)
    if count < topics:
        on_notice(f"To cover every rule of {found.label}, use --count {topics} or more.")


def check_game(game: str, seats: int | None, keys: MatchKeys, on_step: Callable[[str], None]) -> bool:
    """Whether the game keeps the contract. `on_step` is given the text of each step."""
    from referee.authoring.conformance import run_tests  # these two are slow to import
    from referee.tournament.match_settings import read_match_config

    passed = True
    for number, step in enumerate(run_tests(read_match_config(game, seats, keys).rules), 1):
        on_step(describe_step(number, step))
        passed = passed and not step.problem
    return passed
