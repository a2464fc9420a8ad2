"""A real Dask scheduler and workers, on loopback, each with a folder and a cache of its own."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.commands import wait_for

_LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def cluster(folder):
    """Yields its address, and a function that starts a worker."""
    with ExitStack() as stack:

        def start(name, kind, *words):
            (home := Path(folder, name).resolve()).mkdir(parents=True)
            command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *words, *_LOCAL]
            environment = os.environ | {"REFEREE_CACHE": str(home / "cache")}
            log = stack.enter_context((home / "log").open("w"))
            process = stack.enter_context(subprocess.Popen(command, cwd=home, env=environment, stderr=log))
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", "0")
        log = Path(folder, "scheduler/log")
        address = wait_for(lambda: re.search(r"Scheduler at: +(tcp://\S+)\n", log.read_text()))[1]
        yield address, lambda name: start(name, "worker", address, "--nthreads", "1", "--no-nanny")
