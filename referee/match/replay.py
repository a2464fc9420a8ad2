"""Plays a record through the rules again, to check it or to show it."""

from collections import deque
from collections.abc import Iterator

from referee.games.contract import State
from referee.inputs.values import quote
from referee.match.faults import Fault, Offence
from referee.match.match import Match
from referee.match.record import By, Record, Step


class MismatchError(Exception):
    """The record is not what its seed and its answers give."""


def verify(record: Record) -> None:
    """Raises `MismatchError` at the first thing that the rules do not bear out."""
    match = Match(record.fixture)
    for _ in decisions(match, record):
        pass
    recorded, replayed = record.result.to_json(), match.record(record.result.containment).result.to_json()
    for key, value in replayed.items():
        if recorded[key] != value:
            raise MismatchError(
                f"{key}: the record has {quote(recorded[key])}, the rules give {quote(value)}"
            )


def decisions(match: Match, record: Record) -> Iterator[int | Fault]:
    """Drive a new match by the record. Yields each seat before it is asked, and each fault once ruled."""
    faults = deque(record.result.faults)
    checked = 0

    def failed_starts() -> Iterator[Fault]:
        while faults and faults[0].step == len(match.history) and not faults[0].asked:
            fault = faults.popleft()
            yield match.fault_start(fault.seat, _offence(fault))

    yield from failed_starts()
    while True:
        seat = match.advance()
        _compare(record, match, checked)
        checked = len(match.history)
        if not seat:
            break
        if restarts := list(failed_starts()):
            yield from restarts
            continue
        yield seat
        if faults and faults[0].step == checked:
            fault = faults.popleft()
            yield match.fault_answer(_offence(fault), fault.ms)
        elif checked == len(record.history):
            raise MismatchError(f"the history stops after {checked} steps, before the match is over")
        elif offence := match.judge(record.history[checked].text, record.history[checked].ms):
            raise MismatchError(f"step {checked + 1}: {offence.detail}")
        else:
            match.answer(record.history[checked].text, record.history[checked].ms)
    if checked < len(record.history):
        raise MismatchError(f"the history goes on after the match ended at step {checked}")


def states(record: Record) -> Iterator[tuple[Step | None, State]]:
    """The game before the first step and after each one. The record must have passed `verify`."""
    state = record.fixture.terms.rules.start()
    forfeits = deque(fault for fault in record.result.faults if fault.forfeit)
    for index, step in enumerate((None, *record.history)):
        if step is not None and step.by is By.DICE:
            state.roll((int(step.text[0]), int(step.text[1])))
        elif step is not None:
            state.play(step.text)
        while forfeits and forfeits[0].step == index:
            state.forfeit(forfeits.popleft().seat, index)
        yield step, state


def _offence(fault: Fault) -> Offence:
    return Offence(fault.reason, fault.detail, fault.overrun_ms, fault.stderr)


def _compare(record: Record, match: Match, start: int) -> None:
    for index in range(start, len(match.history)):
        due = match.history[index]
        if index == len(record.history):
            raise MismatchError(f"the history stops after {index} steps, before the match is over")
        if record.history[index] != due:
            raise MismatchError(
                f"step {index + 1}: the record has {_describe(record.history[index])}, "
                f"the seed and the rules give {_describe(due)}"
            )


def _describe(step: Step) -> str:
    if step.by is By.DICE:
        return f"a roll of {' and '.join(step.text)} for seat {step.seat}"
    return f"{quote(step.text)} for seat {step.seat}, by the {step.by}"
