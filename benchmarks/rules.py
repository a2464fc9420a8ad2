"""A decision in the rules alone, beside a backgammon move in OpenSpiel."""

import random
import time

from benchmarks.method import at_most, interleaved
from referee.game.registry import find_game

_DECISIONS = 30_000


def ours(game, fewest_decisions=_DECISIONS):
    rules, lots, decisions = find_game(game).rules.configure({}), random.Random(), 0
    began = time.perf_counter()
    while decisions < fewest_decisions:
        state = rules.start()
        while state.seat:
            while chance := state.chance:
                state.resolve(lots.choice(chance.outcomes))
            state.play(lots.choice(state.moves()))
            decisions += 1
    return (time.perf_counter() - began) / decisions * 1e6


def backgammon():
    import pyspiel

    game, lots, decisions = pyspiel.load_game("backgammon"), random.Random(), 0
    began = time.perf_counter()
    while decisions < _DECISIONS:
        state = game.new_initial_state()
        while not state.is_terminal():
            decisions += not state.is_chance_node()
            state.apply_action(lots.choice(state.legal_actions()))
    return (time.perf_counter() - began) / decisions * 1e6


def rows():
    epervier, strategie, theirs = interleaved(lambda: ours("epervier"), lambda: ours("strategie"), backgammon)
    yield at_most("A decision in the rules, Épervier", epervier, theirs, 2)
    yield at_most("A decision in the rules, Stratégie", strategie, theirs, 2)
