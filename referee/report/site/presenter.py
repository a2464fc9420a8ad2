"""The step between a game's data and a page. The viewer, the Live page and `referee play` all use it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from referee.game.contract import Json, Rules
from referee.game.plugin import Game
from referee.game.registry import find_game
from referee.game.text import Narrator
from referee.inputs.text import printable, printable_lines


class Presenter:
    """A converter from views and events, as bots receive them, to what a page's script draws."""

    def __init__(self, game: Game, language: str) -> None:
        self._game = game
        self._language = language
        self._words = game.translations(language)
        self._narrator = Narrator(language, self._words)
        self._has_own_script = game.read_file(GAME_SCRIPT) is not None

    @property
    def keyed_lists(self) -> Mapping[str, str]:
        """The long lists in what `view` returns, each with the field that tells its items apart."""
        return self._game.encoder.keyed_lists if self._has_own_script else {"pieces": "square"}

    def view(self, view: Json) -> Json:
        """A game's own script gets the view as it is. The default script gets a scene, or else text."""
        if self._has_own_script:
            return view
        if self._game.scene:
            return self._game.scene(view).to_json()
        return {"text": printable_lines(self._game.board_text(view))}

    def setup(self, rules: Rules) -> Json:
        """What stays the same for a whole match."""
        options = self._game.encoder.options(rules) if self._has_own_script else {}
        return {"sides": rules.sides, "options": options, "keyedLists": dict(self.keyed_lists)}

    def move(self, move: str, view: Json) -> Json:
        """The move's `ShownMove`, without the fields that are empty."""
        shown = self._game.text.show_move(move, view, self._narrator)
        shown = shown._replace(label=printable(shown.label))
        if self._game.scene and not shown.squares:
            shown = shown._replace(squares=self._game.scene(view).squares_of(move))
        return {key: value for key, value in shown._asdict().items() if value}

    def label(self, move: str, view: Json) -> str:
        return printable(self._game.text.show_move(move, view, self._narrator).label)

    def explain_turn(self, view: Json) -> str:
        return self._game.text.explain_turn(view, self._narrator)

    def story(self, events: Iterable[Json], bots: Sequence[str], view: Json | None = None) -> list[str]:
        """A sentence for each event, leaving out those that the game calls minor. `view` follows them."""
        text, narrator = (
            self._game.text,
            Narrator(self._language, self._words, player_names(tuple(bots)), view),
        )
        return [
            printable_lines(text.narrate(event, narrator)) for event in events if not text.is_minor(event)
        ]

    def story_of_change(self, before: Json, after: Json, bots: Sequence[str]) -> list[str]:
        narrator = Narrator(self._language, self._words, player_names(tuple(bots)), after)
        return [*map(printable_lines, self._game.text.narrate_change(before, narrator))]


GAME_SCRIPT = "web/game.js"


@cache
def presenter_of(game: str, language: str) -> Presenter:
    return Presenter(find_game(game), language)


@lru_cache(maxsize=64)
def player_names(bots: tuple[str, ...]) -> list[str]:
    """The name to show for each seat. A bot that holds several seats gets the seat's number added."""
    return [
        printable(bot) + (f" N°{seat}" if bots.count(bot) > 1 else "") for seat, bot in enumerate(bots, 1)
    ]
