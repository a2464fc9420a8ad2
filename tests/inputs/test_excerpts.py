"""A shortened log keeps the start of its crash message and its end, and marks every cut."""

import html
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.authoring.check_steps import CheckStep, describe_step
from referee.inputs.excerpts import CUT, excerpt, excerpt_lines
from referee.report.site.rendering import _environment
from referee.report.terminal.matches import plain_console, show_fault
from referee.runtime.processes.log import TAIL_BYTES, Log
from referee.store.opening import open_store
from referee.store.tournament_state import ExcludedBot
from referee.tournament.entries import describe_excluded_bot
from tests.support.machine import needs
from tests.support.played import played

GO = """package main
import ("fmt"; "os")
func search(depth int) { if depth == 0 { panic("no move left") }; search(depth - 1) }
func main() { for i := 0; i < 40000; i++ { fmt.Fprintln(os.Stderr, "thinking about", i) }; search(500) }
"""
JAVA = """public class Main {
  static void search(int depth) { if (depth == 0) throw new Error("root cause"); search(depth - 1); }
  static void choose(int depth) {
    if (depth > 0) choose(depth - 1);
    try { search(300); } catch (Error cause) { throw new IllegalStateException("no move left", cause); }
  }
  public static void main(String[] words) {
    for (int i = 0; i < 40000; i++) System.err.println("thinking about " + i);
    choose(500);
  }
}
"""
NODE = """Error.stackTraceLimit = 500;
for (let i = 0; i < 40000; i++) console.error("thinking about", i);
const search = (depth) => { if (!depth) throw new TypeError("no move left"); search(depth - 1); };
search(500);
"""


def tail_of(output):
    log = Log(32 << 10)
    for start in range(0, len(output), 4096):
        log.write(output[start : start + 4096])
    return log.tail


@pytest.mark.long
@pytest.mark.parametrize(
    ("command", "source", "messages"),
    [
        pytest.param("go run main.go", GO, ["panic: no move left"], marks=needs("go"), id="go"),
        pytest.param(
            "java Main.java",
            JAVA,
            ["IllegalStateException: no move left", "Caused by: java.lang.Error: root cause"],
            marks=needs("javac"),
            id="java",
        ),
        pytest.param("node main.js", NODE, ["TypeError: no move left"], marks=needs("node"), id="node"),
    ],
)
def test_a_real_crash_after_much_logging_keeps_its_message_wherever_it_is_shown(
    command, source, messages, capsys
):
    Path(command.split()[-1]).write_text(source)
    with Path("log").open("wb") as file:
        subprocess.run(command.split(), stderr=file, check=False)
    output = Path("log").read_bytes()
    assert len(output) - output.index(messages[0].encode()) > 2 * TAIL_BYTES
    tail = tail_of(output)
    assert len(tail.encode()) <= TAIL_BYTES

    with open_store(played(["=1+1", "ann"], deals=1, options={"max_turns": 1}, site={"replays": 0})) as store:
        result = next(store.results())
    show_fault(plain_console(), result, replace(result.faults[0], stderr=tail))
    for shown in (
        tail,
        capsys.readouterr().out,
        describe_step(1, CheckStep("start", "crash", stderr=tail)),
        describe_excluded_bot(ExcludedBot("mine", f"it cannot start\n{tail}")),
        html.unescape(_environment("epervier", "en").from_string("{{ log|excerpt(10) }}").render(log=tail)),
    ):
        assert all(message in shown for message in messages), shown
        assert shown.index(CUT) < shown.index(messages[0]) < shown.rindex(CUT)
        assert shown.rstrip().endswith(output.decode().splitlines()[-1].strip())


def test_a_message_is_found_behind_a_long_stack_and_before_no_line_end():
    output = (
        b"thinking\n" * 90_000 + b"... panic: no move\n" + b"main.search()\n\tmain.go:3\n" * 5000 + b"end\n"
    )
    assert excerpt_lines(tail_of(output), 4) == [
        *(CUT, "... panic: no move", "main.search()"),
        *(CUT, "\tmain.go:3", "end"),
    ]


def test_a_compilers_first_error_is_kept_however_much_follows():
    output = "".join(f"bot.cpp:{line}: error: what?\n" for line in range(30_000))
    lines = excerpt_lines(tail_of(output.encode()), 2)
    assert lines == ["bot.cpp:0: error: what?", CUT, "bot.cpp:29999: error: what?"]


def test_a_python_traceback_keeps_its_last_lines():
    log = "thinking\nTraceback (most recent call last):\n" + "  File a\n    b()\n" * 50 + "KeyError: 3\n"
    assert excerpt_lines(log, 3) == [CUT, "  File a", "    b()", "KeyError: 3"]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["é", "\n", "a\n", "panic: ", "\tat x\n"]), st.integers(1, 900))))
def test_an_excerpt_is_bounded_and_is_either_whole_or_marked(pieces):
    log = "".join(text * times for text, times in pieces[:6])
    short = excerpt(log, TAIL_BYTES)
    assert len(short.encode()) <= TAIL_BYTES
    assert short.rstrip() == log.rstrip() or CUT in short
    assert len(excerpt_lines(short, 6)) <= 9
