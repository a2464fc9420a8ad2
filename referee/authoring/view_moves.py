"""The part of `referee moves` that reads what a bot receives: a view, or a message that holds one."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from referee.game.contract import Json
from referee.game.plugin import Game
from referee.game.positions import SentView
from referee.game.registry import find_game, installed_games
from referee.inputs.errors import InputError, located
from referee.inputs.values import mapping


class ViewReader:
    """A reader of lines that hold views. It remembers the last `match_start`, for the views after it."""

    def __init__(self) -> None:
        self._match_start: Mapping[str, object] = {}

    @cached_property
    def _games(self) -> list[Game]:
        return [game for game in installed_games().games.values() if game.positions]

    def moves(self, line: Mapping[str, object], play: str | None) -> tuple[Sequence[str], Json | None]:
        if "match_start" in line:
            self._match_start = {}
            with located("match_start: "):
                start = mapping(line["match_start"], '{"game": "epervier", …}')
                self._match_start = {**start, "game": find_game(start.get("game")).name}
            if len(line) == 1:
                return [], None
        game, view = self._find_view(line)
        known = {**self._match_start, **line} if self._match_start.get("game") == game.name else line
        with located("options: "):
            options = mapping(known.get("options") or {}, "the options of match_start")
            options = mapping(options.get(game.encoder.arm, options), "the options of match_start")
        return game.load_positions().moves_from_view(SentView(view, options, known.get("seats")), play)

    def _find_view(self, data: Mapping[str, object]) -> tuple[Game, Mapping[str, object]]:
        for key in ("turn", "match_end", "view"):
            if key in data:
                with located(f"{key}: "):
                    data = mapping(data[key], "the one that a bot receives")
        for game in self._games:
            if (arm := game.encoder.arm) in data and self._match_start_allows(game):
                with located(f"{arm}: "):
                    return game, mapping(data[arm], "the view that a bot receives")
            if game.load_positions().is_view(data):
                return game, data
        labels = " or ".join(game.label for game in self._games)
        raise InputError(f'position: must be an object such as {{"game": …}}, or give a view of {labels}')

    def _match_start_allows(self, game: Game) -> bool:
        """Games with no messages of their own share one field, so only `match_start` tells them apart."""
        return game.encoder.arm == game.name or self._match_start.get("game") == game.name
