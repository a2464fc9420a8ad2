"""Writes the page that `referee rules` prints for an OpenSpiel game, from what the game says of itself."""

import json

from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.parameters import FIXED_PARAMETERS
from referee.games.openspiel.rules import OpenSpielRules
from referee.games.openspiel.seats import players_parameter
from referee.games.openspiel.state import random_match
from referee.games.openspiel.views import tensor_shape
from referee.games.openspiel.wrappers import WRAPPERS

_GAMES_PAGE = "https://openspiel.readthedocs.io/en/latest/games.html"
_MOVES_SHOWN = 8
_KINDS = {
    "constant-sum": "What one seat loses, the others gain.",
    "general-sum": "One seat's gain need not be another's loss.",
    "cooperative": "All seats get the same, so a bot is ranked by its mean payoff with all its partners.",
}
_RANKED_BY = {"wins": "Wins", "payoff": "Mean payoff"}


def write_rules_page(rules: OpenSpielRules) -> str:
    sections = [_introduction(rules), _facts(rules), _options(rules), _for_bots(rules)]
    return "\n\n".join(sections) + "\n"


def _introduction(rules: OpenSpielRules) -> str:
    lines = [f"# {rules.label}\n", f"`{rules.name}` is played by the rules of {rules.engine}."]
    if wrapper := WRAPPERS.get(rules.short_name):
        lines.append(wrapper.summary)
        lines.append(f"`{wrapper.inner_key}` is a game's name, with any parameters, as in `name(key=value)`.")
    else:
        lines.append(f"[OpenSpiel's list of games]({_GAMES_PAGE}) describes it.")
    lines.append("A seat's payoff is its return, and the highest ranks first. A forfeit is paid the lowest.")
    return "\n".join(lines)


def _facts(rules: OpenSpielRules) -> str:
    game_type, seats, payoffs = rules.game.get_type(), rules.seat_counts, rules.payoffs
    is_simultaneous = game_type.dynamics.name == "SIMULTANEOUS"
    has_chance = game_type.chance_mode.name != "DETERMINISTIC"
    facts = {
        "Seats": f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else str(seats[0]),
        "Moves": "Chosen at the same time" if is_simultaneous else "In turns",
        "Chance": "Drawn from the deal's seed" if has_chance else "None",
        "Secrets": "Each seat sees only its own part" if rules.has_secrets else "None",
        "Payoffs": f"From {payoffs.lowest:g} to {payoffs.highest:g}. {_KINDS[payoffs.kind]}",
        "Bots are ranked by": _RANKED_BY[rules.rank_by],
        "Length": f"A match is stopped after {rules.most_decisions:,} moves, if it has not ended",
    }
    heading = f"| | With {rules.seats} seats and the default options |\n|---|---|\n"
    return heading + "\n".join(f"| {name} | {fact} |" for name, fact in facts.items())


def _options(rules: OpenSpielRules) -> str:
    names = sorted(game_types()[rules.short_name].parameter_specification)
    rows = [
        f"| `{name}` | {_default(rules, name)} |"
        for name in names
        if name != players_parameter(rules.short_name) and name not in FIXED_PARAMETERS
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
    shown = f":\n\n```text\n{text}\n```" if text else " empty."
    return (
        "## For bots\n\n"
        f"The view is in `view.plain`. {tensor if shape else 'It has no `tensor`.'}\n"
        f"At the first move of one match, its `text` for seat {state.seat} is{shown}\n\n"
        f"The legal moves there are {examples}."
    )
