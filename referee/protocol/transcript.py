"""A match's moves so far, as an engine reads them."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from referee.game.contract import State
from referee.game.registry import find_game
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.record import PlayedBy, Step


class Transcript:
    """The engines of a match share one, so that each move is written only once."""

    def __init__(self, config: MatchConfig, history: Sequence[Step] = ()) -> None:
        """If the `history` ends before the chance that sets up the board, its first outcome is taken."""
        rules, start = config.rules, config.start
        state = rules.start_at(start.position) if start and start.position is not None else rules.start()
        opening = [Step(0, PlayedBy.REFEREE, text) for text in start.steps] if start else []
        steps = iter([*opening, *history])
        while state.chance:
            step = next(steps, None)
            state.resolve(step.text if step else state.chance.outcomes[0])

        notation = find_game(rules.name).load_notation()
        assert notation is not None
        self.notation = notation(rules, state)
        self.moves: list[str] = []
        """Every move since the notation's `start`, beginning with those of the opening."""
        self.forced: list[tuple[int, int]] = []
        """For each move that the rules played without asking: its seat, and how many moves came before."""
        for step in steps:
            self.add(state, step)
            state.play(step.text)

    def add(self, state: State, step: Step) -> None:
        """Note the move that is about to be played in that state."""
        if step.by is PlayedBy.RULES:
            self.forced.append((step.seat, len(self.moves)))
        self.moves.append(self.notation.write(state, step.text))


_TRANSCRIPTS: WeakKeyDictionary[Match, Transcript] = WeakKeyDictionary()


def transcript_of(match: Match) -> Transcript:
    """The transcript of a match that has reached a decision. From then on it follows the match."""
    if (transcript := _TRANSCRIPTS.get(match)) is None:
        transcript = _TRANSCRIPTS[match] = Transcript(match.config, match.history)
        match.before_move = transcript.add
    return transcript
