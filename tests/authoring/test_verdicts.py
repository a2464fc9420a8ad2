"""What an arena that fetches nothing tells a student: advice that works there, in English or French."""

import asyncio
import io
import re
import shutil
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path

import pytest

from referee.authoring.check import Check
from referee.authoring.check_steps import CheckStep
from referee.authoring.likely_causes import cause_in_output
from referee.build.archives import unzip, zip_folder
from referee.build.dependencies import ECOSYSTEMS
from referee.build.sources import named_source
from referee.inputs.errors import InputError
from referee.match.clock import TimeControl
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.translations.message import Message, translate
from tests.support.zips import write_files, zip_bytes

RUN = 'run = "{python} bot.py"\ntransport = "stdio"\n'
HELLO = """import json, sys\nprint('{"hello": {}}', flush=True)\n"""
TURNS = HELLO + 'for line in sys.stdin:\n    if turn := json.loads(line).get("turn"):\n        '
ENGLISH = re.compile(
    r"\b(the|is|not|must|with|and|its?|of|to|in|has|no|for|at|use|found|failed|after|before|invalid)\b", re.I
)


def check(folder, move_ms=20_000, until=""):
    """The steps of the check of a bot that was zipped and unpacked, as an upload is."""
    shutil.rmtree("upload", ignore_errors=True)
    unzip(io.BytesIO(zip_folder(folder)), Path("upload"))

    async def run():
        steps = []
        async with BotRuntime([Path("upload")]) as runtime:
            builder = Builder(runtime, Limits(), may_fetch=False)
            clock = TimeControl(move_ms=move_ms, start_ms=20_000)
            async with aclosing(
                Check(builder, named_source("upload"), clock, ["epervier"]).steps()
            ) as all_steps:
                async for step in all_steps:
                    steps.append(step)
                    if step.name == until:
                        break
        return steps

    return asyncio.run(run())


def assert_french(english, french):
    assert french != english
    assert not ENGLISH.search(re.sub(r"`.*?`|dispose déjà de.*", "", french)), french


@pytest.mark.parametrize(
    "files",
    [
        *(
            {"bot.toml": text}
            for text in (
                "run = python bot.py",
                "run = “bot”",
                'run = "bot\n',
                "run = 'bot",
                'run = "C:\\Users"',
                'run = "a"\nrun = "b"',
                'name = "x"',
                'run = "a && b"',
                'run = "a \'b"',
                "run = 3",
                RUN + 'biuld = "make"\ncolour = 1',
                RUN + 'version = 2\ngames = []\nname = 3\nenv = 1\ndependencies = "x"',
                RUN + 'games = ["epervie"]\nname = ""\nenv = { A = [] }',
                RUN + "[parameters]\na = 1\nb = { value = 3, min = 0, max = 1 }\nc = { value = 1 }",
            )
        ),
        {f"{number}.py": "" for number in range(9)},
        {"bot.toml.txt": ""},
        {"a/bot.toml": RUN, "b/bot.toml": RUN},
        {"../bot.toml": RUN},
        {},
        None,
    ],
)
def test_an_upload_that_is_not_a_bot_is_refused_in_french(files):
    Path("mine.zip").write_bytes(b"not a zip" if files is None else zip_bytes(files))
    with pytest.raises(InputError) as refusal:
        named_source("mine.zip")
    for problem in refusal.value.problems:
        assert_french(problem, translate(problem, "fr"))


