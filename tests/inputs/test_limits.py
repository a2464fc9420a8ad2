"""Each kind of input is refused by a real process, whose peak memory is measured."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.commands import COMMAND, referee
from tests.support.folders import tournament
from tests.support.zips import bot_files, write_files, zip_bytes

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
    assert int(done.stdout.split()[-1]) < 250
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
    "many mistakes": (lambda: {"bot.toml": "".join(f"k{n}=1\n" for n in range(14_000))}, "more mistakes"),
    "long number": (lambda: {"bot.toml": "version = 0x" + "f" * 900_000}, "needs quotes"),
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
    "lists": ('"details": {', '"details": {"x": [', "[],", "not JSON"),
    "nesting": ('"details": {', '"details": {"x": ', "[[[", "recursion limit exceeded at line"),
    "steps": ('"history": [', '"history": [', '{"seat": 1, "move": "a1-a2:1", "by": "bot"},', "step 1"),
    "empty steps": ('"history": [', '"history": [', "{},", "step 1 is neither"),
}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_false_record_is_refused_with_memory_in_proportion(played, kind):
    old, new, filling, cause = RECORDS[kind]
    text = (played / "record.json").read_text()
    Path("big.json").write_text(text.replace(old, new + filling * ((2 << 20) // len(filling))))
    assert cause in said_in_little_memory("verify", "big.json")


def test_the_deepest_toml_that_its_parser_allows_is_refused_without_a_crash():
    key = "a." * 78 + "a"
    table = f"{{{key}=" * 79 + "1" + "}" * 79
    write_files("mine", {"bot.toml": f"[{key}]\nx = {table}"})
    for words in ("mine", "random"), ("random", "random", "-o", f"max_turns={table}"):
        assert "nested too deeply" in said_in_little_memory("match", "epervier", *words)


def test_json_past_the_limit_is_refused_unparsed(played):
    shutil.copytree(played / "out", "out")
    Path("out/results.json").write_text("[" + "[]," * (22 << 20))
    for words in (
        ("verify", "out"),
        ("verify", "out/results.json"),
        ("run", tournament(), "--baseline", "out/results.json"),
    ):
        assert "larger than the limit of 64 MB" in said_in_little_memory(*words)


@pytest.mark.long
def test_a_map_an_option_a_class_list_and_a_position_are_refused():
    Path("map.txt").write_text(".\n" * 500_000)
    Path("class.csv").write_text("name," * 20_000 + "\n" + "a\n" * 5000)
    match = ("match", "strategie", "random", "random", "-o")
    assert "rows" in said_in_little_memory(*match, "board=map.txt")
    assert "mode" in said_in_little_memory(*match, "mode={" + "a." * 20_000 + "a=1}")
    assert "1,000 columns" in said_in_little_memory("invite", "class.csv", "--out", "arena")
    assert "limit of 1 MB" in said_in_little_memory("moves", given="[" + "[]," * 400_000 + "0]")
