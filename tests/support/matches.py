"""Matches played in the test's own process, with no bots."""

import random

from referee.game.registry import find_game
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch


def scheduled_match(game="epervier", seats=None, seed=1, options=None, **config):
    rules = find_game(game).rules.configure(options or {}, seats)
    bots = tuple(BotId(f"bot {side}", "0") for side in rules.sides)
    return ScheduledMatch(MatchConfig(rules, **config), 1, dice.deal_seed(str(seed), 1), bots)


def play_out(match, seed=0):
    lots = random.Random(seed)
    while match.advance():
        match.answer(lots.choice(match.moves), 1.0)
    return match.record()


def random_record(*args, **kwargs):
    return play_out(Match(scheduled_match(*args, **kwargs)))