@pytest.mark.parametrize(
    ("manifest", "code", "expected"),
    [
        (RUN + 'build = "{python} bot.py"', "exit('no such file')", "la compilation a échoué"),
        (RUN + 'build = "absent"', "", "absent n’est pas installé"),
        ('run = "absent"', "", "il ne peut pas être lancé"),
        (RUN, TURNS + "1 / 0", "plantage"),
        (
            RUN,
            TURNS + 'print(json.dumps({"answer": {"id": turn["id"], "move": "?"}}), flush=True)',
            "coup illégal",
        ),
        (RUN, TURNS + "pass", "temps dépassé"),
        (RUN, TURNS + "print('bonjour', flush=True)", "message mal formé"),
        (RUN, "import absent", "échec du démarrage"),
        *((RUN + f'dependencies = "{file}"', "", "n’autorise pas") for file in ECOSYSTEMS),
    ],
)
def test_a_broken_bot_gets_its_verdict_in_french(manifest, code, expected):
    folder = write_files("mine", {"bot.toml": manifest, "bot.py": code})
    steps = check(folder, move_ms=50 if expected == "temps dépassé" else 20_000)
    assert expected in steps[-1].translated("fr").problem
    for step in steps:
        french = step.translated("fr")
        assert french.stderr == step.stderr
        assert "set dependencies" not in step.cause
        for english, translated in zip(step[:3], french[:3], strict=True):
            if english:
                assert_french(english, translated)


def test_what_a_bot_wrote_stays_in_a_translated_step():
    assert CheckStep(Message("check.exits"), stderr="exits").translated("fr") == CheckStep(
        "se termine", stderr="exits"
    )


@pytest.mark.long
@pytest.mark.parametrize(
    "manifest", [RUN, pytest.param(RUN + 'dependencies = "requirements.txt"\n', marks=pytest.mark.long)]
)
def test_following_the_advice_ships_a_python_package(manifest):
    wheel = {
        "tiny/__init__.py": "",
        "tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "tiny-1.dist-info/RECORD": "",
    }
    wheels = write_files("wheels", {"tiny-1-py3-none-any.whl": zip_bytes(wheel)}).resolve()
    files = {"bot.toml": manifest, "bot.py": "import tiny\n" + HELLO + "input()", "requirements.txt": "tiny"}
    advice = check(folder := write_files("mine", files))[-1].cause
    assert " numpy," in advice
    command, *lines = re.findall("`(.*?)`", advice)
    words = command.replace("PACKAGE", "tiny").split()[1:]
    local_only = ["--no-index", "--find-links", wheels, "--disable-pip-version-check"]
    subprocess.run([sys.executable, *words, *local_only], cwd=folder, check=True, capture_output=True)
    write_files(folder, {"bot.toml": RUN + "\n".join(lines)})
    assert check(folder, until="greets")[-1] == CheckStep("greets")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_following_the_advice_keeps_node_modules():
    files = {
        "bot.toml": 'run = "node bot.js"\ntransport = "stdio"',
        "bot.js": """require("tiny"); console.log('{"hello": {}}'); process.stdin.resume();""",
        "node_modules/tiny/index.js": 'require("inner");',
        "node_modules/tiny/node_modules/inner/index.js": "",
    }
    advice = check(folder := write_files("mine", files))[-1].cause
    write_files(folder, {".botignore": re.findall("`(.*?)`", advice)[-1]})
    assert check(folder, until="greets")[-1] == CheckStep("greets")


def test_the_advice_for_rust_keeps_every_vendored_file():
    advice = cause_in_output("error: no matching package named `tiny` found", may_fetch=False)
    names = [".cargo/config.toml", *(f"vendor/tiny/{name}" for name in ("a.o", "a.log", ".vscode/a", "a~"))]
    files = {"bot.toml": RUN, ".botignore": re.findall("`(.*?)`", advice)[-1], **dict.fromkeys(names, "")}
    unzip(io.BytesIO(zip_folder(write_files("mine", files))), Path("upload"))
    assert [name for name in names if not Path("upload", name).is_file()] == []


def test_dependencies_is_advised_only_where_it_is_allowed_and_only_for_a_package():
    output = "bot.go:4:2: no required module provides package example.org/tiny"
    assert 'set dependencies = "go.mod"' in cause_in_output(output, may_fetch=True)
    assert "go mod vendor" in cause_in_output(output, may_fetch=False)
    assert cause_in_output("Error: Cannot find module './helper'", may_fetch=False) == ""
