"""Who plays what: from the command line, or from the page that starts a new match."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from referee.build.built_ins import bots_that_play
from referee.build.sources import Source
from referee.game.contract import MOST_SEATS, Json, Rules
from referee.game.plugin import Game
from referee.game.registry import find_game, installed_games
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable
from referee.inputs.values import one_of, quote
from referee.match import dice
from referee.match.config import MatchConfig
from referee.models.ledger import Ledger
from referee.report.site.about import goal_of
from referee.report.site.words import translations
from referee.tournament.book import Reading
from referee.tournament.match_settings import config_under, read_match_config
from referee.tournament.model_budget import read_budget
from referee.tournament.players import Player, find_players
from referee.tournament.starts import open_book, starts_that_fit

_USUAL_OPPONENT = "greedy"


@dataclass(frozen=True)
class PlannedMatch:
    """One match for a person to play."""

    config: MatchConfig
    bots: Sequence[str]
    """The opponents as the command line or the form named them."""
    opponents: Sequence[Player]
    seat: int
    """The person's seat, or 0 to leave that to the seating roll."""
    seed: str
    ledger: Ledger
    """What any language models are charged to, in this match and in the command's others."""

    def form_values(self) -> Json:
        """What the page that starts a new match is filled in with, to play this one again."""
        rules = self.config.rules
        game = {"game": rules.name, "seats": rules.seats, "mode": rules.variant}
        return game | {"seat": self.seat, "opponents": list(self.bots)}


@dataclass(frozen=True)
class LineupMenu:
    """The command line of `referee play`. Its bots and its flags are also offered for later matches."""

    game: str
    bots: Sequence[str]
    keys: Mapping[str, Any]
    notify: Callable[[str], None]

    def first(self, seed: str | None, in_order: bool, start: str | None) -> PlannedMatch:
        """`start` is what `--from` takes. With a file, the match begins at its first position that fits."""
        seats = len(self.bots) + 1 if self.bots else None
        if start:
            with located("--from: "):
                starts = open_book(
                    start, Reading(self.game, self.keys.get("options", {})), self.notify
                ).checked
            position, *_ = starts_that_fit(
                starts,
                self.game,
                lambda rules: seats in (None, rules.seats),
                f"for {seats} players" if seats else "",
                self.notify,
            )
            config = position.config(config_under(position.rules, self.keys))
        else:
            config = read_match_config(self.game, seats, self.keys)
        seat = 1 if in_order else (config.new_state().seat or 1) if start else 0
        bots = self.bots or [self._opponents(find_game(self.game))[0]] * (config.rules.seats - 1)
        players = self._own_players or find_players(bots, self.game, self.notify, self.keys)
        for player in players:
            if isinstance(player, Source):
                player.check_suits(config.rules)
        return PlannedMatch(config, bots, players, seat, seed or dice.draw_seed(), self._ledger)

    def offers(self, language: str) -> list[Json]:
        """What the page offers: each game with its modes and its opponents, the command line's game first."""
        menu = []
        for game in self._games().values():
            words = translations(game.name, language)
            modes = [
                {
                    "name": name,
                    "label": words.get("modes", {}).get(name, ""),
                    "seats": rules.seats,
                    "sides": rules.sides,
                    "colours": _colours(game, rules, words),
                    "goal": goal_of(rules, language),
                }
                for name, rules in self._modes(game).items()
            ]
            opponents = [[bot, printable(self._label(bot))] for bot in self._opponents(game)]
            label = words.get("games", {}).get(game.name, game.label)
            menu.append({"name": game.name, "label": label, "modes": modes, "opponents": opponents})
        return menu

    def chosen(self, game_name: str, mode: str, opponents: Sequence[str], seat: int) -> PlannedMatch:
        """Only what `offers` lists is accepted, so a page cannot start any other program."""
        game = self._games()[one_of(game_name, self._games())]
        rules = self._modes(game)[one_of(mode, self._modes(game))]
        if len(opponents) != rules.seats - 1 or not 0 <= seat <= rules.seats:
            raise InputError(f"the mode {quote(mode)} has {rules.seats} seats")
        bots = [one_of(bot, self._opponents(game)) for bot in opponents]
        config = config_under(rules, self.keys)
        return PlannedMatch(
            config,
            bots,
            find_players(bots, game.name, self.notify, self.keys),
            seat,
            dice.draw_seed(),
            self._ledger,
        )

    def first_mode(self, game_name: str) -> Rules | None:
        """The rules that the page offers first for that game."""
        return next(iter(self._modes(find_game(game_name)).values()), None)

    @cached_property
    def _own_players(self) -> list[Player]:
        return find_players(self.bots, self.game, self.notify, self.keys)

    def _label(self, bot: str) -> str:
        """The name that it plays under, if no other has it. An engine or a model is typed at great length."""
        names = {typed: player.name for typed, player in zip(self.bots, self._own_players, strict=True)}
        return names[bot] if bot in names and [*names.values()].count(names[bot]) == 1 else bot

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(read_budget(self.keys))

    def _games(self) -> dict[str, Game]:
        own = find_game(self.game)
        return {own.name: own} | {name: find_game(name) for name in installed_games().games}

    def _modes(self, game: Game) -> dict[str, Rules]:
        """The game's modes or else its numbers of seats, each with the command line's options if they fit."""
        given = self.keys.get("options", {}) if game is find_game(self.game) else {}
        ways: dict[str, tuple[Json, int | None]] = {mode: ({"mode": mode}, None) for mode in game.modes}
        ways = ways or {str(seats): ({}, seats) for seats in game.rules.seat_counts[:MOST_SEATS]}
        modes = {}
        for name, (options, seats) in ways.items():
            for tried in {**given, **options}, options:
                with suppress(InputError):
                    modes[name] = game.rules.configure(tried, seats)
                    break
        return modes

    def _opponents(self, game: Game) -> list[str]:
        own = [bot for bot in self.bots if game is find_game(self.game)]
        able = dict.fromkeys(name for rules in self._modes(game).values() for name in bots_that_play(rules))
        built_in = sorted(able, key=lambda name: name != _USUAL_OPPONENT)
        return list(dict.fromkeys([*own, *built_in]))


def _colours(game: Game, rules: Rules, words: Json) -> list[str]:
    """What each seat plays with, such as White or Crosses, if the game's scene says."""
    scene = game.scene and game.scene(game.encoder.view(rules.start().observe(1).view))
    return (
        [words["scene"].get(player.colour or player.shape, "") for player in scene.players] if scene else []
    )
