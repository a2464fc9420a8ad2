"""Tests the rulings: plays `search` against itself and against trivial plans, and prints Markdown tables.

python benchmarks/rulings.py [--matches N] [--effort N] [epervier] [strategie] [plans]
"""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median, stdev

from referee.bots.random import Random
from referee.bots.search import Search
from referee.sdk import Bot, MatchEnd, MatchResult, MatchStart, Turn, play_match
from referee.v1.referee_pb2 import Event

MODES = {"duel": 2, "quick": 2, "three": 3, "teams": 4, "first-flag": 4, "survivor": 4}
COLOURS = ("ah", "bg", "cf", "de")


class Witness(Search):
    """Keeps the match's events. It draws its colours at random, so that they can be compared."""

    def on_match_start(self, match: MatchStart) -> None:
        super().on_match_start(match)
        self.events: list[Event] = []

    def choose(self, turn: Turn) -> str:
        self.events += turn.events
        return (
            self.random.choice(turn.moves) if turn.view.epervier.phase == "colour" else super().choose(turn)
        )

    def on_match_end(self, end: MatchEnd) -> None:
        self.events += end.events


class Ditherer(Search):
    """As an attacker, it stays as low on the board as it can until a roll takes a pawn home."""

    def choose(self, turn: Turn) -> str:
        view = turn.view.epervier
        if view.phase != "walk" or view.hawk_seat == self.match.seat:
            return super().choose(turn)
        return min(turn.moves, key=lambda move: ("13:" not in move, walk_rows(move)[1] - walk_rows(move)[0]))


class Goalkeeper(Search):
    """As the hawk, it takes what it can and goes back to the middle of row 10."""

    def choose(self, turn: Turn) -> str:
        view = turn.view.epervier
        if view.phase != "walk" or view.hawk_seat != self.match.seat:
            return super().choose(turn)

        def astray(move: str) -> float:
            return abs(walk_rows(move)[1] - 10) + abs(ord(move.split("-")[1][0]) - ord("a") - 3.5)

        return min(turn.moves, key=lambda move: (-move.count("x"), astray(move)))


class Sharpshooter(Search):
    """It stands its snipers on the bank and fires its longest shot whenever it has one."""

    def choose(self, turn: Turn) -> str:
        view = turn.view.strategie
        own = {piece.square: piece.kind for piece in view.pieces if piece.seat == self.match.seat}
        if view.phase == "deploy":
            if snipers := [move for move in turn.moves if move.startswith("sniper")]:
                self.random.shuffle(snipers)
                return min(snipers, key=lambda move: abs(2 * row(move[7:]) - len(view.terrain) - 1))
            return super().choose(turn)
        attacks = [move.split("x") for move in turn.moves if "x" in move]
        if shots := [(at, to) for at, to in attacks if own[at] == "sniper" and to not in own]:
            return "x".join(max(shots, key=lambda shot: abs(row(shot[0]) - row(shot[1]))))
        return super().choose(turn)


class Turtle(Search):
    """It deploys as `search` does, then shuffles about in its own zone and never attacks."""

    def choose(self, turn: Turn) -> str:
        view = turn.view.strategie
        if view.phase == "deploy":
            return super().choose(turn)
        if view.acting:
            return "end"
        home = {s.name for s in self.match.options.strategie.squares if s.zone == self.match.seat}
        fixed = {piece.square for piece in view.pieces if piece.kind in ("flag", "soldier")}
        steps = [move.split("-") for move in turn.moves if "-" in move]
        idle = [f"{at}-{to}" for at, to in steps if to in home and at not in fixed]
        return self.random.choice(idle or [*map("-".join, steps)] or list(turn.moves))


def row(square: str) -> int:
    return int(square[1:])


def walk_rows(move: str) -> tuple[int, int]:
    origin, target = move.split(":")[0].split("-")
    return row(origin), row(target)


def score(result: MatchResult, seat: int) -> float:
    """The share of opponents outranked, a tie counting half."""
    own, step = result.ranks[seat - 1], 2 if result.details.get("mode") == "teams" else len(result.ranks)
    rivals = [rank for other, rank in enumerate(result.ranks, 1) if (other - seat) % step]
    return fmean((own < rank) + (own == rank) / 2 for rank in rivals)


def mean(values: Iterable[float], digits: int = 2) -> str:
    """With the half-width of its 95% interval. Each value must come from a match of its own."""
    sample = list(values)
    return f"{fmean(sample):.{digits}f} ± {1.96 * stdev(sample) / math.sqrt(len(sample)):.{digits}f}"


def share(truths: Iterable[bool]) -> str:
    return f"{fmean(truths):.0%}"


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n\n| {' | '.join(head)} |\n|{'---|' * len(head)}")
    for cells in rows:
        print(f"| {' | '.join(map(str, [*cells, *[''] * (len(head) - len(cells))]))} |", flush=True)
    print()


def rounds(events: Iterable[Event]) -> tuple[dict[str, float], list[int]]:
    """Each colour's mean points in the rounds that it played, and each round's number of hawk turns."""
    picked, home = Counter[str](), Counter[str]()
    colour_on: dict[str, str] = {}
    turns: list[int] = []
    for event in (event.epervier for event in events):
        if event.HasField("round_start"):
            turns.append(0)
        elif event.pick.choice in COLOURS:
            picked[event.pick.choice] += 1
            colour_on |= {f"{column}1": event.pick.choice for column in event.pick.choice}
        elif event.walk.seat == len(turns):
            turns[-1] += 1
        elif event.HasField("walk"):
            colour = colour_on[event.walk.target] = colour_on.pop(event.walk.origin)
            home[colour] += row(event.walk.target) == 13
    return {colour: home[colour] / times for colour, times in picked.items()}, turns


