"""Stored data keeps its meaning, and its ids, when the code gains settings."""

import json
import shutil
from dataclasses import dataclass, fields, replace
from pathlib import Path

import pytest

from referee.games.epervier.rules.epervier import Epervier
from referee.match.clock import TIME_CONTROL_ENCODING, TimeControl
from referee.match.config import MatchConfig
from referee.match.encoding import JsonEncoding, Key
from referee.match.faults import FAULT_ENCODING, Fault
from referee.match.limits import LIMITS_ENCODING, Limits
from referee.match.match import Match
from referee.match.record_file import write_record
from referee.release import release_version
from referee.store.tournament_state import SCHEDULE_ENCODING, ScheduleOptions
from tests.support.commands import ROOT, referee
from tests.support.folders import results
from tests.support.matches import play_out, scheduled_match
from tests.support.played import played


@pytest.fixture
def version_1():
    shutil.copytree(ROOT / "tests/stored/version-1", ".", dirs_exist_ok=True)


def edit_json(path, change):
    data = json.loads(Path(path).read_text())
    change(data)
    Path(path).write_text(json.dumps(data))


@pytest.mark.parametrize(
    ("kind", "encoding"),
    [
        (Limits, LIMITS_ENCODING),
        (TimeControl, TIME_CONTROL_ENCODING),
        (Fault, FAULT_ENCODING),
        (ScheduleOptions, SCHEDULE_ENCODING),
    ],
)
def test_no_field_is_left_out_of_its_encoding(kind, encoding):
    assert {key.attribute for key in encoding.keys} == {field.name for field in fields(kind)}


def test_a_later_setting_is_stored_only_when_it_differs_and_a_renamed_one_keeps_its_key():
    @dataclass
    class Later:
        renamed: int
        added: int = 5

    encoding = JsonEncoding(Later, Key("old", "renamed", int), Key("new", "added", int, omitted_value=0))
    assert encoding.encode(Later(1, added=0)) == {"old": 1}
    assert encoding.encode(Later(1)) == {"old": 1, "new": 5}
    assert encoding.decode({"old": 1, "from the future": 2}) == Later(1, added=0)


def test_an_option_added_to_a_game_changes_an_id_only_when_it_is_used():
    class WithFog(Epervier):
        added_options = {"fog": False}  # noqa: RUF012

    before, rules = MatchConfig(Epervier.configure({})).digest, WithFog.configure({})
    rules.options["fog"] = False
    assert MatchConfig(rules).digest == before
    rules.options["fog"] = True
    assert MatchConfig(rules).digest != before


def test_keys_that_a_later_release_added_leave_a_folder_true(version_1):
    def add_keys(data):
        data |= {"referee_version": "9.0.0", "weather": "fine"}
        for part in data["limits"], data["clock"], data["standings"][0], *data["timings"].values():
            part["new"] = None

    edit_json("epervier/results.json", add_keys)
    edit_json("epervier/dice.json", lambda data: data.update(new=1))
    lines = [json.loads(line) for line in Path("epervier/matches.jsonl").read_text().splitlines()]
    for line in lines:
        for part in line, line["details"], line["containment"], *line["faults"]:
            part["new"] = 1
    Path("epervier/matches.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    rows = Path("epervier/standings.csv").read_text().splitlines()
    Path("epervier/standings.csv").write_text("".join(f"{row},new\n" for row in rows))
    referee("verify", "epervier")

    edit_json("epervier/results.json", lambda data: data["head_to_head"].update(ghost={}))
    assert "head_to_head" in referee("verify", "epervier", status=1).stdout


def test_keys_that_a_later_release_added_leave_a_record_true(version_1):
    def add_keys(data):
        for part in data, data["terms"], data["terms"]["limits"], data["details"], data["history"][0]:
            part["new"] = 1

    edit_json("record.json", add_keys)
    referee("verify", "record.json")


def test_a_record_verifies_with_a_later_limit_that_is_part_of_its_id():
    scheduled = scheduled_match()
    later = replace(scheduled, config=replace(scheduled.config, unknown_settings={"limits": {"gpus": 2}}))
    assert later.id != scheduled.id
    Path("later.json").write_text(write_record(play_out(Match(later))))
    referee("verify", "later.json")
    edit_json("later.json", lambda data: data["terms"]["limits"].update(gpus=3))
    referee("verify", "later.json", status=1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda terms: terms.update(rules_version=7), "version 7 of the"),
        (lambda terms: terms["options"].update(fog=True), "upgrade the referee"),
    ],
)
def test_rules_from_a_later_release_are_refused_by_name(version_1, change, cause):
    edit_json("record.json", lambda data: change(data["terms"]))
    assert cause in referee("verify", "record.json", status=2).stderr


def test_results_records_and_the_command_name_the_release():
    played(["a", "b"], deals=1, options={"max_turns": 2})
    record = json.loads(write_record(play_out(Match(scheduled_match()))))
    assert results()["referee_version"] == record["referee_version"] == release_version() != "0.1.0"
    assert referee("--version").stdout.split()[-1] == release_version()
