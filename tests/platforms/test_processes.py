"""Bots start, log and stop alike on every system. `.ci/platforms` also runs this folder under Wine."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee.api import play_match
from referee.match.faults import FaultCode
from referee.runtime.program import why_it_cannot_run
from tests.support.folders import quick_bot, sdk_bot

CLOCK = {"move_ms": 30_000, "start_ms": 120_000}


def play(bot):
    return play_match("epervier", [bot, "random"], options={"max_turns": 2}, clock=CLOCK, sandbox="off")


def test_a_program_in_the_bots_folder_is_found_without_its_extension():
    bot = quick_bot("mine", run="./start")
    if sys.platform == "win32":
        Path(bot, "start.cmd").write_text(f'@"{sys.executable}" bot.py\n')
    else:
        Path(bot, "start").write_text(f'#!/bin/sh\nexec "{sys.executable}" bot.py\n')
        Path(bot, "start").chmod(0o755)
    assert not play(bot).faults


def test_a_missing_program_is_named():
    assert why_it_cannot_run("./bot", Path()).code == FaultCode.PROGRAM_MISSING
    shutil.copy(sys.executable, "bot.exe" if sys.platform == "win32" else "bot")
    assert why_it_cannot_run("./bot", Path()) is None


@pytest.mark.parametrize("transport", ["grpc", "stdio"])
def test_a_log_keeps_its_letters_whatever_the_local_encoding(transport, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    text = "épervier → c7"
    (fault,) = play(sdk_bot("mine", f"print({text!a}); os._exit(1)", transport=transport)).faults
    assert text in fault.stderr


def test_ctrl_c_reaches_the_referee_and_none_of_its_children():
    # The script presses Ctrl-C, so it gets a console or a process group that the test runner is not in.
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NO_WINDOW}
    else:
        apart = {"start_new_session": True}
    script = Path(__file__).with_name("press_ctrl_c.py")
    done = subprocess.run([sys.executable, script], input="", capture_output=True, text=True, **apart)
    assert done.stdout.splitlines() == [
        "ordinary child: ended",
        "bot: running",
        "worker: running",
        "report worker: running",
        "orphan reaper: running",
    ], done.stderr
