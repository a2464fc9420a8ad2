"""The match as a state machine: answers and violations go in, decisions and a record come out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b

from referee.game.contract import Chance, Json, Observation, Outcome, State
from referee.game.ranking import rank_seats
from referee.inputs.text import first_few
from referee.inputs.values import quote
from referee.match import dice
from referee.match.adjudication import Adjudicator, Claim
from referee.match.annotation import Annotation
from referee.match.clock import SeatClock
from referee.match.earlier_results import all_forfeit_to_a_draw, was_played_on
from referee.match.endings import (
    ADJUDICATED_DRAW,
    ADJUDICATED_WIN,
    BY_THE_RULES,
    RESIGNATION,
    Resignation,
    early_outcome,
    ending_by_withdrawal,
    withdrawn_seats,
)
from referee.match.faults import Fault, FaultCode, Violation
from referee.match.record import PlayedBy, Record, Result, Step, ThinkingTime
from referee.match.scheduled import ScheduledMatch, limits_of


class Match:
    """One match under way. It does no I/O: the caller brings it each answer, with the time that it took."""

    def __init__(self, scheduled: ScheduledMatch) -> None:
        self.scheduled = scheduled
        self.config = scheduled.config
        self.seats = range(1, self.config.rules.seats + 1)
        self.clocks = {
            seat: SeatClock(bot.limits.time_control(self.config.clock))
            for seat, bot in enumerate(scheduled.bots, 1)
        }
        self.history: list[Step] = []
        self.faults: list[Fault] = []
        self.resignations: list[Resignation] = []
        self.moves: Sequence[str] = ()
        """The legal moves of the decision that `advance` stopped at."""
        self._deciding_seat = 0
        self.before_move: Callable[[State, Step], None] | None = None
        """Shown each move, whoever chose it, with the state in which it is about to be played."""
        self._state = self.config.new_state()
        self._decisions = 0
        self._chances_drawn: dict[str, int] = {}
        self._move_indexes: list[int] = []
        self._random_moves_played = dict.fromkeys(self.seats, 0)
        adjudication = self.config.adjudication
        self._adjudicator = Adjudicator(adjudication) if adjudication else None
        self._asks_forced_moves = bool(adjudication and adjudication.uses_scores)
        """Adjudication needs a score for every move, so a bot is then asked even if it has no choice."""
        self._early_outcome: Outcome | None = None

    @property
    def state(self) -> State:
        """The game as it stands, with all its secrets. Only the match may change it."""
        return self._state

    def advance(self) -> int:
        """Play every step that needs no bot.

        Returns the seat that must now decide, or 0 if the match is over.
        """
        state = self._state
        if state.forfeits and not self._early_outcome and any(fault.stops_match for fault in self.faults):
            # Not before now, since both seats may fail to start.
            self._stop(rank_seats([0, 0], state.forfeits), ending="")
        while self._early_outcome is None:
            while chance := state.chance:
                self._resolve(chance)
            if not (seat := state.seat):
                return 0
            self.moves = state.moves()
            if len(self.moves) == 1 and (not self._asks_forced_moves or seat in state.forfeits):
                self._play(Step(seat, PlayedBy.RULES, self.moves[0]))
            elif seat in state.forfeits:
                self._play_random_move(seat)
            else:
                self._deciding_seat = seat
                return seat
        return 0

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        return self._state.observe(viewer, events_seen)

    def has_forfeited(self, seat: int) -> bool:
        return seat in self._state.forfeits

    def claim_of(self, annotation: Annotation | None) -> Claim:
        adjudication = self.config.adjudication
        return adjudication.claim_of(annotation) if adjudication else Claim.NONE

    def check_answer(self, move: str, ms: float) -> Violation | None:
        """What is wrong with this answer to the current decision, if anything."""
        return self._if_late(ms) or (None if move in self.moves else self._illegal(move))

    def try_answer(self, move: str, ms: float, claim: Claim = Claim.NONE) -> Violation | None:
        """Play the answer, or else return what `check_answer` finds wrong with it."""
        if violation := self._if_late(ms):
            return violation
        try:
            index = self.moves.index(move)
        except ValueError:
            return self._illegal(move)
        self._play_answer(index, ms, claim)
        return None

    def try_resign(self, ms: float) -> Violation | None:
        """The seat that must decide gives up, for its whole side. Returns a violation if it did so late."""
        if violation := self._if_late(ms):
            return violation
        seat = self._deciding_seat
        self._decisions += 1
        self.clocks[seat].charge(ms)
        self.resignations.append(Resignation(seat, len(self.history), ms))
        if self.config.rules.can_stop_early:
            self._stop(rank_seats([0, 0], {seat: self._decisions}), RESIGNATION)
        else:
            self._state.forfeit(seat, self._decisions)
        return None

    def answer(self, move: str, ms: float) -> None:
        """Play an answer that is known to be legal."""
        self._play_answer(self.moves.index(move), ms, Claim.NONE)

    def fault_answer(self, violation: Violation, ms: float) -> Fault:
        """Note a violation in place of the current decision. If it is tolerated, a random move is played."""
        seat = self._deciding_seat
        self._decisions += 1
        self.clocks[seat].charge(ms)
        fault = self._fault(seat, violation, True, ms)
        if not fault.forfeit:
            self._play_random_move(seat)
        return fault

    def fault_start(self, seat: int, violation: Violation) -> Fault:
        return self._fault(seat, violation, False, 0.0)

    def record(self, containment: Json | None = None) -> Record:
        """The record of the finished match. When all seats forfeit together, they all lose."""
        scheduled, outcome = self.scheduled, self._early_outcome or self._state.outcome()
        ranks = rank_seats([-rank for rank in outcome.ranks], self._state.forfeits)
        first_sides = {side for side, rank in zip(self.config.rules.sides, ranks, strict=True) if rank == 1}
        history_hash = hash_history(scheduled, self.history, has_faults=bool(self.faults))
        all_forfeit_together = len(self._state.forfeits) == len(ranks) and len(first_sides) > 1
        if all_forfeit_together and not all_forfeit_to_a_draw(self.faults):
            ranks = [len(ranks)] * len(ranks)
            history_hash = ~history_hash  # so that it cannot be stored as a draw of release 0.1.0
        charges = [clock.charges for clock in self.clocks.values()]
        sides = self.config.rules.sides
        forfeits, resigned = withdrawn_seats(sides, self.faults, self.resignations)
        result = Result(
            id=scheduled.id,
            deal=scheduled.deal,
            game=self.config.rules.name,
            bots=tuple(bot.name for bot in scheduled.bots),
            ranks=tuple(ranks),
            details=outcome.details,
            decisions=self._decisions,
            faults=tuple(self.faults),
            forfeits=forfeits,
            containment=containment or {},
            history_hash=history_hash,
            thinking=tuple(ThinkingTime(len(ms), round(sum(ms), 1), max(ms, default=0.0)) for ms in charges),
            payoffs=self._payoffs(outcome),
            ending=ending_by_withdrawal(sides, self.faults, self.resignations)
            or outcome.ending
            or BY_THE_RULES,
            resignations=tuple(self.resignations),
            resigned=resigned,
            limits=limits_of(scheduled.bots),
            opening=self.config.opening,
        )
        return Record(scheduled, result, tuple(self.history), tuple(self._move_indexes))

    def _payoffs(self, outcome: Outcome) -> tuple[float, ...] | None:
        rules = self.config.rules
        if rules.payoffs is None:
            return None
        if outcome.payoffs is None or len(outcome.payoffs) != rules.seats:
            raise TypeError("a game that has `payoffs` must give one for each seat in its `Outcome`")
        return rules.payoffs.after_forfeits(outcome.payoffs, self._state.forfeits)

    def _if_late(self, ms: float) -> Violation | None:
        limit_ms = self.clocks[self._deciding_seat].limit_ms
        if ms <= limit_ms + self.config.clock.margin_ms:
            return None
        overrun_ms, allowed_ms = round(ms - limit_ms, 1), round(max(limit_ms, 0))
        return Violation.of(FaultCode.LATE_ANSWER, overrun_ms, ms=round(ms), allowed_ms=allowed_ms)

    def _illegal(self, move: str) -> Violation:
        return Violation.of(FaultCode.ILLEGAL_MOVE, move=quote(move), examples=first_few(self.moves))

    def _play_answer(self, index: int, ms: float, claim: Claim) -> None:
        self._decisions += 1
        self.clocks[self._deciding_seat].charge(ms)
        self._move_indexes.append(index)
        self._play(Step(self._deciding_seat, PlayedBy.BOT, self.moves[index], ms, claim))

    def _fault(self, seat: int, violation: Violation, asked: bool, ms: float) -> Fault:
        state = self._state
        forfeit = sum(fault.seat == seat for fault in self.faults) >= self.config.tolerated_faults
        if forfeit:
            state.forfeit(seat, self._decisions)
        is_decided = forfeit and self.config.rules.can_stop_early and bool(state.seat or state.chance)
        fault = Fault(
            violation.reason,
            violation.detail,
            violation.overrun_ms,
            violation.stderr,
            violation.code,
            violation.fields,
            seat=seat,
            forfeit=forfeit,
            step=len(self.history),
            asked=asked,
            ms=ms,
            stops_match=is_decided and not was_played_on(violation),
        )
        self.faults.append(fault)
        return fault

    def _resolve(self, chance: Chance) -> None:
        repeat = self._chances_drawn.get(chance.name, 0)
        self._chances_drawn[chance.name] = repeat + 1
        outcome = dice.draw_outcome(self.scheduled.seed, chance, repeat)
        self.history.append(Step(self._state.seat, PlayedBy.CHANCE, outcome))
        self._state.resolve(outcome)

    def _play_random_move(self, seat: int) -> None:
        self._random_moves_played[seat] += 1
        pick = dice.draw(
            self.scheduled.seed, f"stand-in {seat} move {self._random_moves_played[seat]}", len(self.moves)
        )
        self._play(Step(seat, PlayedBy.REFEREE, self.moves[pick]))

    def _play(self, step: Step) -> None:
        state = self._state
        if self.before_move:
            self.before_move(state, step)
        self.history.append(step)
        state.play(step.text)
        # The rules come first: a move that ends the game, or one after a forfeit, is not adjudicated.
        if self._adjudicator is None or state.forfeits or not (state.seat or state.chance):
            return
        if ranks := self._adjudicator.after_move(step.seat, step.claim, state):
            self._stop(ranks, ADJUDICATED_DRAW if ranks[0] == ranks[1] else ADJUDICATED_WIN)

    def _stop(self, ranks: list[int], ending: str) -> None:
        outcome = early_outcome(self.config.rules, ranks, ending)
        self._early_outcome = replace(outcome, details=self._state.stop(outcome))


def hash_history(scheduled: ScheduledMatch, history: Iterable[Step], has_faults: bool) -> int:
    """A hash of the bots and the steps, which is the same for a match that repeats another."""
    played = "\n".join([*(bot.name for bot in scheduled.bots), *[step.text for step in history]])
    if scheduled.config.start:
        played += scheduled.config.digest.hex()  # the same moves from another position are another match
    if has_faults:
        # A fault is luck too, so with the seed a match that had one never looks like a repeat.
        played += scheduled.seed.hex()
    return int.from_bytes(blake2b(played.encode(), digest_size=8).digest(), signed=True)
