"""Which of the machine's processes count as a bot's."""

import subprocess
import sys
import time
from contextlib import ExitStack

import psutil

from referee.match.limits import Limits
from referee.runtime.processes.monitor import ProcessMonitor, ProcessTree


def test_an_older_process_is_not_the_child_of_a_bot_that_has_its_dead_parents_number(monkeypatch):
    """Windows never gives an orphan a new parent, and soon uses a dead process's number again."""
    with ExitStack() as stack:

        def start():
            time.sleep(0.03)  # the times at which processes were born are coarse
            waiting = subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE)
            stack.enter_context(waiting)
            stack.callback(waiting.kill)
            return waiting.pid

        monitor, tree = ProcessMonitor(), ProcessTree("tag", Limits(), lambda violation: None)
        stranger, bot, child = start(), start(), start()
        real_ppid = psutil.Process.ppid
        monkeypatch.setattr(
            psutil.Process, "ppid", lambda own: bot if own.pid in (stranger, child) else real_ppid(own)
        )
        monitor.add(tree, bot)
        monitor.scan()
        assert set(tree.members) == {bot, child}
