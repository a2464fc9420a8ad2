"""Games that the tests install: a sound one that uses the whole contract, and some faulty ones."""

import random

from referee.game import OMNISCIENT, Chance, Observation, Outcome, Rules, SimultaneousState

print("a stray print when the game is imported")


class Bids(Rules):
    """Each seat gets a secret card. Three times, all bid at once for a prize of random size."""

    name = "bids"
    seat_counts = range(2, 11)
    default_options = {"rounds": 3, "chatty": False}  # noqa: RUF012
    has_secrets = True

    def start(self):
        return Auction(self.sides, self.options)


class Auction(SimultaneousState):
    def __init__(self, sides, options):
        super().__init__(sides)
        self.options, self.cards, self.prizes, self.rounds = options, [], [], []
        self.scores = [0] * len(sides)
        self.chance = Chance("card", ["low", "high"])

    def resolve(self, outcome):
        (self.cards if self.chance.name == "card" else self.prizes).append(outcome)
        if len(self.cards) == len(self.sides):
            self.chance = None if self.prizes else self.prize()

    def prize(self):
        return Chance("prize", ["1", "5", "never"], [3, 1, 0])

    def seats_to_move(self):
        return [] if self.chance or len(self.rounds) == self.options["rounds"] else self.sides

    def moves_of(self, seat):
        return ["0", "1", "<b>2</b>"]

    def play_together(self, choices):
        if self.options["chatty"]:
            print("a stray print in the rules", flush=True)
        bids = [choices[seat] for seat in self.sides]
        self.scores[bids.index(max(bids))] += int(self.prizes[-1])
        self.rounds.append({"bids": bids})
        self.chance = self.prize() if len(self.rounds) < self.options["rounds"] else None

    def observe(self, viewer, events_seen=0):
        cards = [card if viewer in (seat, OMNISCIENT) else "?" for seat, card in enumerate(self.cards, 1)]
        return Observation({"cards": cards, "scores": list(self.scores)}, self.rounds[events_seen:])

    def redraw_secrets(self, viewer, random):
        self.cards = [
            own if n == viewer else random.choice(["low", "high"]) for n, own in enumerate(self.cards, 1)
        ]

    def outcome(self):
        return Outcome.from_scores(self.scores, {"scores": self.scores, "note": "<i>fine</i>"})


def faulty(name, **methods):
    state = type("Faulty", (Auction,), methods)
    return type("Faulty", (Bids,), {"name": name, "start": lambda self: state(self.sides, self.options)})


shows_cards = faulty("shows-cards", observe=lambda self, *_: Observation({"cards": list(self.cards)}))
shows_who_has_bid = faulty("shows-who-has-bid", observe=lambda self, *_: Observation({"seat": self.seat}))
shares_a_list = faulty(
    "shares-a-list",
    observe=lambda self, *_: Observation({"rounds": self.rounds}),
)
uses_random = faulty("uses-random", outcome=lambda self: Outcome.from_scores([0, 0], {"n": random.random()}))
repeats_a_move = faulty("repeats-a-move", moves_of=lambda self, seat: ["0", "0", "1"])
raises = faulty("raises", play_together=lambda self, choices: 1 / 0)
