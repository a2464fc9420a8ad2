"""Goes through the main commands as a user would, and fails if a command fails or a bot makes a fault.

Usage: main_path.py FOLDER, where FOLDER is a new folder to work in.

It tests the referee that is installed for the Python that runs it, and needs nothing else.
"""

import json
import os
import re
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import psutil

from referee.api import play_match

REFEREE = (sys.executable, "-m", "referee")
BOTS = ("over-grpc", "over-stdio")
PATIENCE_S = 600

# The clocks are wide, because the machine may be busy.
CLOCK = {"move_ms": 30_000, "start_ms": 120_000}
CLOCK_FLAGS = ("--move-ms", CLOCK["move_ms"], "--start-ms", CLOCK["start_ms"])
TOURNAMENT = f"""
name = "Coupe d'été"
game = "epervier"
deals = 1
options = {{ max_turns = 3 }}
clock = {{ move_ms = {CLOCK["move_ms"]}, start_ms = {CLOCK["start_ms"]} }}
"""


def referee(*words, statuses=(0,)):
    """Run a command, and return what it printed."""
    command = [*REFEREE, *map(str, words)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_S)
    output, errors = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
    assert done.returncode in statuses and "Traceback" not in errors, (
        f"referee {words[0]} exited with {done.returncode}:\n{output}{errors}"
    )
    return output


def read(path):
    return Path(path).read_text(encoding="utf-8", errors="replace")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "the wait took too long"
        time.sleep(0.5)
    return value


def assert_no_faults(folder):
    matches = [json.loads(line) for line in read(f"{folder}/matches.jsonl").splitlines()]
    faults = [fault for match in matches for fault in match["faults"]]
    assert matches and not faults, faults


def new_and_check():
    for bot in BOTS:
        referee("new", bot, "--language", "python")
    with Path("over-stdio/bot.toml").open("a") as manifest:
        manifest.write('transport = "stdio"\n')
    for bot in BOTS:
        assert "ready to play" in referee("check", bot, "--game", "epervier", *CLOCK_FLAGS)


def match():
    result = json.loads(referee("match", "strategie", *BOTS, "-o", "mode=quick", "--json", *CLOCK_FLAGS))
    assert not result["faults"], result["faults"]


def run_and_verify():
    Path("cup.toml").write_text(f"{TOURNAMENT}bots = {[*BOTS, 'greedy']}\n", encoding="utf-8")
    referee("run", "cup.toml", "--jobs", 2)
    assert_no_faults("results/cup")
    assert "verified 6 matches" in referee("verify", "results/cup")


def report():
    names = ("site/index.html", "standings.xlsx", "schemas/results.schema.json")
    outputs = [Path("results/cup", name) for name in names]
    for output in outputs:
        output.unlink()
    referee("report", "results/cup")
    assert all(output.stat().st_size for output in outputs)
    assert "été" in read(outputs[0])


def compare():
    flags = ("--max-pairs", 2, "--out", "results/compared", "-o", "max_turns=3", "--json", *CLOCK_FLAGS)
    # Two pairs cannot show that a bot is stronger, so the status is 1.
    assert json.loads(referee("compare", *BOTS, *flags, statuses=(1,)))["pairs"] == 2
    assert_no_faults("results/compared")


@contextmanager
def serving():
    """Yields the address of a running arena, and the URL of its site."""
    Path("arena.toml").write_text(f'{TOURNAMENT}bots = ["over-stdio"]\n', encoding="utf-8")
    flags = ("--out", "arena", "--listen", "127.0.0.1:0", "--self-signed", "--allow-unsandboxed-uploads")
    with Path("arena.log").open("wb") as log:
        arena = psutil.Popen(
            [*REFEREE, "serve", "arena.toml", *flags], stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    addresses = re.compile(r"connect to (\S+).*The site is at (\S+)", re.DOTALL)
    try:
        found = wait_for(lambda: arena.poll() is not None or addresses.search(read("arena.log")))
        assert arena.poll() is None, read("arena.log")
        yield found.groups()
        assert "Traceback" not in read("arena.log"), read("arena.log")
    finally:
        if arena.poll() is None:
            children = arena.children(recursive=True)
            arena.terminate()
            _, survivors = psutil.wait_procs([arena, *children], timeout=60)
            assert not survivors, survivors


def invite_serve_and_submit():
    token = referee("invite", "Zoé", "--out", "arena").strip()
    with serving() as (address, url):
        assert "Accepted" in referee("submit", "over-grpc", "--to", address, "--token", token)
        wait_for(lambda: Path("arena/matches.jsonl").exists() and read("arena/matches.jsonl"))
        assert_no_faults("arena")
        assert "over-stdio" in referee("standings", "--from", address, "--token", token)
        browser = ssl.create_default_context(cafile="arena/tls/certificate.pem")
        browser.check_hostname = False
        with urlopen(url, context=browser, timeout=PATIENCE_S) as page:
            assert b"Leaderboard" in page.read()


def python_api():
    record = play_match("epervier", list(BOTS), options={"max_turns": 3}, clock=CLOCK)
    assert record.moves and not record.faults, record.faults


STEPS = (new_and_check, match, run_and_verify, report, compare, invite_serve_and_submit, python_api)

if __name__ == "__main__":
    # People's folders have spaces and accents in their names.
    folder = Path(sys.argv[1], "mes idées").resolve()
    folder.mkdir(parents=True)
    os.chdir(folder)
    os.environ["REFEREE_CACHE"] = str(folder.with_name("cache"))
    for step in STEPS:
        began = time.monotonic()
        step()
        print(f"{step.__name__}: passed in {time.monotonic() - began:.0f} s", flush=True)
