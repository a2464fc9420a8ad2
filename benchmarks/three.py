"""Measures who wins `three`, and why: mirrors the board, the bots and the turns, and prints Markdown tables.

python benchmarks/three.py [--matches N] [--effort N] [--jobs N] [mirrors] [confirm] [stronger] [greedy]
"""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from functools import partial
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from referee.bots.greedy import Greedy
from referee.bots.search import Search
from referee.games.strategie.rules.maps import THREE_MAP, VERSION_1_THREE_MAP
from referee.games.strategie.rules.observations import Event, TurnEnded
from referee.games.strategie.rules.play import first_to_act
from referee.games.strategie.rules.position import Position
from referee.sdk import Bot, MatchResult, MatchStart, Turn, play_match

SEATS = (1, 2, 3)
ROWS = 13
NEW_SEEDS = 100_001
"""No seed from here on had a part in choosing version 2."""


class Mirrored(Search):
    """It sees north as south, and seat 1 as seat 3."""

    def on_match_start(self, match: MatchStart) -> None:
        match = deepcopy(match)
        match.seat = 4 - match.seat
        options = match.options.strategie
        options.board = "\n".join(reversed(options.board.splitlines())).translate(str.maketrans("13", "31"))
        super().on_match_start(match)

    def choose(self, turn: Turn) -> str:
        turn = deepcopy(turn)
        turn.moves[:] = [flipped(move) for move in turn.moves]
        view = turn.view.strategie
        view.acting, view.origin = flipped(view.acting), flipped(view.origin)
        for piece in view.pieces:
            piece.square, piece.start = flipped(piece.square), flipped(piece.start)
            piece.seat = 4 - piece.seat
        for losses in view.lost:
            losses.seat = 4 - losses.seat
        view.pieces.sort(key=lambda piece: place(piece.square))
        view.lost.sort(key=lambda losses: losses.seat)
        return flipped(super().choose(turn))


class Trial(NamedTuple):
    name: str
    board: str
    bot: type[Bot] = Search
    effort: str = "1"
    order: tuple[int, ...] = SEATS


def flipped(text: str) -> str:
    """Each square in a move, with north for south."""
    return re.sub(r"(?:^|(?<=[-x@]))([a-j])(\d+)", lambda at: f"{at[1]}{ROWS + 1 - int(at[2])}", text)


def place(square: str) -> tuple[str, int]:
    return square[0], int(square[1:])


def turns_in(order: tuple[int, ...]) -> AbstractContextManager[object]:
    """No option sets the order, so this reaches into the referee. It does not announce a skipped seat."""

    def next_to_act(position: Position, events: list[Event]) -> Position:
        last = events[-1]
        start = order.index(last.seat) + 1 if isinstance(last, TurnEnded) else 0
        waiting = (position._replace(seat=seat) for seat in order[start:] + order[:start])
        return first_to_act(next(filter(Position.can_act, waiting), position), events)

    return nullcontext() if order == SEATS else patch(f"{first_to_act.__module__}.first_to_act", next_to_act)


def play(trial: Trial, seed: int) -> MatchResult:
    words = ("--effort", trial.effort) if issubclass(trial.bot, Search) else ()
    bots = [trial.bot(*words) for _ in SEATS]
    with turns_in(trial.order):
        return play_match("strategie", bots, seed=seed, options={"mode": "three", "board": trial.board})


def share(count: int, matches: int) -> str:
    """With Wilson's 95% interval."""
    z = 1.96
    middle = (count + z**2 / 2) / (matches + z**2)
    half = z * math.sqrt(count * (matches - count) / matches + z**2 / 4) / (matches + z**2)
    return f"{count / matches:.1%} ({100 * (middle - half):.0f} to {100 * (middle + half):.0f})"


def table(title: str, trials: Iterable[Trial], seeds: range, pool: Executor) -> None:
    head = ("trial", "matches", "seat 1", "centre", "seat 3", "draws", "ends by a flag", "median turns")
    print(f"### {title}, seeds {seeds[0]} to {seeds[-1]}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for trial in trials:
        details = [result.details for result in pool.map(partial(play, trial), seeds)]
        wins = Counter(seat for each in details for seat in each["winners"])
        cells: Sequence[object] = (
            trial.name,
            len(seeds),
            *(share(wins[seat], len(seeds)) for seat in SEATS),
            sum(not each["winners"] for each in details),
            f"{sum(each['ending'] == 'flag' for each in details) / len(seeds):.0%}",
            round(median(each["turns"] for each in details)),
        )
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()


def mirrors(matches: int | None, effort: str, pool: Executor) -> None:
    trials = [
        Trial("as it is", VERSION_1_THREE_MAP),
        Trial("board flipped", "\n".join(reversed(VERSION_1_THREE_MAP.splitlines()))),
        Trial("bots' view mirrored", VERSION_1_THREE_MAP, Mirrored),
        Trial("order 3, 2, 1", VERSION_1_THREE_MAP, order=(3, 2, 1)),
        Trial("order 1, 3, 2", VERSION_1_THREE_MAP, order=(1, 3, 2)),
        Trial("`greedy`", VERSION_1_THREE_MAP, Greedy),
    ]
    table("Version 1", trials, range(1, 1 + (matches or 250)), pool)


def confirm(matches: int | None, effort: str, pool: Executor) -> None:
    trial = Trial("`search`, effort 1", THREE_MAP)
    table("Version 2", [trial], range(NEW_SEEDS, NEW_SEEDS + (matches or 900)), pool)


def stronger(matches: int | None, effort: str, pool: Executor) -> None:
    trial = Trial(f"`search`, effort {effort}", THREE_MAP, effort=effort)
    table("Version 2", [trial], range(NEW_SEEDS, NEW_SEEDS + (matches or 100)), pool)


def greedy(matches: int | None, effort: str, pool: Executor) -> None:
    trial = Trial("`greedy`", THREE_MAP, Greedy)
    table("Version 2", [trial], range(NEW_SEEDS, NEW_SEEDS + (matches or 250)), pool)


if __name__ == "__main__":
    parts = {"mirrors": mirrors, "confirm": confirm, "stronger": stronger, "greedy": greedy}
    parser = argparse.ArgumentParser(description="Measures the balance of `three`, and what causes it.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--matches", type=int, help="for each row of a table; by default each part's own")
    parser.add_argument("--effort", default="100", help="of `search` in the part `stronger`")
    parser.add_argument("--jobs", type=int, default=2, help="how many processes play")
    asked = parser.parse_args()
    too_few = asked.jobs < 1 or (asked.matches is not None and asked.matches < 1)
    if too_few or not parts.keys() >= set(asked.parts):
        parser.error(f"give at least 1 match and 1 job, and parts among {', '.join(parts)}")
    print("Shares are of all matches, draws included. Brackets give a 95% interval.\n")
    with ProcessPoolExecutor(asked.jobs) as processes:
        for part in asked.parts or parts:
            parts[part](asked.matches, asked.effort, processes)
