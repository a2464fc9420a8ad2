"""The release that played a match decides how it is ranked, whatever its record or its store claims."""

import json
from dataclasses import replace

import pytest

from referee.match.faults import FaultCode, FaultReason, Violation
from referee.match.match import Match
from referee.match.record_file import _digest, read_record, write_record
from referee.match.replay import MismatchError, is_json_of
from referee.store.stored_match import pack, unpack
from tests.support.matches import play_out, scheduled_match

WITH_CODE = Violation.of(FaultCode.NO_HELLO, allowed_ms=1)
AS_IN_0_1_0 = Violation(FaultReason.NO_START, WITH_CODE.detail)


def nobody_starts(violation, game="epervier"):
    match = Match(scheduled_match(game))
    for seat in match.seats:
        match.fault_start(seat, violation)
    return play_out(match)


def as_in_0_2_0(record):
    """Its file and its row, whose digest and hash did not depend on the ranks."""
    document = json.loads(write_record(record)) | {"digest": _digest(record, with_ranks=False)}
    return document, pack(record)._replace(history_hash=~record.result.history_hash)


def read(document):
    return read_record(json.dumps(document))


def with_summary(row, ranks, faults=None):
    summary = json.loads(row.summary)
    summary[0], summary[3] = ranks, faults or summary[3]
    return row._replace(summary=json.dumps(summary).encode())


@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_a_double_forfeit_verifies_as_a_loss_and_not_as_a_draw(game):
    record = nobody_starts(WITH_CODE, game)
    config = record.scheduled.config
    for document, row in (json.loads(write_record(record)), pack(record)), as_in_0_2_0(record):
        assert read(document).result.ranks == unpack(row, config).result.ranks == (2, 2)
        del document["referee_version"]
        with pytest.raises(MismatchError, match="ranks"):
            read(document | {"ranks": [1, 1]})
        with pytest.raises(MismatchError, match="ranks"):
            unpack(with_summary(row, [1, 1]), config)


def test_deleting_the_codes_does_not_make_it_a_match_of_the_first_release():
    record = nobody_starts(WITH_CODE)
    document = json.loads(write_record(record)) | {"ranks": [1, 1]}
    for fault in document["faults"]:
        del fault["code"], fault["fields"], fault["replay_step"]
    del document["referee_version"]
    with pytest.raises(MismatchError, match="digest"):
        read(document)
    with pytest.raises(MismatchError, match="not those that were played"):
        unpack(with_summary(pack(record), [1, 1], document["faults"]), record.scheduled.config)


def test_a_double_forfeit_of_the_first_release_stays_a_draw_whichever_release_exports_it():
    record = nobody_starts(AS_IN_0_1_0)
    document = json.loads(write_record(unpack(pack(record), record.scheduled.config)))
    assert read(document).result.ranks == (1, 1)
    with pytest.raises(MismatchError, match="ranks"):
        read(document | {"ranks": [2, 2]})


@pytest.mark.parametrize("game", ["epervier", "openspiel:kuhn_poker"])
def test_edited_or_invented_payoffs_are_refused(game):
    if game != "epervier":
        pytest.importorskip("pyspiel")
    record = play_out(Match(scheduled_match(game)))
    edit = {"payoffs": [7, -7]}
    with pytest.raises(MismatchError, match="payoffs"):
        read(json.loads(write_record(record)) | edit)
    assert not is_json_of(record.result, record.result.to_json() | edit)
    if record.result.payoffs:
        row = pack(replace(record, result=replace(record.result, payoffs=(7.0, -7.0))))
        with pytest.raises(MismatchError, match="payoffs"):
            unpack(row, record.scheduled.config)


def test_a_replay_step_may_be_missing_but_not_wrong():
    record = nobody_starts(WITH_CODE)
    document = json.loads(write_record(record))
    document["faults"][0]["replay_step"] = 2
    assert not is_json_of(record.result, document)
    with pytest.raises(MismatchError, match="replay_step"):
        read(document)
    del document["faults"][0]["replay_step"]
    assert is_json_of(read(document).result, document)
