"""The peak memory of `referee export` on stores of several sizes. It needs Linux.

Run it as `python -m benchmarks.export_memory 10000 100000`, where each number is a count of matches.
"""

import random
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from referee.match import dice
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch
from referee.store.opening import open_store
from referee.store.stored_match import pack
from referee.store.tournament_state import Seed
from referee.tournament.config import load_tournament

# A child's `ru_maxrss` starts from its parent's, so the command reads its own peak as it exits.
_COMMAND_AND_PEAK = """
import atexit, pathlib
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
from referee.cli import main
main()
"""


def fill_store(folder: Path, matches: int) -> None:
    """Matches of Épervier with one turn a round, between two players that move at random."""
    cup = folder / "cup.toml"
    cup.write_text('game = "epervier"\nbots = ["greedy", "random"]\noptions = { max_turns = 1 }\n')
    bots, lots = (BotId("first", "0"), BotId("second", "0")), random.Random(1)
    state = replace(load_tournament(cup).initial_state(bots, ()), seed=Seed("1", drawn=False))
    with open_store(folder, create=True) as store, store.transaction():
        state.save(store)
        for deal in range(1, matches + 1):
            match = Match(ScheduledMatch(state.config, deal, dice.deal_seed("1", deal), bots))
            while match.advance():
                match.answer(lots.choice(match.moves), 1.0)
            store.add(pack(match.record()), state.config)
            store.extend_schedule([match.scheduled.key])


def measure(folder: Path, name: str) -> str:
    words = [sys.executable, "-c", _COMMAND_AND_PEAK, "export", ".", "--to", name]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True)
    summary, peak_kb = done.stdout.splitlines()
    file_mib = (folder / name).stat().st_size / 2**20
    return f"{summary}: {file_mib:.0f} MiB, peak memory {int(peak_kb) / 1024:.0f} MiB"


if __name__ == "__main__":
    for size in map(int, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as scratch:
            fill_store(Path(scratch), size)
            for name in "rows.jsonl", "rows.csv", "rows.parquet":
                print(measure(Path(scratch), name), flush=True)
