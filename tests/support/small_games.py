"""Small games whose best play is known, and a way to install them in the test's own process."""

import pytest

from referee.game import (
    OMNISCIENT,
    Chance,
    Game,
    Observation,
    Outcome,
    Payoffs,
    Rules,
    SimultaneousState,
    State,
    registry,
)


class Gamble(Rules):
    """Seat 1 is paid 4, or else tosses a coin that pays 10 with probability `luck`. Seat 2 always gets 3."""

    name = "gamble"
    default_options = {"luck": 0.5, "rank_by": "payoff"}  # noqa: RUF012
    payoffs = Payoffs(0, 1000)
    declares_all_secrets = True

    def __init__(self, options, seats):
        super().__init__(options, seats)
        self.rank_by = options["rank_by"]

    def start(self):
        return Toss(self.sides, self.options["luck"])


class Toss(State):
    def __init__(self, sides, luck):
        super().__init__(sides)
        self.seat, self.luck, self.paid = 1, luck, 0

    def moves(self):
        return ["safe", "toss"]

    def play(self, move):
        self.seat, self.paid = 0, 4
        if move == "toss":
            self.chance = Chance("coin", ["10", "0"], [self.luck, 1 - self.luck])

    def resolve(self, outcome):
        self.chance, self.paid = None, int(outcome)

    def observe(self, viewer, events_seen=0):
        return Observation({"paid": self.paid})

    def outcome(self):
        return Outcome.from_scores([self.paid, 3])


class Relay(Rules):
    """Four seats in two teams take one or two sticks in turn. The team that takes the last one wins.

    A seat that forfeits leaves with a stick.
    """

    name = "relay"
    declares_all_secrets = True
    seat_counts = range(4, 5)
    sides = (1, 2, 1, 2)

    def start(self):
        return Sticks(self.sides, 10)

    def start_at(self, position):
        return Sticks(self.sides, position["sticks"])


class Sticks(State):
    def __init__(self, sides, left):
        super().__init__(sides)
        self.seat, self.left, self.winner = 1, left, 0

    def moves(self):
        return ["1", "2"][: self.left]

    def play(self, move):
        self.left -= int(move)
        self.winner = self.sides[self.seat - 1]
        self.seat = self.seat % 4 + 1 if self.left else 0

    def forfeit(self, seat, when):
        super().forfeit(seat, when)
        self.left = max(self.left - 1, 1)

    def observe(self, viewer, events_seen=0):
        return Observation({"left": self.left})

    def outcome(self):
        return Outcome.from_scores([side == self.winner for side in self.sides])


class Pennies(Rules):
    """Twice, both show a side of a coin, and seat 2 scores if they match. Showing the edge loses."""

    name = "pennies"

    def start(self):
        return Showing(self.sides)


class Showing(SimultaneousState):
    def __init__(self, sides):
        super().__init__(sides)
        self.shown = []

    def seats_to_move(self):
        return self.sides if len(self.shown) < 2 else []

    def moves_of(self, seat):
        return ["heads", "edge", "tails"]

    def play_together(self, choices):
        self.shown.append([choices[1], choices[2]])

    def observe(self, viewer, events_seen=0):
        return Observation({"shown": [list(pair) for pair in self.shown]})

    def outcome(self):
        edges = [sum(pair[index] == "edge" for pair in self.shown) for index in (0, 1)]
        matched = sum(first == second for first, second in self.shown)
        return Outcome.from_scores([1 - 9 * edges[0], matched - 9 * edges[1]])


class FaceDown(Rules):
    """A card lies face down for all, and seat 1 guesses it. The game does not set `has_secrets`."""

    name = "face-down"
    default_options = {"omniscient_sees": False}  # noqa: RUF012

    def start(self):
        return Guess(self.sides, self.options["omniscient_sees"])


class Guess(State):
    def __init__(self, sides, omniscient_sees):
        super().__init__(sides)
        self.seat, self.card, self.guess, self.omniscient_sees = 1, "", "", omniscient_sees
        self.chance = Chance("card", ["red", "black"])

    def resolve(self, outcome):
        self.chance, self.card = None, outcome

    def moves(self):
        return ["red", "black"]

    def play(self, move):
        self.seat, self.guess = 0, move

    def observe(self, viewer, events_seen=0):
        return Observation({"card": self.card} if viewer == OMNISCIENT and self.omniscient_sees else {})

    def outcome(self):
        return Outcome.from_scores([self.guess == self.card, 0.5])


class LateCard(FaceDown):
    """As `FaceDown`, after so many passes that no short trial of the game meets the card."""

    name = "late-card"

    def start(self):
        return LateGuess(self.sides)


class LateGuess(Guess):
    PASSES = 130

    def __init__(self, sides):
        super().__init__(sides, omniscient_sees=False)
        self.passes, self.deal, self.chance = 0, self.chance, None

    def moves(self):
        return super().moves() if self.card else ["pass"]

    def play(self, move):
        if self.card:
            super().play(move)
            return
        self.passes += 1
        self.chance = self.deal if self.passes == self.PASSES else None


class Race(Rules):
    """Three times, seat 1 stays or rolls a die, which moves it on by at most `most`. It declares nothing."""

    name = "race"
    default_options = {"most": 6, "keeps_roll": False}  # noqa: RUF012

    def start(self):
        return Track(self.sides, self.options)


class Track(State):
    def __init__(self, sides, options):
        super().__init__(sides)
        self.seat, self.options, self.square, self.turns, self.roll = 1, options, 0, 0, ""

    def moves(self):
        return ["stay", "roll"]

    def play(self, move):
        self.turns += 1
        self.seat = 1 if self.turns < 3 else 0
        self.chance = Chance(f"die {self.turns}", list("123456")) if move == "roll" else None

    def resolve(self, outcome):
        self.chance, self.roll = None, outcome if self.options["keeps_roll"] else ""
        self.square += min(int(outcome), self.options["most"])

    def observe(self, viewer, events_seen=0):
        return Observation({"square": self.square})

    def outcome(self):
        return Outcome.from_scores([self.square, 2.5])


@pytest.fixture
def small_games(monkeypatch):
    games = {rules.name: Game(rules) for rules in (Gamble, Relay, Pennies, FaceDown, LateCard, Race)}
    find_installed = registry._find_game
    monkeypatch.setattr(registry, "_find_game", lambda name: games.get(name) or find_installed(name))
