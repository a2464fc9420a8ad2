"""The names of OpenSpiel's own bots, and which matches each can play."""

from referee.game.contract import Rules
from referee.game.plugin import BuiltInBot
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.library import load_pyspiel
from referee.games.openspiel.rules import OpenSpielRules
from referee.games.openspiel.wrappers import played_game
from referee.translations.message import Message


def all_bots() -> dict[str, BuiltInBot]:
    pyspiel = load_pyspiel()
    roshambo_names = pyspiel.roshambo_bot_names() if hasattr(pyspiel, "roshambo_bot_names") else []
    roshambo = BuiltInBot(f"{__package__}.roshambo:RoshamboBot", refusal=_roshambo_refusal)
    return _MCTS | {f"openspiel:{name}": roshambo._replace(arguments=(name,)) for name in roshambo_names}


def usual_bots(short_name: str) -> dict[str, BuiltInBot]:
    """Those that a person is offered as opponents in this game."""
    game_type = game_types()[short_name]
    is_open = (game_type.dynamics.name, game_type.information.name) == ("SEQUENTIAL", "PERFECT_INFORMATION")
    return _MCTS if is_open else {}


def _mcts_refusal(rules: Rules) -> Message | None:
    assert isinstance(rules, OpenSpielRules)
    if rules.has_secrets:
        return Message("built_ins.needs_whole_state")
    if rules.game.get_type().dynamics.name != "SEQUENTIAL":
        return Message("built_ins.needs_turns")
    if played_game(rules.short_name, rules.options) == "quoridor" and rules.seats > 2:
        return Message("built_ins.uncorrected_rules")
    return None


def _roshambo_refusal(rules: Rules) -> Message | None:
    if rules.name != "openspiel:repeated_game" or rules.options["stage_game"]["name"] != "matrix_rps":
        return Message("built_ins.only_roshambo")
    if rules.options["num_repetitions"] > (most := load_pyspiel().ROSHAMBO_NUM_THROWS):
        return Message("built_ins.too_many_throws", most=most)
    return None


_MCTS = {"openspiel:mcts": BuiltInBot(f"{__package__}.mcts:MctsBot", refusal=_mcts_refusal)}
