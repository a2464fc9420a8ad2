"""The one way to start a helper process."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from referee.inputs.errors import InputError
from referee.inputs.values import whole_number
from referee.workers.helper_process import Helper, HelperLostError, call_within_limits
from tests.support.commands import alive, wait_for


@pytest.fixture
def helper():
    helper = Helper()
    yield helper
    helper.kill()


def test_a_stray_print_or_read_leaves_the_pipes_alone(capfd):
    helper = Helper()
    assert helper.call(os.write, 1, b"stray").result() == 5
    assert helper.call(os.read, 0, 1).result() == b""
    assert helper.call(divmod, 7, 2).result() == (3, 1)
    helper.stop()
    assert helper.process.returncode == 0
    assert capfd.readouterr() == ("", "stray")


def test_what_a_helper_printed_is_not_lost_when_it_is_killed(capfd, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    helper = Helper()
    helper.call(print, "a game's remark").result()
    helper.kill()
    assert capfd.readouterr().err.strip() == "a game's remark"


def test_an_error_is_raised_in_the_parent_and_a_death_is_named(helper):
    with pytest.raises(InputError, match="from 1 to 5"):
        helper.call(whole_number, 9, 1, 5).result()
    with pytest.raises(HelperLostError, match="status 7"):
        helper.call(os._exit, 7).result()
    with pytest.raises(HelperLostError):
        helper.call(abs, 1).result()


@pytest.mark.parametrize(
    ("call", "seconds", "problem"),
    [
        ((time.sleep, 600), 0.2, "it was stuck for 0.2 s"),
        ((exec, "import time; x = b'x' * (200 << 20); time.sleep(600)"), 60, "more than 100 MB"),
        ((sys.exit, "last words"), 60, "it crashed. last words"),
    ],
)
def test_a_call_within_limits_says_which_one_it_broke(call, seconds, problem):
    with pytest.raises(HelperLostError, match=re.escape(problem)):
        call_within_limits(*call, seconds=seconds, memory_mb=100)


@pytest.mark.parametrize("is_busy", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_script_needs_no_main_guard_and_its_helper_dies_with_it(is_busy):
    Path("script.py").write_text(
        "import os, sys, time\n"
        "from referee.workers.helper_process import Helper\n"
        "helper = Helper()\n"
        "pid = helper.call(os.getpid).result()\n"
        + "helper.send((time.sleep, (600,))).result()\n"
        * is_busy
        + "print(pid, flush=True)\n"
        "time.sleep(600)\n"
    )
    with subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE) as script:
        helper = psutil.Process(int(script.stdout.readline()))
        script.kill()
    wait_for(lambda: not alive([helper]))
