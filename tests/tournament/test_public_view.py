"""What the public view keeps, and what it withholds."""

from dataclasses import fields, replace
from pathlib import Path

import pytest

from referee.match.faults import Fault, FaultCode, FaultReason, Violation
from referee.tournament import public_view
from referee.tournament.public_view import public_fault, public_match, public_record, public_results
from referee.tournament.results import Results
from referee.translations.message import translate
from tests.support.matches import random_record
from tests.support.played import played


def fault_of(violation):
    parts = {field.name: getattr(violation, field.name) for field in fields(Violation)}
    return Fault(**parts, seat=1, forfeit=True, step=3, asked=True, ms=2.0)


@pytest.fixture
def results():
    folder = played(["=1+1", "bob"], deals=1, options={"max_turns": 2}, site={"logs": False})
    return Results.model_validate_json((folder / "results.json").read_text())


def test_a_site_without_logs_has_no_line_of_a_cause_and_the_folder_has_them_all(results):
    site = "".join(path.read_text() for path in Path("results/cup/site").rglob("*.*"))
    assert results.not_entered[0].cause.startswith("broken\n")
    assert "<i>exited</i>" in Path("results/cup/matches.jsonl").read_text()
    assert [text for text in ("· broken", "&gt;exited", ">exited", "onerror=alert") if text in site] == []


def test_the_public_results_lack_only_the_causes(results):
    """If this fails after a field was added, name the field in the public view, or here as a private one."""
    public = public_results(results)
    assert public.model_fields_set == set(Results.model_fields)
    assert public.standings[0].model_fields_set == set(type(public.standings[0]).model_fields)
    assert public.model_dump(exclude={"not_entered"}) == results.model_dump(exclude={"not_entered"})
    assert [absent.cause for absent in public.not_entered] == ["the cause is not public"]
    assert public_results(results, own=["<u>"]).model_dump_json() == results.model_dump_json()


def test_a_field_that_is_not_named_is_withheld(results, monkeypatch):
    named = [name for name in public_view._PUBLIC_FIELDS[Results] if name != "engine"]
    monkeypatch.setitem(public_view._PUBLIC_FIELDS, Results, named)
    assert public_results(results.model_copy(update={"engine": "secret"})).engine is None


def test_a_match_without_faults_or_logs_is_public_as_it_is():
    record = random_record()
    assert public_record(record) == record


@pytest.mark.parametrize("code", FaultCode)
def test_no_fault_quotes_its_bot_and_each_can_be_translated(code):
    of_engines = ("command", "protocol", "option", "choice", "allowed", "value", "least", "most")
    quoted = dict.fromkeys(("move", "text", "program", "error", "id", "added_later", *of_engines), "secret")
    told = dict.fromkeys(public_view._PUBLIC_FAULT_FIELDS, 7)
    public = public_fault(replace(fault_of(Violation.of(code, **quoted, **told)), stderr="secret"))
    assert "secret" not in repr(public)
    assert public.detail == Violation.of(code, **dict.fromkeys(quoted, "…"), **told).detail
    assert translate(public.message, "fr") != public.detail


@pytest.mark.parametrize("code", ["", "from-a-later-release"])
def test_a_fault_of_another_release_shows_only_its_reason_except_to_its_owner(code):
    fault = fault_of(Violation(FaultReason.ILLEGAL, "secret is no move", code=code))
    result = replace(random_record().result, faults=(fault,))
    assert public_match(result, own=result.bots[1:]).faults == (
        replace(fault, detail="the cause is not public"),
    )
    assert public_match(result, own=result.bots[:1]) == result
