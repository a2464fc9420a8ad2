"""Writes the page that `referee rules` prints for an OpenSpiel game, from what the game says of itself."""

import json

from referee.games.openspiel.parameters import FIXED_PARAMETERS
from referee.games.openspiel.rules import OpenSpielRules
from referee.games.openspiel.state import random_match
from referee.games.openspiel.views import tensor_shape

_GAMES_PAGE = "https://openspiel.readthedocs.io/en/latest/games.html"
_MOVES_SHOWN = 8
_RETURNS = {
    "ZERO_SUM": "They add up to zero.",
    "CONSTANT_SUM": "They always add up to the same number.",
    "GENERAL_SUM": "One seat's gain need not be another's loss.",
    "IDENTICAL": "All seats get the same, so every match is a tie. Compare the returns, not the ratings.",
}


def write_rules_page(rules: OpenSpielRules) -> str:
    sections = [_introduction(rules), _facts(rules), _options(rules), _for_bots(rules)]
    return "\n\n".join(sections) + "\n"


def _introduction(rules: OpenSpielRules) -> str:
    return (
        f"# {rules.label}\n\n"
        f"`{rules.name}` is played by the rules of {rules.engine}.\n"
        f"[OpenSpiel's list of games]({_GAMES_PAGE}) describes it.\n"
        "The seat with the highest return ranks first. A result's `details.returns` has each seat's return."
    )


def _facts(rules: OpenSpielRules) -> str:
    game, seats = rules.game, rules.seat_counts
    game_type = game.get_type()
    is_simultaneous = game_type.dynamics.name == "SIMULTANEOUS"
    has_chance = game_type.chance_mode.name != "DETERMINISTIC"
    returns = f"From {game.min_utility():g} to {game.max_utility():g}. {_RETURNS[game_type.utility.name]}"
    facts = {
        "Seats": f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else str(seats[0]),
        "Moves": "Chosen at the same time" if is_simultaneous else "In turns",
        "Chance": "Drawn from the deal's seed" if has_chance else "None",
        "Secrets": "Each seat sees only its own part" if rules.has_secrets else "None",
        "Returns": returns,
        "Length": f"A match is stopped after {rules.most_decisions:,} moves, if it has not ended",
    }
    heading = f"| | With {rules.seats} seats and the default options |\n|---|---|\n"
    return heading + "\n".join(f"| {name} | {fact} |" for name, fact in facts.items())


def _options(rules: OpenSpielRules) -> str:
    names = sorted(rules.game.get_type().parameter_specification)
    rows = [
        f"| `{name}` | {_default(rules, name)} |"
        for name in names
        if name != rules.players_key and name not in FIXED_PARAMETERS
    ]
    table = "\n".join(["| Option | Default |", "|---|---|", *rows])
    return f"## Options\n\n{table if rows else 'It has none.'}"


def _default(rules: OpenSpielRules, name: str) -> str:
    return f"`{json.dumps(rules.options[name])}`" if name in rules.options else "chosen by the game"


def _for_bots(rules: OpenSpielRules) -> str:
    state = rules.start()
    steps = random_match(state, seed=0)
    while state.chance:
        next(steps)
    moves, shape = state.moves(), tensor_shape(rules.game)
    examples = ", ".join(f"`{move}`" for move in moves[:_MOVES_SHOWN])
    if len(moves) > _MOVES_SHOWN:
        examples += f" and {len(moves) - _MOVES_SHOWN:,} more"
    tensor = f"Its `tensor` is a flat list of numbers, and its `shape` is {shape}."
    text = state.observe(state.seat).view["text"].strip("\n")
    return (
        "## For bots\n\n"
        f"The view is in `view.plain`. {tensor if shape else 'It has no `tensor`.'}\n"
        f"At the first move of one match, its `text` for seat {state.seat} is:\n\n"
        f"```text\n{text}\n```\n\n"
        f"The legal moves there are {examples}."
    )
