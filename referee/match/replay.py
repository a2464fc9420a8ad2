"""The replay of a match through the rules: to check a record, to show it, or to restore it from the store."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from referee.game.contract import Json, Rules, State
from referee.inputs.values import quote
from referee.match.earlier_results import history_hashes, without_later_keys
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import PlayedBy, Record, Result, Step
from referee.match.scheduled import ScheduledMatch


class MismatchError(Exception):
    """The error raised when a record differs from what its seed and its answers give."""


def verify(record: Record) -> Record:
    """The record as the rules give it. Raises `MismatchError` at the first thing that does not hold."""
    match = Match(record.scheduled)
    deque(decisions(match, record), maxlen=0)
    return _confirmed(match, record.result)


def restore(scheduled: ScheduledMatch, result: Result, answers: Iterable[tuple[int, float]]) -> Record:
    """Rebuild a stored match's record. Raises `MismatchError` if that does not give the stored result.

    Each of the `answers` is the move's index in the list of legal moves, and the time that it took.
    """
    match, left = Match(scheduled), iter(answers)

    def answer() -> None:
        pick, ms = next(left, (len(match.moves), 0))
        if pick >= len(match.moves) or match.try_answer(match.moves[pick], ms):
            raise MismatchError(f"step {len(match.history) + 1}: no legal and timely answer is stored")

    deque(_drive(match, result.faults, answer), maxlen=0)
    record = _confirmed(match, result)
    if result.history_hash not in history_hashes(record.result):
        raise MismatchError("the stored moves are not those that were played")
    return record


def decisions(match: Match, record: Record) -> Iterator[int | Fault]:
    """Play the record's answers and faults in a new match.

    It yields each seat just before it decides, and each fault just after the match has applied it.
    """
    rules, checked = match.config.rules, 0

    def check(more_due: bool) -> None:
        nonlocal checked
        for index in range(checked, min(len(record.history), len(match.history))):
            recorded, due = record.history[index], match.history[index]
            if recorded != due:
                raise MismatchError(
                    f"step {index + 1}: the record has {_describe(recorded, rules)}, "
                    f"the seed and the rules give {_describe(due, rules)}"
                )
        checked = len(match.history)
        steps_needed = checked + 1 if more_due else checked
        if len(record.history) < steps_needed:
            raise MismatchError(
                f"the history stops after {len(record.history)} steps, before the match is over"
            )

    def answer() -> None:
        check(more_due=True)
        step = record.history[checked]
        if violation := match.try_answer(step.text, step.ms):
            raise MismatchError(f"step {checked + 1}: {violation.detail}")

    yield from _drive(match, record.result.faults, answer)
    check(more_due=False)
    if checked < len(record.history):
        raise MismatchError(f"the history goes on after the match ended at step {checked}")


def states(record: Record) -> Iterator[tuple[Step | None, State]]:
    """The game before the first step and after each one. The record must have passed `verify`."""
    state = record.scheduled.config.new_state()
    forfeits = deque(fault for fault in record.result.faults if fault.forfeit)
    for index, step in enumerate((None, *record.history)):
        if step is not None:
            apply_step(state, step)
        while forfeits and forfeits[0].step == index:
            state.forfeit(forfeits.popleft().seat, index)
        yield step, state


def apply_step(state: State, step: Step) -> None:
    if step.by is PlayedBy.CHANCE:
        state.resolve(step.text)
    else:
        state.play(step.text)


def rewound(match: Match, steps: int) -> Match:
    """A new match with the first `steps` of this one's history, which must end where a seat was asked."""
    earlier = Match(match.scheduled)

    def answer() -> None:
        step = match.history[len(earlier.history)]
        earlier.answer(step.text, step.ms)

    for due in _drive(earlier, match.faults, answer):
        if isinstance(due, int) and len(earlier.history) >= steps:
            break
    return earlier


def _drive(match: Match, recorded: Iterable[Fault], answer: Callable[[], None]) -> Iterator[int | Fault]:
    faults = deque(recorded)

    def failed_starts() -> Iterator[Fault]:
        while faults and faults[0].step == len(match.history) and not faults[0].asked:
            fault = faults.popleft()
            yield match.fault_start(fault.seat, fault)

    yield from failed_starts()
    while seat := match.advance():
        if restarts := list(failed_starts()):
            yield from restarts
            continue
        yield seat
        if faults and faults[0].step == len(match.history):
            fault = faults.popleft()
            yield match.fault_answer(fault, fault.ms)
        else:
            answer()


def _confirmed(match: Match, result: Result) -> Record:
    replayed = match.record(result.containment)
    if result.payoffs and not replayed.result.payoffs:
        raise MismatchError("payoffs: the record has some, and the game has none")
    recorded = replace(result, payoffs=result.payoffs or replayed.result.payoffs).to_json()
    for key, value in replayed.result.to_json().items():
        if not is_part_of(value, recorded[key]):
            raise MismatchError(
                f"{key}: the record has {quote(recorded[key])}, the rules give {quote(value)}"
            )
    return replayed


def is_json_of(result: Result, published: Json) -> bool:
    """Whether `published` is the result's JSON, as this release or another wrote it."""
    due = without_later_keys(result.to_json(), published)
    return ("payoffs" in due or "payoffs" not in published) and is_part_of(due, published)


def is_part_of(known: object, stored: object) -> bool:
    """Whether the JSON value `stored` equals `known`, apart from keys that a later release added to it."""
    if isinstance(known, dict) and isinstance(stored, dict):
        return all(key in stored and is_part_of(value, stored[key]) for key, value in known.items())
    if isinstance(known, list) and isinstance(stored, list):
        return len(known) == len(stored) and all(map(is_part_of, known, stored))
    return known == stored


def _describe(step: Step, rules: Rules) -> str:
    if step.by is PlayedBy.CHANCE:
        return f"{rules.describe_chance(step.text)} for seat {step.seat}"
    return f"{quote(step.text)} for seat {step.seat}, by the {step.by}"
