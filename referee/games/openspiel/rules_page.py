"""Writes the page that `referee rules` prints for an OpenSpiel game.

The drawn games have their rules written in `pages/`. The rest of a page is what the game says of itself.
"""

import json
from collections.abc import Iterator

from referee.game.registry import find_game
from referee.games.openspiel.catalogue import game_types
from referee.games.openspiel.parameters import FIXED_PARAMETERS
from referee.games.openspiel.rules import OpenSpielRules
from referee.games.openspiel.seats import players_parameter
from referee.games.openspiel.state import random_match
from referee.games.openspiel.views import tensor_shape
from referee.games.openspiel.wrappers import WRAPPERS, layers
from referee.translations.numbers import local_number

_GAMES_PAGE = "https://openspiel.readthedocs.io/en/latest/games.html"
_MOVES_SHOWN = 8


class RulesPage:
    """The page of one game, in one language."""

    def __init__(self, rules: OpenSpielRules, language: str) -> None:
        self._game, self._rules, self._language = find_game(rules.name), rules, language
        self._words = self._game.translations(language)["rules_page"]
        self._has_defaults = rules.options == type(rules).configure({}).options

    def write(self) -> str:
        return f"{self.for_players()}\n\n{self._for_bots()}\n"

    def for_players(self) -> str:
        names = self._game.translations(self._language).get("games", {})
        title = f"# {names.get(self._rules.name, self._rules.label)}"
        return "\n\n".join([title, *self._how_to_play(), self._facts(), self._options()])

    def _say(self, key: str, *values: object) -> str:
        return str(self._words[key]).format(*values)

    def _number(self, value: float) -> str:
        return local_number(f"{value:,.10g}", self._language)

    def _how_to_play(self) -> Iterator[str]:
        """A wrapper's paragraphs are followed by those of the game that it holds."""
        written = None
        for name, _ in layers(self._rules.short_name, self._rules.options):
            if name in WRAPPERS:
                yield f"{self._words['wrappers'][name]}\n{self._say('inner', WRAPPERS[name].inner_key)}"
            pages = (
                self._game.read_file(f"pages/{name}.{language}.md") for language in (self._language, "en")
            )
            if written := next(filter(None, pages), None):
                yield written.strip()
        engine = self._say("engine", self._rules.name, self._rules.engine)
        described = [] if written else [self._say("described", _GAMES_PAGE)]
        yield "\n".join([engine, *described, self._say("payoff")])

    def _facts(self) -> str:
        rules, say = self._rules, self._say
        game_type, seats, payoffs = rules.game.get_type(), rules.seat_counts, rules.payoffs
        lowest, highest = self._number(payoffs.lowest), self._number(payoffs.highest)
        facts = {
            "seats": say("range", seats[0], seats[-1]) if len(seats) > 1 else str(seats[0]),
            "moves": say("simultaneous" if game_type.dynamics.name == "SIMULTANEOUS" else "in_turns"),
            "chance": say("none" if game_type.chance_mode.name == "DETERMINISTIC" else "seeded"),
            "secrets": say("own_part" if rules.has_secrets else "none"),
            "payoffs": say("payoff_range", lowest, highest, self._words["kinds"][payoffs.kind]),
            "ranked_by": self._words["rankings"][rules.rank_by],
            "length": say("stopped", self._number(rules.most_decisions)),
        }
        heading = f"| | {say('defaults' if self._has_defaults else 'in_force', rules.seats)} |\n|---|---|\n"
        return heading + "\n".join(f"| {say(name)} | {fact} |" for name, fact in facts.items())

    def _options(self) -> str:
        short_name, say = self._rules.short_name, self._say
        rows = [
            f"| `{name}` | {self._value(name)} |"
            for name in sorted(game_types()[short_name].parameter_specification)
            if name != players_parameter(short_name) and name not in FIXED_PARAMETERS
        ]
        value = say("default" if self._has_defaults else "value")
        table = "\n".join([f"| {say('option')} | {value} |", "|---|---|", *rows])
        return f"## {say('options')}\n\n{table if rows else say('no_options')}"

    def _value(self, name: str) -> str:
        options = self._rules.options
        return f"`{json.dumps(options[name])}`" if name in options else self._say("own_default")

    def _for_bots(self) -> str:
        state, say = self._rules.start(), self._say
        steps = random_match(state, seed=0)
        while state.chance:
            next(steps)
        moves, shape, view = state.moves(), tensor_shape(self._rules.game), state.observe(state.seat).view
        examples = ", ".join(f"`{move}`" for move in moves[:_MOVES_SHOWN])
        if len(moves) > _MOVES_SHOWN:
            examples = say("more", examples, self._number(len(moves) - _MOVES_SHOWN))
        keys = ", ".join(f"`{key}`" for key in view)
        text = view["text"].strip("\n")
        shown = f"{say('text', state.seat)}\n\n```text\n{text}\n```" if text else say("no_text", state.seat)
        return (
            f"## {say('for_bots')}\n\n"
            f"{say('view', keys)} {say('tensor', shape) if shape else say('no_tensor')}\n"
            f"{shown}\n\n{say('legal', examples)}"
        )
