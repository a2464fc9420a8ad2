"""Matches played in the test's own process, with no bots."""

import random

from referee.games import GAMES
from referee.match import dice
from referee.match.fixture import Fixture, Identity, Terms
from referee.match.match import Match


def fixture(game="epervier", seats=None, seed=1, options=None, **terms):
    rules = GAMES[game].configure(options or {}, seats)
    bots = tuple(Identity(f"bot {side}", "0") for side in rules.sides)
    return Fixture(Terms(rules, **terms), 1, dice.deal_seed(str(seed), 1), bots)


def play_out(match, seed=0):
    lots = random.Random(seed)
    while match.advance():
        match.answer(lots.choice(match.moves), 1.0)
    return match.record()


def random_record(*args, **kwargs):
    return play_out(Match(fixture(*args, **kwargs)))
