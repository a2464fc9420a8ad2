"""A real `referee serve`, on loopback."""

import csv
import re
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import Popen

from tests.support.commands import referee, referee_json, running, wait_for
from tests.support.folders import quick_bot, tournament


@dataclass
class Arena:
    process: Popen
    address: str
    url: str

    def standings(self, *flags):
        return {
            row["bot"]: row for row in referee_json("standings", "--from", self.address, *flags)["standings"]
        }

    def wait_for_matches(self, bot, least=1):
        return wait_for(lambda: (row := self.standings().get(bot)) and row["matches"] >= least and row)

    def submit(self, bot, token, *flags, status=0):
        done = referee("submit", bot, "--to", self.address, "--token", token, *flags, status=status)
        return done.stdout + done.stderr

    def stop(self):
        self.process.terminate()
        assert self.process.wait(60) == 0


def wait_for_final(number=1):
    """Until the running arena has logged the end of that many finals."""
    wait_for(lambda: Path("arena.log").read_text().count("The final is over") >= number, seconds=120)


def invite(name):
    return referee("invite", name, "--out", "arena").stdout.strip()


def invite_class(text, *flags):
    """The new tokens, in the order of the list."""
    Path("class.csv").write_text(text, encoding="utf-8")
    invited = referee("invite", "--list", "class.csv", "--out", "arena", *flags).stdout
    return [row["token"] for row in csv.DictReader(invited.splitlines())]


@contextmanager
def serving(*flags, listen="127.0.0.1:0", uploads=True, **keys):
    cup = tournament(
        **{"bots": [quick_bot("house", name="house")], "deals": 1, "seed": None, "options": {"max_turns": 3}}
        | keys
    )
    words = (
        "serve",
        cup,
        "--out",
        "arena",
        "--listen",
        listen,
        *flags,
        *["--allow-unsandboxed-uploads"] * uploads,
    )
    with Path("arena.log").open("w") as log, running(*words, stderr=log) as process:
        pattern = re.compile(r"connect to (\S+).*The site is at (\S+)", re.DOTALL)
        found = wait_for(lambda: process.poll() or pattern.search(Path("arena.log").read_text()))
        assert process.poll() is None, Path("arena.log").read_text()
        yield Arena(process, *found.groups())
    assert "Traceback" not in Path("arena.log").read_text()
