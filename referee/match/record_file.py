"""A record as one self-contained JSON document."""

import json
from dataclasses import replace
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from referee.game.contract import Json, Rules
from referee.inputs.errors import InputError
from referee.inputs.values import quote
from referee.match.config import MatchConfig
from referee.match.faults import FAULT_ENCODING
from referee.match.record import FORMAT_VERSION, LogEntry, PlayedBy, Record, Result, Step
from referee.match.replay import MismatchError, verify
from referee.match.scheduled import BotId, ScheduledMatch
from referee.release import release_version


class _Chance(BaseModel):
    """Each game chooses the other keys."""

    model_config = ConfigDict(extra="allow")
    seat: int


class _Move(BaseModel):
    seat: int
    move: str
    by: Literal["bot", "rules", "referee"]
    ms: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0.0


class _Log(BaseModel):
    step: int
    seat: int
    text: str


class _Document(BaseModel):
    id: str
    deal: int
    game: str
    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    details: dict[str, Any]
    decisions: int
    faults: list[dict[str, Any]]
    forfeits: tuple[int, ...]
    containment: dict[str, Any]
    logs: list[_Log] = []
    terms: dict[str, Any]
    seed: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    hashes: tuple[str, ...]
    history: list[Annotated[_Move | _Chance, Field(union_mode="left_to_right")]]
    digest: str


def write_record(record: Record) -> str:
    """The record as JSON text, with one key or one step on each line."""
    scheduled, rules = record.scheduled, record.scheduled.config.rules
    head = record.result.to_json()
    head |= {
        "faults": [
            fault_json | {"ms": fault.ms}
            for fault_json, fault in zip(head["faults"], record.result.faults, strict=True)
        ],
        "logs": [{"step": entry.step, "seat": entry.seat, "text": entry.text} for entry in record.logs],
        "terms": scheduled.config.to_json(),
        "seed": scheduled.seed.hex(),
        "hashes": [bot.hash for bot in scheduled.bots],
        "digest": _digest(record),
        "referee_version": release_version(),
    }
    keys = "".join(f' "{key}": {json.dumps(value, ensure_ascii=False)},\n' for key, value in head.items())
    steps = ",\n".join("  " + json.dumps(_write_step(step, rules)) for step in record.history)
    return f'{{\n{keys} "history": [\n{steps}\n ]\n}}\n'


def read_record(text: str) -> Record:
    """The record, verified. Raises `InputError` if it is no record, `MismatchError` if it is false."""
    document = _parse(text)
    try:
        config = MatchConfig.from_json(document.terms)
        faults = tuple(map(FAULT_ENCODING.decode, document.faults))
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"is not a match record: its terms or faults are incomplete ({error})") from None
    seats = range(1, config.rules.seats + 1)
    if not len(document.bots) == len(document.hashes) == len(seats):
        raise MismatchError(f"bots: the game has {len(seats)} seats")
    if any(fault.seat not in seats for fault in faults):
        raise MismatchError("faults: one names a seat that the game does not have")
    bots = tuple(map(BotId, document.bots, document.hashes))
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
    )
    history = tuple(_read_step(n, step, config.rules) for n, step in enumerate(document.history, 1))
    logs = tuple(LogEntry(log.step, log.seat, log.text) for log in document.logs if log.seat in seats)
    record = replace(verify(Record(scheduled, result, history)), logs=logs)
    if document.digest != _digest(record):
        raise MismatchError("digest: every step is legal, but the record was changed after it was written")
    return record


def _parse(text: str) -> _Document:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not a match record, nor JSON at all: {error}") from None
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
        raise InputError(
            f"is not a match record: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None


def _write_step(step: Step, rules: Rules) -> Json:
    if step.by is PlayedBy.CHANCE:
        return {"seat": step.seat, **rules.chance_to_json(step.text)}
    timing = {"ms": step.ms} if step.by is PlayedBy.BOT else {}
    return {"seat": step.seat, "move": step.text, "by": step.by} | timing


def _read_step(number: int, step: _Chance | _Move, rules: Rules) -> Step:
    if isinstance(step, _Move):
        return Step(step.seat, PlayedBy(step.by), step.move, step.ms)
    try:
        return Step(step.seat, PlayedBy.CHANCE, rules.chance_from_json(step.model_dump()))
    except (KeyError, TypeError, ValueError):
        raise InputError(f"is not a match record: step {number} is neither a move nor a roll") from None


def _digest(record: Record) -> str:
    """A hash of the record.

    It catches what a replay cannot: a legal move swapped for one with the same effect.
    """
    result = record.result
    faults = [(fault.seat, fault.reason, fault.step) for fault in result.faults]
    steps = [(step.seat, step.by, step.text, float(step.ms)) for step in record.history]
    return sha256(
        json.dumps([result.id, result.deal, result.containment, faults, steps], sort_keys=True).encode()
    ).hexdigest()