def epervier(matches: int, effort: str) -> None:
    overall, by_seat, by_order, by_colour = [], [], [], []
    for seats in range(2, 6):
        results, turns, colours = [], [], defaultdict(list)
        for seed in range(1, matches + 1):
            bots = [Witness("--effort", effort) for _ in range(seats)]
            results.append(play_match("epervier", bots, seed=seed))
            points, hawk_turns = rounds(bots[0].events)
            turns += hawk_turns
            for colour, scored in points.items():
                colours[colour].append(scored)
        grids = [result.details["grid"] for result in results]
        points_a_round = mean(fmean(result.details["hawk_totals"]) for result in results)
        draws = share(result.ranks.count(1) > 1 for result in results)
        decisions = round(fmean(len(result.decisions) for result in results))
        overall.append((seats, points_a_round, draws, f"{fmean(turns):.1f}", max(turns), decisions))
        by_seat.append((seats, *(mean(score(r, seat) for r in results) for seat in range(1, seats + 1))))
        places = [
            mean(fmean(grid[hawk][(hawk + place) % seats] for hawk in range(seats)) for grid in grids)
            for place in range(1, seats)
        ]
        by_order.append((seats, *places))
        by_colour.append((seats, *(mean(colours[colour]) for colour in COLOURS)))
    head = ("points a round", "first place shared", "hawk turns a round", "most", "decisions a match")
    table("Épervier", ("players", *head), overall)
    table("Épervier: score by seat", ("players", *(f"seat {seat}" for seat in range(1, 6))), by_seat)
    table(
        "Épervier: points a round by place after the hawk", ("players", "1st", "2nd", "3rd", "4th"), by_order
    )
    table("Épervier: points a round by colour", ("players", *COLOURS), by_colour)


def strategie(matches: int, effort: str) -> None:
    overall, by_seat = [], []
    for mode, seats in MODES.items():
        bots = [Search("--effort", effort) for _ in range(seats)]
        results = [
            play_match("strategie", bots, seed=n, options={"mode": mode}) for n in range(1, matches + 1)
        ]
        endings = Counter(result.details["ending"] for result in results)
        causes = ", ".join(f"{cause} {count / matches:.0%}" for cause, count in endings.most_common())
        turns = [result.details["turns"] for result in results]
        draws = share(not result.details["winners"] for result in results)
        decisions = round(fmean(len(result.decisions) for result in results))
        overall.append((f"`{mode}`", draws, causes, round(median(turns)), min(turns), max(turns), decisions))
        cells = [
            f"{mean(score(r, n) for r in results)} ({share(n in r.details['winners'] for r in results)})"
            for n in range(1, seats + 1)
        ]
        by_seat.append((f"`{mode}`", *cells))
    table("Stratégie", ("mode", "draws", "endings", "median turns", "fewest", "most", "decisions"), overall)
    table("Stratégie: score (and wins) by seat", ("mode", *(f"seat {n}" for n in range(1, 5))), by_seat)


def plans(matches: int, effort: str) -> None:
    def trial(plan: type[Search], rival: Callable[..., Bot], mode: str = "") -> Sequence[object]:
        game, options = ("strategie", {"mode": mode}) if mode else ("epervier", {})
        bots = [plan("--effort", effort)]
        rivals = [
            rival("--effort", effort) if rival is Search else rival() for _ in range(1, MODES.get(mode, 2))
        ]
        results = [play_match(game, [*bots, *rivals], seed=n, options=options) for n in range(1, matches + 1)]
        wins = [result.ranks[0] == 1 and result.ranks.count(1) == 1 for result in results]
        at_once = [won and r.details.get("turns") == 1 for won, r in zip(wins, results, strict=True)]
        figures = mean(score(result, 1) for result in results), share(wins), share(at_once) if mode else ""
        return plan.__name__.lower(), f"`{mode or game}`", f"`{rival.__name__.lower()}`", *figures

    trials: list[tuple[type[Search], type[Bot], str]] = [
        (Ditherer, Search, ""),
        (Goalkeeper, Search, ""),
        (Sharpshooter, Random, "quick"),
        (Sharpshooter, Search, "quick"),
        (Turtle, Search, "quick"),
        (Turtle, Search, "three"),
        (Turtle, Search, "survivor"),
    ]
    head = ("plan", "in", "against", "score", "wins", "wins on turn 1")
    table("Trivial plans, in seat 1", head, (trial(*each) for each in trials))


if __name__ == "__main__":
    parts = {"epervier": epervier, "strategie": strategie, "plans": plans}
    parser = argparse.ArgumentParser(description="Measures the balance of each mode, in this process.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--matches", type=int, default=100, help="for each row of a table")
    parser.add_argument("--effort", default="10", help="of every `search`")
    asked = parser.parse_args()
    if asked.matches < 2 or not parts.keys() >= set(asked.parts):
        parser.error(f"give at least 2 matches, and parts among {', '.join(parts)}")
    print(f"{asked.matches} matches a row at effort {asked.effort}. ± gives a 95% interval.\n")
    for part in asked.parts or parts:
        parts[part](asked.matches, asked.effort)
