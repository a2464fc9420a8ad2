"""A record as one self-contained JSON document."""

import json
from dataclasses import replace
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, FailFast, Field, FiniteFloat, TypeAdapter, ValidationError

from referee.game.contract import Json, Rules
from referee.inputs.errors import InputError, located
from referee.inputs.json_files import parse_json
from referee.inputs.values import quote
from referee.match.adjudication import Claim
from referee.match.annotation import Annotation, read_stored_annotation
from referee.match.config import MatchConfig
from referee.match.earlier_results import with_payoffs
from referee.match.endings import Resignation
from referee.match.faults import FAULT_ENCODING
from referee.match.record import FORMAT_VERSION, LogEntry, PlayedBy, Record, Result, Step
from referee.match.replay import MismatchError, check_claims, verify
from referee.match.scheduled import BotId, ScheduledMatch, limits_of
from referee.match.thinking_limits import NO_LIMITS, THINKING_LIMITS_ENCODING
from referee.match.usage import usages_from_json
from referee.release import release_version

_LOGS_PER_STEP = 8  # for each seat; a match writes far fewer


_Milliseconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Chance(BaseModel):
    """Each game chooses the other keys."""

    model_config = ConfigDict(extra="allow")
    seat: int


class _Move(BaseModel):
    seat: int
    move: str
    by: Literal["bot", "rules", "referee"]
    ms: _Milliseconds = 0.0
    claim: Claim = Claim.NONE
    annotation: dict[str, Any] | None = None


class _Resignation(BaseModel):
    seat: int
    bot: str
    step: int
    ms: _Milliseconds


class _Log(BaseModel):
    step: int
    seat: int
    text: str
    cut_at_kb: int | None = None


_STEP: TypeAdapter[_Move | _Chance] = TypeAdapter(
    Annotated[_Move | _Chance, Field(union_mode="left_to_right")]
)


class _Document(BaseModel):
    """`FailFast` stops at a list's first mistake, or millions of them would fill the memory."""

    id: str
    deal: int
    game: str
    bots: Annotated[tuple[str, ...], FailFast()]
    ranks: Annotated[tuple[int, ...], FailFast()]
    payoffs: Annotated[tuple[float, ...], Field(min_length=1), FailFast()] = ()
    details: dict[str, Any]
    decisions: int
    faults: Annotated[list[dict[str, Any]], FailFast()]
    forfeits: Annotated[tuple[int, ...], FailFast()]
    ending: str = ""
    resignations: Annotated[tuple[_Resignation, ...], FailFast()] = ()
    resigned: Annotated[tuple[int, ...], FailFast()] = ()
    usage: Annotated[tuple[dict[str, int] | None, ...], FailFast()] = ()
    containment: dict[str, Any]
    logs: Annotated[tuple[_Log, ...], FailFast()] = ()
    terms: dict[str, Any]
    seed: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    hashes: Annotated[tuple[str, ...], FailFast()]
    limits: Annotated[tuple[dict[str, int], ...], FailFast()] = ()
    parameters: Annotated[tuple[dict[str, FiniteFloat], ...], FailFast()] = ()
    history: list[Any]
    """Each step is checked as it is read, so that a long history is not held twice."""
    digest: str


def write_record(record: Record) -> str:
    """The record as JSON text, with one key or one step on each line."""
    scheduled, rules = record.scheduled, record.scheduled.config.rules
    head = record.result.to_json()
    for written, resignation in zip(head.get("resignations", ()), record.result.resignations, strict=True):
        written["ms"] = resignation.ms
    head |= {
        "faults": [
            fault_json | {"ms": fault.ms}
            for fault_json, fault in zip(head["faults"], record.result.faults, strict=True)
        ],
        "logs": [
            {
                "step": entry.step,
                "replay_step": record.replay_step_of(entry),
                "seat": entry.seat,
                "text": entry.text,
                **({} if entry.cut_at_kb is None else {"cut_at_kb": entry.cut_at_kb}),
            }
            for entry in record.logs
        ],
        "terms": scheduled.config.to_json(),
        "seed": scheduled.seed.hex(),
        "hashes": [bot.hash for bot in scheduled.bots],
        **({"parameters": record.parameters} if record.parameters else {}),
        "digest": _digest(record, with_ranks=record.result.is_lost_by_all),
        "referee_version": release_version(),
    }
    keys = "".join(f' "{key}": {json.dumps(value, ensure_ascii=False)},\n' for key, value in head.items())
    steps = ",\n".join(
        "  " + json.dumps(_write_step(step, rules, record.annotations.get(index)))
        for index, step in enumerate(record.history)
    )
    return f'{{\n{keys} "history": [\n{steps}\n ]\n}}\n'


