"""The replay of a match through the rules: to check a record, to show it, or to restore it from the store."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from referee.game.contract import Json, Rules, State
from referee.game.steps import play_step
from referee.inputs.values import quote
from referee.match.adjudication import Claim
from referee.match.earlier_results import history_hashes, without_later_keys
from referee.match.endings import RESIGNATION, Resignation, early_outcome, withdrawals
from referee.match.faults import Fault
from referee.match.match import Match
from referee.match.record import PlayedBy, Record, Result, Step
from referee.match.scheduled import ScheduledMatch

_OPTIONAL_KEYS = ("payoffs", "limits", "resignations", "resigned", "usage")


class MismatchError(Exception):
    """The error raised when a record differs from what its seed and its answers give."""


def verify(record: Record) -> Record:
    """The record as the rules give it. Raises `MismatchError` at the first thing that does not hold."""
    match = Match(record.scheduled)
    deque(decisions(match, record), maxlen=0)
    return _confirmed(match, record.result)


def restore(scheduled: ScheduledMatch, result: Result, answers: Iterable[tuple[int, float, Claim]]) -> Record:
    """Rebuild a stored match's record. Raises `MismatchError` if that does not give the stored result.

    Each of the `answers` is the move's index in the list of legal moves, the time that it took, and the
    bot's claim.
    """
    match, left = Match(scheduled), iter(answers)

    def answer() -> None:
        pick, ms, claim = next(left, (len(match.moves), 0, Claim.NONE))
        if pick >= len(match.moves) or match.try_answer(match.moves[pick], ms, claim):
            raise MismatchError(f"step {len(match.history) + 1}: no legal and timely answer is stored")

    deque(_drive(match, result.faults, result.resignations, answer), maxlen=0)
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
        if violation := match.try_answer(step.text, step.ms, step.claim):
            raise MismatchError(f"step {checked + 1}: {violation.detail}")

    yield from _drive(match, record.result.faults, record.result.resignations, answer)
    check(more_due=False)
    if checked < len(record.history):
        raise MismatchError(f"the history goes on after the match ended at step {checked}")


def states(record: Record) -> Iterator[tuple[Step | None, State]]:
    """The game before the first step and after each one. The record must have passed `verify`."""
    config, result = record.scheduled.config, record.result
    state, rules = config.new_state(), config.rules
    was_resigned = bool(result.resignations) and rules.can_stop_early
    forfeits = deque(withdrawals(result.faults, () if was_resigned else result.resignations))
    for index, step in enumerate((None, *record.history)):
        if step is not None:
            play_step(state, step.text)
        while forfeits and forfeits[0].step == index:
            state.forfeit(forfeits.popleft().seat, index)
        if index == len(record.history) and (was_resigned or result.was_adjudicated):
            state.stop(early_outcome(rules, result.ranks, RESIGNATION if was_resigned else result.ending))
        yield step, state


def check_claims(record: Record) -> None:
    """Raises `MismatchError` if a claim is not what its score says. A public record has no scores."""
    adjudication = record.scheduled.config.adjudication
    if adjudication is None:
        return
    for index, step in enumerate(record.history):
        annotation = record.annotations.get(index)
        if annotation and step.claim is not adjudication.claim_of(annotation):
            raise MismatchError(f"step {index + 1}: its claim is not what its evaluation says")


def rewound(match: Match, steps: int) -> Match:
    """A new match with the first `steps` of this one's history, which must end where a seat was asked."""
    earlier = Match(match.scheduled)

    def answer() -> None:
        step = match.history[len(earlier.history)]
        earlier.try_answer(step.text, step.ms, step.claim)

    for due in _drive(earlier, match.faults, match.resignations, answer):
        if isinstance(due, int) and len(earlier.history) >= steps:
            break
    return earlier


def _drive(
    match: Match, recorded: Iterable[Fault], resignations: Iterable[Resignation], answer: Callable[[], None]
) -> Iterator[int | Fault]:
    faults, resigned_at = deque(recorded), {own.step: own for own in resignations}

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
        elif resignation := resigned_at.pop(len(match.history), None):
            if violation := match.try_resign(resignation.ms):
                raise MismatchError(f"step {resignation.replay_step}: {violation.detail}")
        else:
            answer()


def _confirmed(match: Match, result: Result) -> Record:
    replayed = match.record(result.containment)
    if result.payoffs and not replayed.result.payoffs:
        raise MismatchError("payoffs: the record has some, and the game has none")
    if result.resignations != replayed.result.resignations or result.resigned != replayed.result.resigned:
        raise MismatchError("resignations: one is not at a step where its seat had to decide")
    # Earlier releases stored no payoffs and no ending.
    payoffs, ending = result.payoffs or replayed.result.payoffs, result.ending or replayed.result.ending
    recorded = replace(result, payoffs=payoffs, ending=ending).to_json()
    for key, value in replayed.result.to_json().items():
        if not is_part_of(value, recorded[key]):
            raise MismatchError(
                f"{key}: the record has {quote(recorded[key])}, the rules give {quote(value)}"
            )
    return (
        replace(replayed, result=replace(replayed.result, usage=result.usage)) if result.usage else replayed
    )


def is_json_of(result: Result, published: Json) -> bool:
    """Whether `published` is the result's JSON, as this release or another wrote it."""
    due = without_later_keys(result.to_json(), published)
    has_extra_key = any(key in published and key not in due for key in _OPTIONAL_KEYS)
    return not has_extra_key and is_part_of(due, published)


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
