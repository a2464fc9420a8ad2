"""The cost of each decision in a match: how far it fell short of the best play that the evaluator knows."""

import copy
from collections.abc import Callable, Iterator
from typing import NamedTuple

from referee.analysis.luck import rounded
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.match.match import Match
from referee.match.record import PlayedBy, Record, Step
from referee.match.replay import decisions
from referee.protocol.messages import SeatMessages
from referee.v1.referee_pb2 import MatchStart, Turn

_ACCEPTED_SHARE_OF_COST = 1 / 3
"""A test made from a mistake accepts any move that costs at most this share of what the mistake cost."""


class Decision(NamedTuple):
    """One choice of a bot. The moves of one turn, such as the halves of a split roll, are one choice."""

    step: int
    """The step of the turn's first mistake, or of its first move if it has none. Steps count from 1."""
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
    """The board that a seat saw at one step, with two ways to finish its turn from there."""

    board: str
    played: list[str]
    better: list[str]


class AcceptedMoves(NamedTuple):
    """The moves that are good enough at one step of a match, best first."""

    step: int
    moves: list[str]


class _Judge:
    """A match together with its game's evaluator. The evaluator is told only what the seat was told."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self._game = find_game(match.config.rules.name)
        self._evaluator = self._game.load_evaluator()
        self._messages = {seat: SeatMessages(match, seat) for seat in match.seats}
        self._starts = {
            seat: MatchStart(**messages.match_start()["match_start"])
            for seat, messages in self._messages.items()
        }

    @property
    def step(self) -> int:
        """The number of the step that is about to be played."""
        return len(self.match.history) + 1

    def replay(self, record: Record) -> Iterator[tuple[int, Step]]:
        """Play the record in the match. Before each answer, yield the seat that is asked and its step."""
        for seat_or_fault in decisions(self.match, record):
            if isinstance(seat_or_fault, int) and self.step <= len(record.history):
                yield seat_or_fault, record.history[self.step - 1]

    def copy(self) -> "_Judge":
        """A judge of a copy of the match, in which other moves can be tried."""
        unchanging = (self.match.scheduled, self.match.config, self.match.config.rules)
        already_copied = {id(part): part for part in unchanging}
        return _Judge(copy.deepcopy(self.match, already_copied))

    def turn(self, seat: int) -> Turn:
        """The seat's next message, with the events since its last one."""
        return Turn(**self._messages[seat].turn(self.step)["turn"])

    def continues_turn(self, turn: Turn) -> bool:
        return self._evaluator.continues_turn(turn)

    def board(self, seat: int) -> str:
        return self._game.board_text(self._view(seat))

    def move_values(self, seat: int, turn: Turn) -> dict[str, float]:
        """The value of each legal move, best first."""
        values = self._evaluator.move_values(self._starts[seat], turn)
        return {move: values[move] for move in sorted(values, key=values.__getitem__, reverse=True)}

    def decision(self, seat: int, turn: Turn, move: str) -> Decision:
        values = self.move_values(seat, turn)
        best = next(iter(values))
        cost = rounded(values[best] - values[move])
        role = self._evaluator.role(self._starts[seat], turn)
        phase = self._game.phase(self._view(seat))
        return Decision(self.step, seat, role, phase, move, best if cost else move, cost)

    def _view(self, seat: int) -> Json:
        return self._game.encoder.view(self.match.observe(seat).view)


def judge_decisions(record: Record) -> list[Decision]:
    """Judge every decision that a bot made, leaving out forced moves and those that the referee played."""
    judge = _Judge(Match(record.scheduled))
    judged: list[Decision] = []
    last_judged_step = -1
    for seat, step in judge.replay(record):
        turn = judge.turn(seat)  # made even for a move that is left out, so that no event is told twice
        if step.by is not PlayedBy.BOT:
            continue
        decision = judge.decision(seat, turn, step.text)
        follows_own_move = judge.step == last_judged_step + 1 and judged[-1].seat == seat
        if follows_own_move and judge.continues_turn(turn):
            decision = _as_one_decision(judged.pop(), decision)
        judged.append(decision)
        last_judged_step = judge.step
    return judged


def position_of(record: Record, decision: Decision) -> Position:
    """The position in which the decision was made, with the turn that was played and a better one."""
    judge = _Judge(Match(record.scheduled))
    for _ in judge.replay(record):
        if judge.step == decision.step:
            break

    def recorded_move(branch: _Judge, turn: Turn) -> str | None:
        if branch.step > len(record.history):
            return None
        step = record.history[branch.step - 1]
        return step.text if step.by is PlayedBy.BOT else None

    def best_move(branch: _Judge, turn: Turn) -> str:
        return branch.decision(decision.seat, turn, turn.moves[0]).best

    return Position(
        board=judge.board(decision.seat),
        played=_finish_turn(judge.copy(), decision.seat, decision.move, recorded_move),
        better=_finish_turn(judge.copy(), decision.seat, decision.best, best_move),
    )


def accepted_moves(record: Record, decision: Decision, move_count: int) -> AcceptedMoves:
    """Find the costliest of the decision's `move_count` moves, and the moves that avoid most of its cost."""
    judge = _Judge(Match(record.scheduled))
    by_cost: dict[float, AcceptedMoves] = {}
    for seat, step in judge.replay(record):
        if judge.step < decision.step:
            continue
        if judge.step >= decision.step + move_count:
            break
        values = judge.move_values(seat, judge.turn(seat))
        best_value = max(values.values())
        cost = best_value - values[step.text]
        lowest_accepted = best_value - _ACCEPTED_SHARE_OF_COST * cost
        accepted = [move for move, value in values.items() if value >= lowest_accepted]
        by_cost[cost] = AcceptedMoves(judge.step, accepted)
    return by_cost[max(by_cost)]


def _as_one_decision(first: Decision, second: Decision) -> Decision:
    """Two parts of one turn, with their costs added up. It points at the first part that was a mistake."""
    cost = rounded(first.cost + second.cost)
    if second.cost and not first.cost:
        return second._replace(cost=cost)
    return first._replace(cost=cost)


def _finish_turn(
    branch: _Judge, seat: int, first_move: str, next_move: Callable[[_Judge, Turn], str | None]
) -> list[str]:
    """Play `first_move`, then those of `next_move` until the seat's turn is over. Return all of them."""
    moves: list[str] = []
    move: str | None = first_move
    while move is not None:
        moves.append(move)
        branch.match.answer(move, 0.0)
        step_after_move = branch.step
        next_seat = branch.match.advance()
        if next_seat != seat or branch.step > step_after_move:  # a roll or a forced move came between
            break
        turn = branch.turn(seat)
        move = next_move(branch, turn) if branch.continues_turn(turn) else None
    return moves
