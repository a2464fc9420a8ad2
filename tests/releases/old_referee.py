"""The `referee` command of a release, run from that release's own virtual environment."""

import os
import re
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.releases.history import Release
from tests.support.commands import wait_for


@dataclass(frozen=True)
class OldReferee:
    release: Release

    def variables(self):
        """The environment variables of a shell in which `referee` is the old command."""
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return variables | {"PATH": f"{self.release.environment / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(self, *words, status=0):
        done = subprocess.run(self._command(words), env=self.variables(), capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    @contextmanager
    def running(self, *words):
        """Gives the process, which writes to `old.log`. It is killed at the end if it still runs."""
        with (
            Path("old.log").open("w") as log,
            subprocess.Popen(self._command(words), env=self.variables(), stdout=log, stderr=log) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serving(self, *words):
        """Gives the address of an arena on loopback. It is stopped cleanly at the end."""
        log = Path("old.log")
        with self.running("serve", *words, "--listen", "127.0.0.1:0") as process:
            pattern = re.compile(r"connect to (\S+)\s")
            found = wait_for(lambda: process.poll() is not None or pattern.search(log.read_text()))
            assert process.poll() is None, log.read_text()
            yield found[1]
            process.terminate()
            assert process.wait(60) == 0, log.read_text()

    def _command(self, words):
        """Other tests keep the other cores busy, so a second worker would only add its start-up."""
        one_worker = ["--jobs", "1"] if words[0] in ("run", "compare", "tune", "serve") else []
        return [self.release.environment / "bin/referee", *map(str, words), *one_worker]
