"""What anyone may see of a tournament's results and matches.

Each function builds a new value from the parts that it names, so a part that is added later stays private
until it is named here. `own` holds the names of the reader's own bots, whose private parts are kept.
"""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from referee.match.faults import Fault, fault_sentence
from referee.match.record import Record, Result
from referee.tournament.results import NotEntered, Results, Row, Strength, Timing
from referee.translations.message import Message

Model = TypeVar("Model", bound=BaseModel)

PUBLIC_VIEW_VERSION = 2
"""Raise this when something stops being public. An arena then writes the sites of its finals again."""

PRIVATE_CAUSE = Message("faults.not_public")

_PUBLIC_FIELDS: dict[type[BaseModel], tuple[str, ...]] = {
    Results: (
        *("version", "referee_version", "name", "game", "rules_version", "engine", "evaluator_version"),
        *("interval_method", "seats", "options", "clock", "tolerated_faults", "limits", "format", "deals"),
        *("ranked_by", "matches", "unsandboxed_matches", "stalled_matches", "repeated_matches", "scheduled"),
        *("complete", "seed_hash", "seed", "seed_drawn", "titles", "head_to_head", "head_to_head_payoffs"),
        *("marks", "adjudication", "endings"),
    ),
    Row: (
        *("tokens", "input_tokens", "output_tokens", "cost", "retries"),
        *("rank", "bot", "hash", "matches", "wins", "score", "rating", "interval", "rating_bound", "payoff"),
        *("payoff_interval", "adjusted_payoff", "adjusted_payoff_interval", "separated_from_next", "points"),
        *("totals", "by_seat", "faults", "fault_reasons", "could_know_deals", "limits"),
    ),
    Strength: ("value", "interval", "determined"),
    Timing: ("decisions", "mean_ms", "max_ms", "longest_answers"),
    NotEntered: ("bot",),
}

_PUBLIC_FAULT_FIELDS = (
    *("ms", "allowed_ms", "limit", "limit_kb", "limit_mb"),
    *("examples", "due_id", "status", "signal"),
)
"""The values in a fault's sentence that quote neither what the bot wrote nor its files."""


def public_results(results: Results, own: Collection[str] = ()) -> Results:
    return _public_part(
        results,
        standings=[_public_row(row, row.bot in own) for row in results.standings],
        timings={bot: _public_part(timing) for bot, timing in results.timings.items()},
        not_entered=[
            absent if absent.bot in own else _public_part(absent, cause=PRIVATE_CAUSE)
            for absent in results.not_entered
        ],
    )


def public_record(record: Record, own: Collection[str] = ()) -> Record:
    own_seats = {seat for seat, bot in enumerate(record.result.bots, 1) if bot in own}
    return Record(
        scheduled=record.scheduled,
        result=public_match(record.result, own),
        history=record.history,
        move_indexes=record.move_indexes,
        logs=tuple(entry for entry in record.logs if entry.seat in own_seats),
        annotations={
            step: said for step, said in record.annotations.items() if record.history[step].seat in own_seats
        },
    )


def public_match(result: Result, own: Collection[str] = ()) -> Result:
    return Result(
        id=result.id,
        deal=result.deal,
        game=result.game,
        bots=result.bots,
        ranks=result.ranks,
        details=result.details,
        decisions=result.decisions,
        faults=tuple(
            fault if result.bots[fault.seat - 1] in own else public_fault(fault) for fault in result.faults
        ),
        forfeits=result.forfeits,
        containment=result.containment,
        history_hash=result.history_hash,
        thinking=result.thinking,
        payoffs=result.payoffs,
        usage=result.usage,
        ending=result.ending,
        resignations=result.resignations,
        resigned=result.resigned,
        limits=result.limits,
        opening=result.opening,
    )


def public_fault(fault: Fault) -> Fault:
    """The sentence is made again from the fault's code, with an ellipsis for each private value."""
    fields = {name: value for name, value in fault.fields.items() if name in _PUBLIC_FAULT_FIELDS}
    return Fault(
        reason=fault.reason,
        detail=fault_sentence(fault.reason, fault.code, fields) or PRIVATE_CAUSE,
        overrun_ms=fault.overrun_ms,
        code=fault.code,
        fields=fields,
        seat=fault.seat,
        forfeit=fault.forfeit,
        step=fault.step,
        asked=fault.asked,
        ms=fault.ms,
        stops_match=fault.stops_match,
    )


def _public_row(row: Row, is_own: bool) -> Row:
    return _public_part(
        row,
        mark=row.mark if is_own else None,
        roles={role: _public_part(strength) for role, strength in row.roles.items()},
        luck_adjusted_roles={
            role: _public_part(strength) for role, strength in row.luck_adjusted_roles.items()
        },
    )


def _public_part(model: Model, **others: Any) -> Model:
    """A copy with the model's public fields and the `others`. Any further field has its default."""
    public = {name: getattr(model, name) for name in _PUBLIC_FIELDS[type(model)]}
    return model.model_construct(**public, **others)
