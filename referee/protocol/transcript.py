"""A match's moves so far, as an engine reads them."""

from weakref import WeakKeyDictionary

from referee.game.notation import Notation
from referee.game.registry import find_game
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.record import PlayedBy


def new_notation(config: MatchConfig) -> Notation:
    """The game's notation, at the written position if the match has one, and before any step."""
    notation = find_game(config.rules.name).load_notation()
    assert notation is not None
    return notation(config.rules, config.start.position if config.start else None)


class Transcript:
    """The engines of a match share one, so that each move is written only once."""

    def __init__(self, config: MatchConfig) -> None:
        self.notation = new_notation(config)
        self.moves: list[str] = []
        """Every move since the notation's `start`, beginning with those of the opening."""
        self.forced: list[tuple[int, int]] = []
        """For each move that the rules played without asking: its seat, and how many moves came before."""
        self._steps_followed = 0
        for step in config.start.steps if config.start else ():
            self._add(step)

    def follow(self, match: Match) -> None:
        for step in match.history[self._steps_followed :]:
            if step.by is PlayedBy.RULES:
                self.forced.append((step.seat, len(self.moves)))
            self._add(step.text)
        self._steps_followed = len(match.history)

    def _add(self, step: str) -> None:
        if move := self.notation.play(step):
            self.moves.append(move)


_TRANSCRIPTS: WeakKeyDictionary[Match, Transcript] = WeakKeyDictionary()


def transcript_of(match: Match) -> Transcript:
    if match not in _TRANSCRIPTS:
        _TRANSCRIPTS[match] = Transcript(match.config)
    transcript = _TRANSCRIPTS[match]
    transcript.follow(match)
    return transcript
