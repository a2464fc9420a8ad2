"""The same engines and the same chess, here and in fastchess. Both are timed as whole commands."""

import os
import random
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import commands
from benchmarks.method import Row, at_most, interleaved
from referee.build.engine_files import installed_program
from referee.game.registry import find_game
from referee.workers.helper_process import default_jobs

_RANDOM_GAMES = 760
_EPERVIER_MATCHES = 4000  # about as many decisions as those games have moves
_GAMES_BY_NODES = 200
_GAMES_ON_THE_CLOCK = 500
_OPENING_PLIES = 4
_NO_REPLAYS = {"site.replays": 0}
_JOBS = {1: "1 job", 2: "2 jobs"}


class Games(NamedTuple):
    """What one command played. Forced moves count, and those of the openings do not."""

    seconds: float
    moves: int
    losses_on_time: int

    @property
    def move_us(self):
        return self.seconds / self.moves * 1e6


def _path_in(variable):
    """The path in that environment variable, if it is set."""
    path = os.environ.get(variable)
    return Path(path).resolve(strict=True) if path else None


def write_book(path, openings):
    """Different positions after a few random moves."""
    rules, lots, positions = find_game("openspiel:chess").rules.configure({}), random.Random(1), {}
    while len(positions) < openings:
        state = rules.start()
        for _ in range(_OPENING_PLIES):
            state.play(lots.choice(state.moves()))
        if state.seat:
            positions[" ".join(str(state.spiel_state).split()[:4])] = None
    Path(path).write_text("".join(f"{position}\n" for position in positions))


def read_games(path, games, seconds):
    pgn = Path(path).read_text()
    moves, endings = re.findall(r'\[PlyCount "(\d+)"\]', pgn), re.findall(r'\[Termination "(.*)"\]', pgn)
    assert len(moves) == games
    assert set(endings) <= {"normal", "time forfeit"}, set(endings)
    return Games(seconds, sum(map(int, moves)), endings.count("time forfeit"))


def ours(engine, games, jobs, settings="", has_book=True, **keys):
    """The export is not timed. It lets both sides' games be counted in the same way."""
    with tempfile.TemporaryDirectory() as folder:
        if has_book:
            write_book(Path(folder, "book.epd"), games // 2)
            keys["openings"] = "book.epd"
        bots = [f"uci:{engine},name={name}{settings}" for name in "ab"]
        seconds = commands.run_seconds(
            folder, jobs, game="openspiel:chess", bots=bots, deals=games // 2, **keys
        )
        commands.seconds(commands.REFEREE, "export", "out", "--to", "games.pgn", folder=folder)
        return read_games(Path(folder, "games.pgn"), games, seconds)


def theirs(engine, games, jobs, limit, has_book=True):
    """`-use-affinity` keeps each game on one core, as the referee does."""
    words = [word for name in "ab" for word in ("-engine", f"cmd={engine}", f"name={name}")]
    words += ["-each", limit, "-rounds", games // 2, "-repeat", "-pgnout", "file=games.pgn"]
    words += ["-concurrency", jobs, "-use-affinity"]
    with tempfile.TemporaryDirectory() as folder:
        if has_book:
            write_book(Path(folder, "book.epd"), games // 2)
            words += ["-openings", "file=book.epd", "format=epd"]
        seconds = commands.seconds(_path_in("FASTCHESS"), *words, folder=folder)
        return read_games(Path(folder, "games.pgn"), games, seconds)


def _epervier_us(jobs, matches=_EPERVIER_MATCHES):
    with tempfile.TemporaryDirectory() as folder:
        bots = [commands.CPP_KIT] * 2
        seconds = commands.run_seconds(folder, jobs, game="epervier", bots=bots, deals=matches // 2)
        return seconds / commands.faultless_decisions(folder) * 1e6


def instant_move_rows():
    if not (_path_in("FASTCHESS") and (engine := _path_in("RANDOM_MOVER"))):
        yield Row("Instant moves", "skipped: set FASTCHESS and RANDOM_MOVER to their paths")
        return
    _epervier_us(1, matches=2)  # this builds the kit
    for jobs, label in _JOBS.items():
        chess_us, no_replays_us, fastchess_us, epervier_us = interleaved(
            lambda jobs=jobs: ours(engine, _RANDOM_GAMES, jobs, has_book=False).move_us,
            lambda jobs=jobs: ours(engine, _RANDOM_GAMES, jobs, has_book=False, **_NO_REPLAYS).move_us,
            lambda jobs=jobs: theirs(engine, _RANDOM_GAMES, jobs, "st=1", has_book=False).move_us,
            partial(_epervier_us, jobs),
        )
        yield at_most(f"A move of `random_mover`, {label}", chess_us, fastchess_us, 1.0)
        yield at_most(f"The same with no replays on the site, {label}", no_replays_us, fastchess_us, 1.0)
        yield at_most(f"A decision of the C++ kit in Épervier, {label}", epervier_us, fastchess_us, 1.0)


def fixed_nodes_rows():
    if not (_path_in("FASTCHESS") and (engine := installed_program("stockfish"))):
        yield Row("Fixed nodes", "skipped: set FASTCHESS to its path, and install Stockfish")
        return
    games, jobs = _GAMES_BY_NODES, default_jobs()
    here, there = ours(engine, games, jobs, ",nodes=10000"), theirs(engine, games, jobs, "nodes=10000")
    rates = [f"{games * 3600 / side.seconds:,.0f}" for side in (here, there)]
    ratio = there.seconds / here.seconds
    what = f"Games an hour, Stockfish at 10,000 nodes, {jobs} jobs"
    yield Row(what, *rates, f"{ratio:.2f}×", "≥ 0.97×", ratio >= 0.97)
    yield Row("Moves in those games", f"{here.moves:,}", f"{there.moves:,}")


def time_loss_rows():
    """fastchess forgives no lateness by default, so neither side does here."""
    if not (_path_in("FASTCHESS") and (engine := installed_program("stockfish"))):
        yield Row("Losses on time", "skipped: set FASTCHESS to its path, and install Stockfish")
        return
    games, jobs = _GAMES_ON_THE_CLOCK, default_jobs()
    clock = {"clock.bank_ms": 1000, "clock.increment_ms": 10, "clock.margin_ms": 0}
    here = ours(engine, games, jobs, **clock).losses_on_time
    there = theirs(engine, games, jobs, "tc=1+0.01").losses_on_time
    what = f"Losses on time in {games} games, Stockfish at 1 s + 0.01 s, {jobs} jobs"
    yield Row(what, str(here), str(there), target="no more", met=here <= there)