def read_record(text: str) -> Record:
    """The record, verified. Raises `InputError` if it is no record, `MismatchError` if it is false."""
    document = _parse(text)
    try:
        config = MatchConfig.from_json(document.terms)
        faults = tuple(map(FAULT_ENCODING.decode, document.faults))
        usage = usages_from_json(document.usage)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"is not a match record: its terms, faults or usage are incomplete ({error})"
        ) from None
    seats = range(1, config.rules.seats + 1)
    if not len(document.bots) == len(document.hashes) == len(seats):
        raise MismatchError(f"bots: the game has {len(seats)} seats")
    if document.parameters and len(document.parameters) != len(seats):
        raise MismatchError(f"parameters: the game has {len(seats)} seats")
    if usage and len(usage) != len(seats):
        raise MismatchError(f"usage: the game has {len(seats)} seats")
    if document.limits and len(document.limits) != len(seats):
        raise MismatchError(f"limits: the game has {len(seats)} seats")
    if any(fault.seat not in seats for fault in faults):
        raise MismatchError("faults: one names a seat that the game does not have")
    if any(own.seat not in seats or own.bot != document.bots[own.seat - 1] for own in document.resignations):
        raise MismatchError("resignations: one names a seat or a bot that the match does not have")
    for fault, written in zip(faults, document.faults, strict=True):
        if written.get("replay_step", fault.replay_step) != fault.replay_step:
            raise MismatchError("faults: a replay_step does not follow from its step")
    limits = [*map(THINKING_LIMITS_ENCODING.decode, document.limits)] or [NO_LIMITS] * len(seats)
    bots = tuple(map(BotId, document.bots, document.hashes, limits))
    scheduled = ScheduledMatch(config, document.deal, bytes.fromhex(document.seed), bots)
    if scheduled.id != document.id:
        # A later release may write out a setting that is not part of the id, because it changes nothing.
        scheduled = replace(scheduled, config=replace(config, unknown_settings={}))
    result = Result(
        id=document.id,
        deal=document.deal,
        game=document.game,
        bots=document.bots,
        ranks=document.ranks,
        details=document.details,
        decisions=document.decisions,
        faults=faults,
        forfeits=document.forfeits,
        containment=document.containment,
        payoffs=document.payoffs or None,
        ending=document.ending,
        resignations=tuple(Resignation(own.seat, own.step, own.ms) for own in document.resignations),
        resigned=document.resigned,
        limits=limits_of(bots),
        opening=config.opening,
        usage=usage,
    )
    result = with_payoffs(result, config.rules)
    history = tuple(_read_step(number, step, config.rules) for number, step in enumerate(document.history, 1))
    record = verify(Record(scheduled, result, history))
    if not any(document.digest == _digest(record, with_ranks) for with_ranks in (False, True)):
        raise MismatchError("digest: every step is legal, but the record was changed after it was written")
    record = replace(
        record,
        logs=_read_logs(document.logs, seats, len(history)),
        annotations=_read_annotations(document.history),
        parameters=document.parameters,
    )
    check_claims(record)
    return record


def _read_logs(logs: tuple[_Log, ...], seats: range, steps: int) -> tuple[LogEntry, ...]:
    if len(logs) > _LOGS_PER_STEP * len(seats) * (steps + 1):
        raise InputError("is not a match record: it has more logs than its steps can have")
    return tuple(LogEntry(log.step, log.seat, log.text, log.cut_at_kb) for log in logs if log.seat in seats)


def _read_annotations(history: list[Json]) -> dict[int, Annotation]:
    written = {index: step.get("annotation") for index, step in enumerate(history) if "move" in step}
    read = {index: read_stored_annotation(said) for index, said in written.items() if isinstance(said, dict)}
    return {index: annotation for index, annotation in read.items() if annotation}


def _parse(text: str) -> _Document:
    with located("is not a match record: it "):
        data = parse_json(text)
    if not isinstance(data, dict) or "version" not in data:
        raise InputError("is not a match record; `referee match --record FILE` writes one")
    if data["version"] != FORMAT_VERSION:
        raise InputError(
            f"is a record of version {quote(data['version'])}, "
            f"and this referee reads {FORMAT_VERSION}; upgrade it"
        )
    try:
        return _Document.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"is not a match record: {place}: {first['msg']}") from None


def _write_step(step: Step, rules: Rules, annotation: Annotation | None) -> Json:
    if step.by is PlayedBy.CHANCE:
        return {"seat": step.seat, **rules.chance_to_json(step.text)}
    timing = {"ms": step.ms} if step.by is PlayedBy.BOT else {}
    return (
        {"seat": step.seat, "move": step.text, "by": step.by}
        | timing
        | ({"claim": step.claim} if step.claim else {})
        | ({"annotation": annotation.to_json()} if annotation else {})
    )


def _read_step(number: int, written: object, rules: Rules) -> Step:
    try:
        step = _STEP.validate_python(written)
        if isinstance(step, _Move):
            return Step(step.seat, PlayedBy(step.by), step.move, step.ms, step.claim)
        return Step(step.seat, PlayedBy.CHANCE, rules.chance_from_json(step.model_dump()))
    except (KeyError, TypeError, ValueError):
        raise InputError(f"is not a match record: step {number} is neither a move nor a roll") from None


def _digest(record: Record, with_ranks: bool) -> str:
    """A hash of the record.

    It catches what a replay cannot: a legal move swapped for one with the same effect. A match that all
    lost is written `with_ranks`, or deleting its faults' codes would pass it off as a draw of release 0.1.0.
    Other records are not, so that earlier releases can read them.
    """
    result = record.result
    faults = [(fault.seat, fault.reason, fault.step) for fault in result.faults]
    steps = [(step.seat, step.by, step.text, float(step.ms)) for step in record.history]
    covered: list[object] = [result.id, result.deal, result.containment, faults, steps]
    if result.resignations:
        covered.append([(own.seat, own.step, float(own.ms)) for own in result.resignations])
    if any(step.claim for step in record.history):
        covered.append([step.claim for step in record.history])
    if with_ranks:
        covered.append(result.ranks)
    return sha256(json.dumps(covered, sort_keys=True).encode()).hexdigest()
