"""A match as the store keeps it: its result, and each answer's index in its list of legal moves.

Rolls and forced moves follow from the seed and the rules, so they are not kept. Workers encode their own
matches, which leaves little to do for the one process that writes to the store.
"""

import zlib
from dataclasses import replace
from typing import NamedTuple

import orjson

from referee.game.contract import Json
from referee.match.adjudication import Claim
from referee.match.annotation import read_stored_annotation
from referee.match.config import MatchConfig
from referee.match.earlier_results import with_ending, with_payoffs
from referee.match.endings import RESIGNATION_ENCODING
from referee.match.faults import FAULT_ENCODING
from referee.match.record import LogEntry, PlayedBy, Record, Result, ThinkingTime
from referee.match.replay import MismatchError, check_claims, restore
from referee.match.scheduled import BotId, ScheduledMatch, limits_of, match_id
from referee.match.usage import usages_from_json, usages_to_json


class StoredMatch(NamedTuple):
    """One row of the table `matches`."""

    key: bytes
    deal: int
    faults: int
    history_hash: int
    summary: bytes
    """The JSON list [ranks, details, decisions, faults, forfeits, thinking times, payoffs, how it ended].

    The last is an object with the ending, any resignations and any usage.
    Earlier releases stored fewer items.
    """
    bots: tuple[BotId, ...]
    containment: Json
    seed: bytes = b""
    answers: bytes = b""
    """The compressed JSON list [indexes of the moves, their times in tenths of a millisecond, logs].

    If the match has annotations, claims or parameters, a fourth item is an object that holds them.
    """
    held_bots: tuple[BotId, ...] = ()
    """As in `Record`. It comes from the worker, and has no column."""


def pack(record: Record) -> StoredMatch:
    scheduled, result = record.scheduled, record.result
    faults = [FAULT_ENCODING.encode(fault) for fault in result.faults]
    thinking = [[seat.decisions, seat.total_ms, seat.longest_ms] for seat in result.thinking]
    summary = [result.ranks, result.details, result.decisions, faults, result.forfeits, thinking]
    end: Json = {"ending": result.ending}
    if result.resignations:
        end["resignations"] = [*map(RESIGNATION_ENCODING.encode, result.resignations)]
        end["resigned"] = result.resigned
    if result.usage:
        end["usage"] = usages_to_json(result.usage)
    summary += [result.payoffs, end]
    tenths = [round(step.ms * 10) for step in record.history if step.by is PlayedBy.BOT]
    logs = [[entry.step, entry.seat, entry.text, entry.cut_at_kb] for entry in record.logs]
    answers: list[object] = [record.move_indexes, tenths, logs]
    extras: Json = {}
    if record.annotations:
        extras["annotations"] = [[step, said.to_json()] for step, said in record.annotations.items()]
    if scheduled.config.adjudication:
        extras["claims"] = [step.claim for step in record.history if step.by is PlayedBy.BOT]
    if record.parameters:
        extras["parameters"] = record.parameters
    if extras:
        answers.append(extras)
    return StoredMatch(
        key=scheduled.key,
        deal=result.deal,
        faults=len(faults),
        history_hash=result.history_hash,
        summary=orjson.dumps(summary),
        bots=scheduled.bots,
        containment=result.containment,
        seed=scheduled.seed,
        answers=zlib.compress(orjson.dumps(answers)),
        held_bots=record.held_bots,
    )


def unpack_result(stored: StoredMatch, config: MatchConfig) -> Result:
    return with_ending(_stored_result(stored, config), config.rules)


def _stored_result(stored: StoredMatch, config: MatchConfig) -> Result:
    """Extra items at the end of a list, which a later release may add, are skipped."""
    ranks, details, decisions, faults, forfeits, thinking, *more = orjson.loads(stored.summary)
    payoffs = more[0] if more and config.rules.payoffs else None
    end = more[1] if len(more) > 1 and isinstance(more[1], dict) else {}
    result = Result(
        id=match_id(stored.key),
        deal=stored.deal,
        game=config.rules.name,
        bots=tuple([bot.name for bot in stored.bots]),
        ranks=tuple(ranks),
        details=details,
        decisions=decisions,
        faults=tuple([FAULT_ENCODING.decode(fault) for fault in faults]),
        forfeits=tuple(forfeits),
        containment=stored.containment,
        history_hash=stored.history_hash,
        thinking=tuple(
            [
                ThinkingTime(decisions=answers, total_ms=total_ms, longest_ms=longest_ms)
                for answers, total_ms, longest_ms, *_ in thinking
            ]
        ),
        payoffs=tuple(map(float, payoffs)) if payoffs else None,
        ending=end.get("ending", ""),
        resignations=tuple(map(RESIGNATION_ENCODING.decode, end.get("resignations", ()))),
        resigned=tuple(end.get("resigned", ())),
        limits=limits_of(stored.bots),
        opening=config.opening,
        usage=usages_from_json(end["usage"]) if "usage" in end else (),
    )
    return with_payoffs(result, config.rules)


def unpack(stored: StoredMatch, config: MatchConfig) -> Record:
    """Decode a whole record by replaying the match, which also verifies it. Raises `MismatchError`."""
    scheduled = ScheduledMatch(config, stored.deal, stored.seed, stored.bots)
    try:
        indexes, tenths, logs, *more = orjson.loads(zlib.decompress(stored.answers))
        extras = more[0] if more and isinstance(more[0], dict) else {}
        claims = map(Claim, extras["claims"]) if "claims" in extras else [Claim.NONE] * len(indexes)
        answers = zip(indexes, [time / 10 for time in tenths], claims, strict=True)
        said = {
            step: own for step, data in extras.get("annotations", ()) if (own := read_stored_annotation(data))
        }
        record = replace(restore(scheduled, _stored_result(stored, config), list(answers)), annotations=said)
        check_claims(record)
    except (MismatchError, zlib.error, ValueError, TypeError) as error:
        raise MismatchError(f"match {match_id(stored.key)}: {error}") from None
    return replace(
        record,
        logs=tuple(LogEntry(step, seat, text, *later[:1]) for step, seat, text, *later in logs),
        parameters=tuple(extras.get("parameters", ())),
    )
