"""A bot's parameters, from its manifest to the start of a match."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from referee.api import play_match as play_with_processes
from referee.build.manifest import read_manifest
from referee.build.sources import named_source
from referee.inputs.errors import InputError
from referee.sdk import Bot, play_match
from tests.support.commands import referee
from tests.support.folders import quick_bot, sdk_bot
from tests.support.scripts import logged, script_bot

DECLARED = {"risk": {"value": 1, "min": 0, "max": 2}, "depth": {"value": 0, "min": -5, "max": 5}}
SHORT = {"options": {"max_turns": 1}, "clock": {"move_ms": 20_000, "start_ms": 60_000}, "in_order": True}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("risk = 1.0", "must be written as { value = 1.0"),
        ("risk = { value = 1, min = 0 }", "max: is missing; for example max = 2.0"),
        ("risk = { value = 3, min = 0, max = 2 }", "the value 3 is outside its range, 0 to 2"),
        ("risk = { value = 1, min = 2, max = 0 }", "min, 2, is above max, 0"),
        ("risk = { value = nan, min = 0, max = 2 }", "must be a number"),
        ("risk = { value = 1, min = 0, max = inf }", "must be a number"),
        ("risk = { value = true, min = 0, max = 2 }", "must be a number"),
        ('risk = { value = "1,5", min = 0, max = 2 }', "must be a number"),
        ("risk = { value = 1, min = 0, max = 2, step = 1 }", "step"),
        ('"my risk" = { value = 1, min = 0, max = 2 }', "letters, digits and _"),
    ],
)
def test_a_mistake_in_the_table_is_named(line, cause):
    manifest = Path(quick_bot("mine"), "bot.toml")
    manifest.write_text(f"{manifest.read_text()}[parameters]\n{line}\n")
    with pytest.raises(InputError) as error:
        named_source("mine")
    assert all(part in str(error.value) for part in ("bot.toml", "parameters", "risk", cause))


def test_a_variant_changes_only_the_parameters_that_it_names():
    source = named_source(quick_bot("mine", parameters=DECLARED) + ",param.risk=1.2")
    assert (source.name, source.parameters) == ("mine risk=1.2", {"risk": 1.2, "depth": 0})


@pytest.mark.parametrize(
    ("variant", "cause"),
    [
        ("mine,param.risk=3", "outside its range"),
        ("mine,param.risk=high", "must be a number"),
        ("mine,param.riks=1", "no such parameter, only risk, depth"),
        ("greedy,param.risk=1", "no such parameter"),
    ],
)
def test_a_mistake_in_a_variant_is_named(variant, cause):
    quick_bot("mine", parameters=DECLARED)
    with pytest.raises(InputError, match=cause):
        named_source(variant)


def test_the_values_arrive_over_stdio_and_grpc():
    script = "def on_message(kind, body): kind == 'match_start' and log(body['parameters'])"
    choose = "import json; print(json.dumps(dict(self.match.parameters))); return turn.moves[0]"
    lines, grpc = (
        script_bot("lines", script, parameters=DECLARED),
        sdk_bot("grpc", choose, parameters=DECLARED),
    )
    record = play_with_processes("epervier", [f"{lines},param.depth=-2.5", grpc], **SHORT)._record
    assert logged(record, seat=1) == [{"risk": 1, "depth": -2.5}]
    assert logged(record, seat=2)[0] == {"risk": 1, "depth": 0}


def test_a_variant_without_parameters_keeps_the_hash_that_it_always_had():
    bot = quick_bot("mine", parameters=DECLARED)
    variants = [f"{bot},args=-x,env.A=b", f"{bot},args=-x,env.A=b,param.risk=2"]
    old, new = play_with_processes("epervier", variants, **SHORT)._record.scheduled.bots
    assert old.hash.endswith("+" + sha256(json.dumps([["-x"], {"A": "b"}]).encode()).hexdigest()[:16])
    assert new.hash != old.hash


class First(Bot):
    def choose(self, turn):
        return turn.moves[0]


def test_bots_in_this_process_are_given_their_own_values():
    bots = [First(), First()]
    play_match("epervier", bots, options={"max_turns": 1}, parameters=[{"risk": 2}, {}])
    assert [dict(bot.match.parameters) for bot in bots] == [{"risk": 2.0}, {}]


@pytest.mark.parametrize("parameters", [{"a": 1, "b": 2}, [{}], [{"a": "1"}, {}], [{"a": float("nan")}, {}]])
def test_values_that_are_not_numbers_by_seat_are_refused(parameters):
    with pytest.raises(ValueError, match="parameters"):
        play_match("epervier", [First(), First()], parameters=parameters)


def test_a_key_that_is_added_at_the_end_of_a_kits_manifest_is_no_parameter():
    referee("new", "mine", "--language", "python")
    with Path("mine/bot.toml").open("a") as file:
        file.write('transport = "stdio"\nname = "falcon"\n')
    manifest = read_manifest(Path("mine"))
    assert (manifest.transport, manifest.name, list(manifest.parameters)) == ("stdio", "falcon", ["caution"])
