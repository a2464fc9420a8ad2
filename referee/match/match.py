"""The match as a state machine: answers and offences go in, decisions and a record come out."""

from collections.abc import Sequence
from hashlib import blake2b

from referee.games.contract import Json, Sight
from referee.inputs.values import quote
from referee.match import dice
from referee.match.clock import Account
from referee.match.faults import Fault, Offence, Reason
from referee.match.fixture import Fixture
from referee.match.record import By, Record, Result, Step, Thinking


class Match:
    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.terms = fixture.terms
        self.seats = range(1, self.terms.rules.seats + 1)
        self.accounts = {seat: Account(self.terms.clock) for seat in self.seats}
        self.history: list[Step] = []
        self.faults: list[Fault] = []
        self.moves: Sequence[str] = ()
        """The legal moves of the decision that `advance` stopped at."""
        self._state = self.terms.rules.start()
        self._decisions = 0
        self._picks: list[int] = []
        self._stand_ins = dict.fromkeys(self.seats, 0)

    def advance(self) -> int:
        """Play all that needs no bot. Returns the seat that must now decide, or 0 if the match is over."""
        state = self._state
        while seat := state.seat:
            if state.roll_due:
                roll = dice.roll(self.fixture.seed, state.roll_due)
                self.history.append(Step(seat, By.DICE, f"{roll[0]}{roll[1]}"))
                state.roll(roll)
            self.moves = state.moves()
            if len(self.moves) == 1:
                self._play(Step(seat, By.RULES, self.moves[0]))
            elif seat in state.forfeits:
                self._stand_in(seat)
            else:
                break
        return seat

    def observe(self, viewer: int, events_seen: int = 0) -> Sight:
        return self._state.observe(viewer, events_seen)

    def has_forfeited(self, seat: int) -> bool:
        return seat in self._state.forfeits

    def judge(self, move: str, ms: float) -> Offence | None:
        """What is wrong with this answer to the current decision, if anything."""
        limit_ms = self.accounts[self._state.seat].limit_ms
        if ms > limit_ms + self.terms.clock.margin_ms:
            detail = f"answered after {ms:.0f} ms, with {max(limit_ms, 0):.0f} ms allowed"
            return Offence(Reason.TIMEOUT, detail, round(ms - limit_ms, 1))
        if move not in self.moves:
            examples = ", ".join(self.moves[:3]) + (" …" if len(self.moves) > 3 else "")
            return Offence(Reason.ILLEGAL, f"{quote(move)} is not one of the legal moves ({examples})")
        return None

    def answer(self, move: str, ms: float) -> None:
        """Play an answer that `judge` found nothing wrong with."""
        seat = self._state.seat
        self._decisions += 1
        self.accounts[seat].charge(ms)
        self._picks.append(self.moves.index(move))
        self._play(Step(seat, By.BOT, move, ms))

    def fault_answer(self, offence: Offence, ms: float) -> Fault:
        """Rule on an offence in place of the current decision. If it is tolerated, a move is drawn."""
        seat = self._state.seat
        self._decisions += 1
        self.accounts[seat].charge(ms)
        fault = self._fault(seat, offence, True, ms)
        if not fault.forfeit:
            self._stand_in(seat)
        return fault

    def fault_start(self, seat: int, offence: Offence) -> Fault:
        return self._fault(seat, offence, False, 0.0)

    def record(self, containment: Json | None = None) -> Record:
        fixture, outcome = self.fixture, self._state.outcome()
        story = "\n".join([*(bot.name for bot in fixture.bots), *[step.text for step in self.history]])
        story += fixture.seed.hex() if self.faults else ""  # each fault is evidence, however alike they are
        charges = [account.charges for account in self.accounts.values()]
        result = Result(
            id=fixture.id,
            deal=fixture.deal,
            game=self.terms.rules.name,
            bots=tuple(bot.name for bot in fixture.bots),
            ranks=tuple(outcome.ranks),
            details=outcome.details,
            decisions=self._decisions,
            faults=tuple(self.faults),
            forfeits=tuple(sorted(self._state.forfeits)),
            containment=containment or {},
            trace=int.from_bytes(blake2b(story.encode(), digest_size=8).digest(), signed=True),
            thinking=tuple(Thinking(len(ms), round(sum(ms), 1), max(ms, default=0.0)) for ms in charges),
        )
        return Record(fixture, result, tuple(self.history), tuple(self._picks))

    def _fault(self, seat: int, offence: Offence, asked: bool, ms: float) -> Fault:
        forfeit = sum(fault.seat == seat for fault in self.faults) >= self.terms.tolerated_faults
        fault = Fault(seat=seat, forfeit=forfeit, step=len(self.history), asked=asked, ms=ms, **vars(offence))
        self.faults.append(fault)
        if forfeit:
            self._state.forfeit(seat, self._decisions)
        return fault

    def _stand_in(self, seat: int) -> None:
        self._stand_ins[seat] += 1
        pick = dice.draw(self.fixture.seed, f"stand-in {seat} move {self._stand_ins[seat]}", len(self.moves))
        self._play(Step(seat, By.REFEREE, self.moves[pick]))

    def _play(self, step: Step) -> None:
        self.history.append(step)
        self._state.play(step.text)
