"""The `referee` command, run as a user runs it."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import psutil

from referee import cli

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "referee"]


def referee(*words, status=0):
    """In this process, which saves its start-up. Bots and workers are real processes all the same."""
    out, err = StringIO(), StringIO()
    with patch("sys.argv", ["referee", *map(str, words)]), redirect_stdout(out), redirect_stderr(err):
        try:
            cli.main()
        except SystemExit as end:
            done = subprocess.CompletedProcess(words, end.code, out.getvalue(), err.getvalue())
    assert status in (done.returncode, None), done.stdout + done.stderr
    assert "bug in the referee" not in done.stderr, done.stderr
    return done


def refused(*words):
    return referee(*words, status=2).stderr


def referee_json(*words, status=0):
    return json.loads(referee(*words, "--json", status=status).stdout)


@contextmanager
def running(*words, **options):
    """As a process of its own, for a test that sends it signals or talks to it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, *map(str, words)], **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, seconds=40):
    """A condition that is slow to check is checked less often, so that it leaves the cores to the work."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(min(0.02 + 2 * (time.monotonic() - began), 1))


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living
