import io
import os
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from referee.build.archives import unzip, zip_folder
from referee.build.bot_settings import BotSettings
from referee.build.content import list_files
from referee.build.ignoring import IgnoreList
from referee.build.sources import named_source, source_at
from referee.inputs.errors import InputError
from tests.support.zips import bot_files, member, write_files, zip_bytes


def unpacked(data):
    unzip(io.BytesIO(data), Path("out"))
    return list_files(Path("out"), whole=True)


@pytest.mark.parametrize(
    "environment",
    [
        {"env/pyvenv.cfg": "", "env/Scripts/python.exe": ""},
        {"tools/conda/conda-meta/history": "", "tools/conda/bin/x": ""},
        {"venv/lib/x.py": ""},
    ],
)
def test_an_environment_is_known_by_what_it_holds(environment):
    files = bot_files() | {"envs/board.py": "", "src/venv/own.py": ""}
    assert list_files(write_files("mine", files | environment)) == sorted(files)
    assert unpacked(zip_bytes(files | environment)) == sorted(files)


def test_an_environment_may_be_made_in_the_bots_own_folder():
    mine = write_files("mine", bot_files() | {"pyvenv.cfg": "", "bin/activate": "", "lib/own.py": ""})
    (mine / "bin/python").symlink_to("../../python")
    assert list_files(mine) == ["bot.py", "bot.toml", "lib/own.py", "pyvenv.cfg"]


def test_what_botignore_keeps_survives_a_zip_and_a_revision():
    kept = {".botignore": "!node_modules/\n", "node_modules/a/cli.js": "1", "node_modules/.bin/other": ""}
    mine = write_files("mine", bot_files() | kept | {"node_modules/a/.DS_Store": ""})
    (mine / "node_modules/.bin/a").symlink_to("../a/cli.js")
    for words in ("init", "-q"), ("add", "-f", "."), ("commit", "-qm", "First"):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], check=True)
    assert "node_modules/.bin/a" in list_files(mine)
    assert unpacked(zip_folder(mine)) == list_files(mine)
    assert list_files(named_source("mine,rev=HEAD").folder) == list_files(mine)


def test_a_zip_from_windows_gets_only_the_executable_bits_that_it_needs():
    files = {
        "bot.toml": 'run = "./run.sh"',
        "run.sh": "#!/bin/sh\n./tools/prepare",
        "tools/prepare": "#!/bin/sh",
        "engine": b"\x7fELF",
        "bot.py": "#!/usr/bin/env python3",
    }
    names = unpacked(zip_bytes({member(name, 0o100666, system=0): data for name, data in files.items()}))
    assert [name for name in names if os.access(f"out/{name}", os.X_OK)] == [
        "engine",
        "run.sh",
        "tools/prepare",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850", "cp1252"])
@pytest.mark.parametrize("name", ["Zoé", "Émile À", "François Noël", "Hélène", "João"])
def test_a_name_is_read_in_an_encoding_that_the_zip_does_not_state(name, encoding):
    stored = name.encode(encoding)
    assert unpacked(zip_bytes({"#" * len(stored): ""}).replace(b"#" * len(stored), stored)) == [name]


def test_a_names_second_spelling_in_unicode_wins():
    info, field = (
        member("c_ur.txt", 0o644),
        struct.pack("<BL", 1, zlib.crc32(b"c_ur.txt")) + "cœur.txt".encode(),
    )
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert unpacked(zip_bytes({info: ""})) == ["cœur.txt"]


def test_accents_that_macos_split_are_joined_where_the_code_needs_it():
    files = {"bot.py": "open('données/été.csv')", "donne\u0301es/e\u0301te\u0301.csv": "", "re\u0301sume": ""}
    assert unpacked(zip_bytes(files)) == ["bot.py", "données/été.csv", "re\u0301sume"]


def test_zips_within_zips_are_opened_three_deep_and_never_in_an_upload():
    data = zip_bytes(bot_files())
    for depth in range(1, 5):
        Path(f"{depth}.zip").write_bytes(data := zip_bytes({"inner.zip": data}))
    assert named_source("3.zip").name == "3"
    with pytest.raises(InputError, match="no other zip around it"):
        named_source("4.zip")
    with pytest.raises(InputError, match=r"found inner\.zip"):
        source_at(Path("1.zip"), BotSettings(bot="upload"))


@given(
    st.lists(st.sampled_from(["a", "b", "*", "*", "?", "/", "**/", "[ab]", "[!a]", ".", r"\*"]), max_size=7),
    st.lists(st.text("ab.*", min_size=1, max_size=5).map("b".__add__), min_size=1, max_size=3).map("/".join),
)
def test_patterns_match_as_they_do_with_backtracking(parts, path):
    try:
        ignore_list = IgnoreList("".join(parts))
    except InputError:
        return
    assert bool(ignore_list.ignores(path)) == GitIgnoreSpec.from_lines(["".join(parts)]).match_file(path)
