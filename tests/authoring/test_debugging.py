"""`referee rerun --step --under`, with real debuggers on a real terminal."""

import os
import pty
import re
import select
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from referee import api
from tests.support.commands import COMMAND, alive, referee, refused, running, wait_for
from tests.support.engines import CHESS, WIDE_CLOCK
from tests.support.folders import quick_bot, sdk_bot, toml
from tests.support.machine import needs

FIRST_MOVE_IN_C = r"""
#include <stdio.h>
#include <string.h>
static char line[1 << 20];
void choose(int turn) {
    char *move = strchr(strstr(line, "\"moves\"") + 7, '"');
    printf("{\"answer\": {\"id\": %d, \"move\": %.*s}}\n", turn, (int)strcspn(move + 1, "\"") + 2, move);
}
int main(void) {
    setbuf(stdout, NULL);
    puts("{\"hello\": {}}");
    for (int turn = 0; fgets(line, sizeof line, stdin);)
        if (strstr(line, "\"moves\"")) choose(++turn);
}
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("record")
    bots = [quick_bot(folder / "first"), quick_bot(folder / "last", "moves[-1]")]
    record = api.play_match(
        "epervier", bots, seed=1, in_order=True, options={"max_turns": 3}, clock=WIDE_CLOCK
    )
    record.save(folder / "match.json")
    return folder / "match.json", [move for move in record.moves if move.seat == 1]


@pytest.fixture
def turns(saved):
    """The moves of seat 1 in match.json, each of which was the first legal one."""
    shutil.copy(saved[0], "match.json")
    return saved[1]


def c_bot(flags="-g"):
    Path("c").mkdir()
    Path("c/bot.c").write_text(FIRST_MOVE_IN_C)
    Path("c/bot.toml").write_text(
        toml({"build": f"gcc {flags} -o bot bot.c", "run": "./bot", "transport": "stdio"})
    )
    return "c"


class Terminal:
    """A person at a terminal."""

    def __init__(self, descriptor):
        self._descriptor = descriptor
        self._unread = ""

    def wait_for(self, text):
        """All that was shown up to that text."""
        while text not in self._unread:
            assert select.select([self._descriptor], [], [], 90)[0], self._unread
            try:
                self._unread += os.read(self._descriptor, 4096).decode(errors="replace")
            except OSError:
                pytest.fail(f"it ended without {text!r}: {self._unread}")
        shown, _, self._unread = self._unread.partition(text)
        return re.sub(r"\x1b\[[\d;?]*\w", "", shown)

    def type(self, keys, until):
        os.write(self._descriptor, keys.encode())
        return self.wait_for(until)


@contextmanager
def rerun_on_a_terminal(bot, step, under, status=0, record="match.json"):
    ours, theirs = pty.openpty()
    words = [
        "setsid",
        "--ctty",
        *COMMAND,
        "rerun",
        record,
        "--bot",
        bot,
        "--step",
        str(step),
        "--under",
        under,
    ]
    environment = {**os.environ, "TERM": "dumb"}
    with subprocess.Popen(words, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            yield Terminal(ours)
            assert process.wait(60) == status
        finally:
            process.kill()
            os.close(ours)


@needs("gcc", "gdb", "setsid")
def test_gdb_stops_a_stdio_bot_at_the_step_and_survives_ctrl_c(turns):
    with rerun_on_a_terminal(c_bot(), turns[2].step, "gdb") as terminal:
        assert f"The bot stops at step {turns[2].step}" in terminal.wait_for("(gdb) ")
        terminal.type("\x03", "(gdb) ")
        terminal.type("break choose\n", "(gdb) ")
        shown = terminal.type("continue\n", "(gdb) ")
        assert "choose (turn=3)" in shown and "char *move" in shown
        assert "exited normally" in terminal.type("continue\n", "(gdb) ")
        terminal.type("quit\n", f"Its answer at step {turns[2].step} is {turns[2].move}")


@needs("setsid")
@pytest.mark.parametrize("transport", ["stdio", pytest.param("grpc", marks=pytest.mark.long)])
def test_pdb_stops_in_choose_at_the_step(turns, transport):
    with rerun_on_a_terminal(sdk_bot("mine", transport=transport), turns[2].step, "pdb") as terminal:
        assert "-> return turn.moves[0]" in terminal.wait_for("(Pdb) ")
        assert "3000" in terminal.type("p turn.id * 1000\n", "(Pdb) ")
        terminal.type("continue\n", f"Its answer at step {turns[2].step} is {turns[2].move}")


@pytest.mark.long
@needs("setsid")
def test_pdb_stops_a_bot_without_the_sdk_and_shows_its_crash(turns):
    with rerun_on_a_terminal(quick_bot("mine", "moves[999]"), turns[0].step, "pdb", status=1) as terminal:
        terminal.wait_for("(Pdb) ")
        assert "['turn']" in terminal.type("p list(json.loads(line))\n", "(Pdb) ")
        assert "IndexError" in terminal.type("continue\n", "(Pdb) ")
        terminal.type("quit\n", f"Seat 1 faults at step {turns[0].step}, crash: it ended in the debugger")


@pytest.mark.long
@needs("gdb", "setsid", "/usr/games/stockfish")
def test_gdb_stops_an_engine_at_the_step():
    engine = "uci:/usr/games/stockfish,depth=1"
    record = api.play_match(CHESS, [engine, "random"], seed=1, in_order=True, clock=WIDE_CLOCK)
    record.save("chess.json")
    move = [move for move in record.moves if move.seat == 1][2]
    with rerun_on_a_terminal(engine, move.step, "gdb", record="chess.json") as terminal:
        assert "SIGTRAP" in terminal.wait_for("(gdb) ")
        terminal.type("continue\n", "(gdb) ")
        terminal.type("quit\n", f"Its answer at step {move.step} is {move.move}")


@pytest.mark.long
def test_a_referee_that_is_told_to_end_takes_the_debugger_with_it(turns):
    words = ("rerun", "match.json", "--bot", quick_bot("first"), "--step", turns[0].step, "--under", "pdb")
    with running(*words, stdin=subprocess.PIPE) as process:
        assert "The bot stops" in process.stderr.readline()
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        process.wait(60)
    wait_for(lambda: not alive(children))


@needs("gcc", "gprof")
def test_the_files_of_a_profiled_bot_are_kept(turns, capfd):
    rerun = api.rerun("match.json", bot=c_bot("-pg"), step=turns[2].step, under="gprof")
    assert rerun.files == (Path("results/rerun-c-1/bot/gmon.out"),) and rerun.files[0].stat().st_size
    assert re.search(r" 3 .* choose", capfd.readouterr().err)
    again = api.rerun("match.json", bot="c", seat=1, under="")
    assert again.files == (Path("results/rerun-c-2/bot/gmon.out"),)


@pytest.mark.long
@needs("gcc", "valgrind")
def test_valgrind_follows_a_bot_to_the_end(turns, capfd):
    assert api.rerun("match.json", bot=c_bot(), seat=1, under="valgrind") == api.Rerun(1, ())
    assert "ERROR SUMMARY: 0 errors" in capfd.readouterr().err
    assert not Path("results").exists()


def test_a_python_module_wraps_the_bots_script(turns):
    shown = referee(
        "rerun", "match.json", "--bot", quick_bot("first"), "--under", "python -m cProfile -o out"
    )
    assert "Kept results/rerun-first-1/bot/out" in shown.stdout


def test_a_step_or_a_wrapper_that_cannot_be_used_is_refused(turns):
    rerun = ("rerun", "match.json", "--bot", quick_bot("first"))
    assert f"try {turns[-2].step} or {turns[-1].step}" in refused(*rerun, "--step", 9999)
    assert "--under: no-such-tool is not installed" in refused(*rerun, "--under", "no-such-tool")
    assert "outside the sandbox" in refused(*rerun, "--under", "pdb", "--sandbox", "required")
    archive = shutil.make_archive("first", "zip", "first")
    assert "add --sandbox off" in refused("rerun", "match.json", "--bot", archive, "--under", "pdb")
    assert not Path("results").exists()
