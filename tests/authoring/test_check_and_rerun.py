"""`referee check`, `rerun`, the traffic log and a bot started by hand."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import referee, refused, running
from tests.support.folders import quick_bot, sdk_bot, toml
from tests.support.seats import unruly

WIDE = ("--move-ms", 20_000)
LOOP = """
import json, sys
print('{"hello": {}}', flush=FLUSH)
for line in sys.stdin:
    ((kind, body),) = json.loads(line).items()
    EACH
    if kind == "turn":
        print(json.dumps({"answer": {"id": body["id"], "move": body["moves"][0]}}), flush=True)
"""


def script(text=None, run="{python} bot.py", mode=0o644, flush=True, each="pass"):
    Path("mine").mkdir()
    Path("mine/bot.toml").write_text(toml({"run": run, "transport": "stdio"}))
    Path("mine/bot.py").write_bytes(
        (text or LOOP.replace("FLUSH", str(flush)).replace("EACH", each)).encode()
    )
    Path("mine/bot.py").chmod(mode)
    return "mine"


def test_ten_lines_that_know_no_rules_pass_every_numbered_step():
    steps = re.findall(r"^(\d)\. (.*) \.\.\. ok$", referee("check", script(), *WIDE).stdout, re.MULTILINE)
    assert [int(number) for number, _ in steps] == list(range(1, 9))


@pytest.mark.parametrize(
    ("bot", "step", "cause"),
    [
        (lambda: script(flush=False), "greets", "An unflushed stdout"),
        (lambda: unruly("print", "turn"), "in Épervier", "A debug print on stdout"),
        (lambda: script("#!/bin/sh\n", "./bot.py"), "starts", "missing its executable bit"),
        (lambda: script("#!/bin/sh\r\n", "./bot.py", 0o755), "starts", "CRLF"),
        (lambda: script(run="bot.py"), "starts", "write ./bot.py"),
        (lambda: script("import nothing_like_it"), "greets", "A missing package"),
        (lambda: unruly("old-id", "turn"), "in Épervier", "A wrong id"),
        (lambda: script(each="assert 'new' not in line"), "unknown fields", "Skip fields"),
        (lambda: unruly("leave", "end"), "second match", "an exit after it"),
        (lambda: unruly("linger"), "exits", "Leave the loop"),
    ],
)
def test_a_failed_step_comes_with_its_likely_cause(bot, step, cause, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    shown = referee("check", bot(), *WIDE, "--start-ms", 2500, status=1).stdout
    assert f"{step} ... FAILED" in shown
    assert cause in shown.partition("Likely cause:")[2]


def test_rerun_reproduces_a_crash_and_shows_that_a_mended_bot_gets_past_it():
    bot = sdk_bot("mine", "return self.random.choice(turn.moves) if turn.id < 7 else 1 / 0")
    referee("match", "epervier", bot, "random", *WIDE, "--record", "match.json", "--traffic", "first.log")
    again = referee("rerun", "match.json", "--bot", bot, "--traffic", "again.log", status=1)
    assert "ZeroDivisionError" in again.stderr
    assert 'File "bot.py"' in again.stderr

    def turns(path, seat):
        return re.findall(rf'seat {seat} <- (\{{"(?:turn|match_start)".*)', Path(path).read_text())

    seat = json.loads(Path("match.json").read_text())["faults"][0]["seat"]
    assert turns("again.log", seat) == turns("first.log", seat)
    assert len(turns("again.log", seat)) == 8
    sdk_bot("mine", "return self.random.choice(turn.moves)")
    assert "as in the record" in referee("rerun", "match.json", "--bot", bot).stdout
    assert "the record has" in referee("rerun", "match.json", "--bot", "greedy").stdout
    assert "--seat: give one of" in refused("rerun", "match.json", "--bot", bot, "--seat", 3)


def test_a_bot_started_by_hand_takes_a_seat():
    sdk_bot("mine")
    with running("match", "epervier", "manual", "random", "--json") as match:
        line = next(line for line in match.stderr if "REFEREE_TOKEN" in line)
        variables = dict(pair.split("=") for pair in line.split())
        subprocess.run([sys.executable, "mine/bot.py"], env=os.environ | variables, check=True, timeout=60)
        result = json.loads(match.communicate()[0])
    assert (sorted(result["bots"]), result["faults"]) == (["manual", "random"], [])


def test_an_sdk_bot_plays_over_stdio_and_may_print():
    assert referee(
        "check",
        sdk_bot("mine", "print('hm'); return turn.moves[0]", transport="stdio", games=["epervier"]),
        *WIDE,
    )


def test_the_traffic_log_has_the_bytes_that_a_stdio_bot_read_and_wrote():
    Path(quick_bot("echo"), "bot.py").write_text(
        "import json, sys\n"
        """print('{ "hello":{} }', flush=True)\n"""
        "for line in sys.stdin:\n"
        "    sys.stderr.write(line)\n"
        "    if turn := json.loads(line).get('turn'):\n"
        """        print('{"answer":  {"move":"a13","id":1}}' if turn['id'] == 1 else\n"""
        """              json.dumps({'answer': {**turn, 'move': turn['moves'][0]}}), flush=True)\n"""
    )
    words = ("--in-order", "-o", "max_turns=1", "--record", "m.json", "--traffic", "traffic.log")
    referee("match", "epervier", "echo", "random", *words, "--move-ms", 20_000)
    logged = [
        line.split(" seat 1 ")[1]
        for line in Path("traffic.log").read_text().splitlines()
        if " seat 1 " in line
    ]
    read = "".join(log["text"] for log in json.loads(Path("m.json").read_text())["logs"])
    assert [line[3:] for line in logged if line.startswith("<-")] == read.splitlines()
    assert [logged[0], logged[3]] == ['-> { "hello":{} }', '-> {"answer":  {"move":"a13","id":1}}']
