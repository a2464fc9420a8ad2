"""What each decision of a match cost, beside the best play that the evaluator knows."""

import copy
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from referee.analysis.luck import rounded
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.match.match import Match
from referee.match.record import PlayedBy, Record, Step
from referee.match.replay import decisions
from referee.protocol.messages import SeatMessages
from referee.v1.referee_pb2 import MatchStart, Turn

_ACCEPTED_SHARE = 1 / 3


class Decision(NamedTuple):
    """One choice of a bot. The moves of one turn, such as the halves of a split roll, are one choice."""

    step: int
    """Where in the history, counted from 1, the bot first left the best play, or else began its turn."""
    seat: int
    role: str
    phase: str
    move: str
    best: str
    cost: float
    """The points that the whole turn gave up."""

    def to_json(self) -> Json:
        return self._asdict()


class Position(NamedTuple):
    """What a seat saw at one step, with the moves from there to the end of its turn."""

    board: str
    played: list[str]
    better: list[str]


class _Judge:
    """Asks the evaluator about a match's positions, with only what each seat's messages say."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.game = find_game(match.config.rules.name)
        self.evaluator = self.game.load_evaluator()
        self._messages = {seat: SeatMessages(match, seat) for seat in match.seats}
        self._starts = {
            seat: MatchStart(**messages.match_start()["match_start"])
            for seat, messages in self._messages.items()
        }

    def turn(self, seat: int) -> Turn:
        return Turn(**self._messages[seat].turn(len(self.match.history) + 1)["turn"])

    def view(self, seat: int) -> Json:
        return self.game.encoder.view(self.match.observe(seat).view)

    def decision(self, seat: int, turn: Turn, move: str) -> Decision:
        values = self.evaluator.move_values(self._starts[seat], turn)
        best = max(values, key=values.__getitem__)
        cost = rounded(values[best] - values[move])
        role, phase = self.evaluator.role(self._starts[seat], turn), self.game.phase(self.view(seat))
        return Decision(len(self.match.history) + 1, seat, role, phase, move, best if cost else move, cost)

    def move_values(self, seat: int) -> Mapping[str, float]:
        return self.evaluator.move_values(self._starts[seat], self.turn(seat))


def judge_decisions(record: Record) -> list[Decision]:
    """Every decision that a bot made. Moves that were forced, or played by the referee, are left out."""
    judge = _Judge(Match(record.scheduled))
    judged: list[Decision] = []
    last_step = -1
    for seat, step in _seats_asked(judge.match, record):
        turn = judge.turn(seat)
        if step.by is not PlayedBy.BOT:
            continue
        decision = judge.decision(seat, turn, step.text)
        follows_own_move = decision.step == last_step + 1 and judged[-1].seat == seat
        last_step = decision.step
        if follows_own_move and judge.evaluator.continues_turn(turn):
            decision = _joined(judged.pop(), decision)
        judged.append(decision)
    return judged


def position_of(record: Record, decision: Decision) -> Position:
    """The position in which the decision was made."""
    judge = _Judge(match := Match(record.scheduled))
    next(seat for seat, _ in _seats_asked(match, record) if len(match.history) + 1 == decision.step)

    def recorded(turn: Turn, branch: _Judge) -> str | None:
        step = record.history[len(branch.match.history) :][:1]
        return step[0].text if step and step[0].by is PlayedBy.BOT else None

    def best(turn: Turn, branch: _Judge) -> str:
        return branch.decision(decision.seat, turn, turn.moves[0]).best

    return Position(
        judge.game.board_text(judge.view(decision.seat)),
        _whole_turn(match, decision.seat, decision.move, recorded),
        _whole_turn(match, decision.seat, decision.best, best),
    )


def accepted_moves(record: Record, decision: Decision, moves: int) -> tuple[int, list[str]]:
    """The costliest step among the decision's `moves`, and the moves that avoid most of that step's cost."""
    judge, tests = _Judge(match := Match(record.scheduled)), []
    for seat, step in _seats_asked(match, record):
        if (number := len(match.history) + 1) >= decision.step + moves:
            break
        if number >= decision.step:
            values = judge.move_values(seat)
            best_first = sorted(values, key=lambda move: -values[move])
            cost = values[best_first[0]] - values[step.text]
            least = values[best_first[0]] - _ACCEPTED_SHARE * cost
            tests.append((cost, number, [move for move in best_first if values[move] >= least]))
    return max(tests)[1:]


def _seats_asked(match: Match, record: Record) -> Iterator[tuple[int, Step]]:
    """Each seat as it is asked, with the step that followed."""
    for due in decisions(match, record):
        if isinstance(due, int) and len(match.history) < len(record.history):
            yield due, record.history[len(match.history)]


def _joined(first: Decision, second: Decision) -> Decision:
    named = second if second.cost and not first.cost else first
    return named._replace(cost=rounded(first.cost + second.cost))


def _whole_turn(
    match: Match, seat: int, first: str, choose: Callable[[Turn, _Judge], str | None]
) -> list[str]:
    """`first`, and the moves that `choose` then makes to finish the turn. It plays on a copy of the match."""
    shared = (match.scheduled, match.config, match.config.rules)
    branch = _Judge(copy.deepcopy(match, {id(part): part for part in shared}))
    moves: list[str] = []
    move: str | None = first
    while move is not None:
        moves.append(move)
        branch.match.answer(move, 0.0)
        steps = len(branch.match.history)
        if branch.match.advance() != seat or len(branch.match.history) > steps:
            break
        turn = branch.turn(seat)
        move = choose(turn, branch) if branch.evaluator.continues_turn(turn) else None
    return moves
