"""Each kind of input is refused by a real process, whose peak memory is measured."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.inputs import json_files
from referee.inputs.config_files import parse_toml
from referee.inputs.json_files import JsonReader
from referee.match import record_file
from tests.support.commands import COMMAND, referee
from tests.support.folders import tournament
from tests.support.zips import MANIFEST, bot_files, write_files, zip_bytes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read in Linux's unit")

# A child's peak starts at its parent's size, so a small process stands between the tests and the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)))
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{usage.ru_utime + usage.ru_stime:.2f} s, MB: {usage.ru_maxrss >> 10}")
"""


def said_in_little_memory(*words, given=""):
    command = [sys.executable, "-S", "-c", MEASURE, *COMMAND, *words]
    done = subprocess.run(command, input=given, capture_output=True, text=True)
    print(done.stdout.splitlines()[-1])
    assert int(done.stdout.split()[-1]) < 150
    assert "bug in the referee" not in done.stderr
    return done.stdout + done.stderr


def many_members(names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return data.getvalue()


BOTS = {
    "long key": (lambda: {"bot.toml": "a." * 12_000 + "a = 1"}, "nested too deeply"),
    "many tables": (lambda: {"bot.toml": "".join(f"[{n}{'.a' * 15}]\n" for n in range(20_000))}, "30,000"),
    "many mistakes": (lambda: {"bot.toml": "".join(f"k{n}=1\n" for n in range(14_000))}, "more mistakes"),
    "long number": (lambda: {"bot.toml": "version = 0x" + "f" * 900_000}, "1,000 characters"),
    "many patterns": (lambda: bot_files() | {".botignore": "a*b\n" * 10_000}, "1,000 patterns"),
    "deep folder": (lambda: bot_files() | {"a/" * 100 + "b": ""}, "64 deep"),
    "many members": (lambda: {"a.zip": many_members(map(str, range(61_000)))}, "60,000 names"),
    "deep members": (
        lambda: {"a.zip": many_members(f"{n}/{'a/' * 60}b" for n in range(999))},
        "20,000 folders",
    ),
    "many zips": (lambda: {"a.zip": zip_bytes({f"{n}.zip": "" for n in range(99)})}, "16 zips"),
}


@pytest.mark.long
@pytest.mark.parametrize("kind", BOTS)
def test_a_bot_is_refused(kind):
    files, cause = BOTS[kind]
    write_files("mine", files())
    assert cause in said_in_little_memory("match", "epervier", "mine", "random")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    referee("run", tournament(folder / "cup.toml", deals=1), "--out", folder / "out", "--jobs", 1)
    referee("match", "epervier", "random", "random", "--record", folder / "record.json")
    return folder


RECORDS = {
    "lists": ('"details": {', '"details": {"x": [', "[],", "too many values"),
    "nesting": ('"details": {', '"details": {"x": ', "[[[", "not a match record"),
    "wide text": ('"details": {', '"details": {"x": "🦅', "abc", "limit of 6 MB"),
    "steps": (
        '"history": [',
        '"history": [',
        '{"seat": 1, "move": "a1-a2:1", "by": "bot", "ms": 0.1},\n',
        "step 1",
    ),
    "empty steps": ('"history": [', '"history": [', "{},", "too many values"),
}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_record_of_60_mb_is_refused(played, kind):
    old, new, filling, cause = RECORDS[kind]
    text = (played / "record.json").read_text()
    Path("big.json").write_text(text.replace(old, new + filling * ((60 << 20) // len(filling))))
    assert cause in said_in_little_memory("verify", "big.json")
    Path("big.json").unlink()


def test_a_record_that_is_longer_than_what_is_read_ahead_opens(played, monkeypatch):
    text = (played / "record.json").read_text()
    whole = record_file.read_record(text).history
    monkeypatch.setattr(json_files, "_PIECE_LENGTH", 100)
    for steps in 1, 2, 10:
        monkeypatch.setattr(record_file, "_STEPS_AHEAD", steps)
        assert record_file.read_record(text).history == whole
        assert (
            record_file.read_record(json.dumps(json.loads(text), sort_keys=True, indent=2)).history == whole
        )


@pytest.mark.parametrize("name", ["results.json", "dice.json", "matches.jsonl", "standings.csv"])
def test_a_published_file_is_refused(played, name):
    shutil.copytree(played / "out", "out")
    Path("out", name).write_text("[" + "[]," * 10_000_000)
    assert "than the limit" in said_in_little_memory("verify", "out")


def test_a_baseline_is_refused():
    Path("old.json").write_text('{"standings": [' + "{}," * 10_000_000)
    assert "too many values" in said_in_little_memory("run", tournament(), "--baseline", "old.json")


@pytest.mark.long
def test_a_map_an_option_a_class_list_and_a_position_are_refused():
    Path("map.txt").write_text(".\n" * 500_000)
    Path("class.csv").write_text("name," * 20_000 + "\n" + "a\n" * 5000)
    match = ("match", "strategie", "random", "random", "-o")
    assert "50,000 lines" in said_in_little_memory(*match, "board=map.txt")
    assert "nested too deeply" in said_in_little_memory(*match, "mode={" + "a." * 20_000 + "a=1}")
    assert "1,000 columns" in said_in_little_memory("invite", "class.csv", "--out", "arena")
    assert "too many values" in said_in_little_memory("moves", given="[" + "[]," * 300_000 + "0]")


def test_dots_and_brackets_in_texts_and_comments_are_not_nesting():
    noise = "[{." * 40
    text = f"""{MANIFEST}# it's {noise}\na = "\\"{noise}"\nb = '''\n'{noise}''''\nc = [{"1.5, " * 40}]"""
    assert parse_toml(text)["b"] == f"'{noise}'"


@given(
    st.lists(st.dictionaries(st.text('}{",\\é', max_size=4), st.text('}]",', max_size=30) | st.floats(0, 9)))
)
def test_a_long_list_is_cut_only_between_its_items(items):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "_PIECE_LENGTH", 40)
        reader = JsonReader(io.StringIO(json.dumps({"a": items, "b": [{"c": {}}], "d": items}, indent=1)))
        lists = {key: list(reader.long_list()) for key in reader.keys()}  # noqa: SIM118
    assert lists == {"a": items, "b": [{"c": {}}], "d": items}
