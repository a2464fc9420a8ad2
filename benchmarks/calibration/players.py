"""Players that follow known probabilities, and the exact results that those give."""

import copy
import random
from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from referee.match.match import Match
from referee.store.stored_match import pack
from referee.workers.pool import Pool


class Turn(NamedTuple):
    seat: int
    text: str
    moves: Sequence[str]


_GAME_TREES = defaultdict(dict)
"""For each game, seating and deal of cards: the turn or the stored match that each list of answers led to."""


class PolicyPlayers(Pool):
    """Plays in this process. A policy is given a seat, its text and its moves, and weighs each move.

    These games are so small that most matches repeat an earlier one, so each course is played only once.
    """

    capacity = 1

    def __init__(self, policies):
        self._policies = policies

    async def play(self, block, deliver):
        has_cards = bool(block.matches[0].config.new_state().chance)
        for scheduled in block.matches:
            tree = _GAME_TREES[scheduled.config.digest, scheduled.bots, has_cards and _cards_of(scheduled)]
            stored = self._follow(tree, scheduled) or self._play_and_note(tree, scheduled)
            deliver(stored._replace(key=scheduled.key, deal=scheduled.deal, seed=scheduled.seed))

    def _follow(self, tree, scheduled):
        """Returns None if the players take a course that is new."""
        answers, draws = (), random.Random(scheduled.key)
        while isinstance(reached := tree.get(answers), Turn):
            answers += (self._choose(scheduled, reached, draws),)
        return reached

    def _play_and_note(self, tree, scheduled):
        match, answers, draws = Match(scheduled), (), random.Random(scheduled.key)
        while seat := match.advance():
            tree[answers] = turn = Turn(seat, match.observe(seat).view["text"], match.moves)
            answers += (self._choose(scheduled, turn, draws),)
            match.answer(answers[-1], 1.0)
            assert not match.state.chance, "only a chance before the first move is part of a tree's key"
        tree[answers] = pack(match.record())
        return tree[answers]

    def _choose(self, scheduled, turn, draws):
        policy = self._policies[scheduled.bots[turn.seat - 1].name]
        return draws.choices(turn.moves, policy(*turn))[0]

    async def close(self):
        pass


def _cards_of(scheduled):
    """What chance decides before the first move."""
    match = Match(scheduled)
    match.advance()
    return tuple(step.text for step in match.history)


class Truth(NamedTuple):
    """What the first of two players can expect of a match."""

    payoff: float
    squared_payoff: float
    score: float


def value_of_first_seat(state, policies):
    """It walks the whole tree of the game."""
    if state.chance:
        steps, weights = state.chance.outcomes, state.chance.weights
    elif state.seat:
        steps = state.moves()
        weights = policies[state.seat - 1](state.seat, state.observe(state.seat).view["text"], steps)
    else:
        own, other = state.outcome().payoffs
        return Truth(own, own**2, 0.5 if own == other else own > other)
    possible = [(step, weight) for step, weight in zip(steps, weights, strict=True) if weight]
    totals = [0.0] * 3
    for step, weight in possible:
        after = copy.deepcopy(state) if len(possible) > 1 else state
        (after.resolve if after.chance else after.play)(step)
        value = value_of_first_seat(after, policies)
        totals = [total + part * weight / sum(weights) for total, part in zip(totals, value, strict=True)]
    return Truth(*totals)


def truth_of_pair(config, policy, opponent):
    """The mean over both seats, in a zero-sum game."""
    first = value_of_first_seat(config.new_state(), (policy, opponent))
    second = value_of_first_seat(config.new_state(), (opponent, policy))
    return Truth(
        (first.payoff - second.payoff) / 2,
        (first.squared_payoff + second.squared_payoff) / 2,
        (first.score + 1 - second.score) / 2,
    )


def mixed(*weights):
    """The policy of a matrix game, which always weighs its moves like this."""
    return lambda seat, text, moves: weights


def kuhn(opens, calls_after_passing, bets_after_a_pass, calls):
    """A policy for Kuhn poker. Each argument has the chance of a bet with a jack, a queen and a king.

    The first two are for seat 1, and the last two for seat 2.
    """
    by_situation = {
        (1, "11"): opens,
        (1, "12"): calls_after_passing,
        (2, "11"): bets_after_a_pass,
        (2, "21"): calls,
    }

    def policy(seat, text, moves):
        chance = by_situation[seat, text[1:]][int(text[0])]  # the text is the card, then each seat's chips
        return 1 - chance, chance

    return policy


OPTIMAL_KUHN = kuhn((0.2, 0, 0.6), (0, 0.2 + 1 / 3, 1), (1 / 3, 0, 1), (0, 1 / 3, 1))


def blend(one, other, share):
    """The policy that follows `other` in that share of its decisions."""
    return lambda *turn: [(1 - share) * a + share * b for a, b in zip(one(*turn), other(*turn), strict=True)]


def fixed(name):
    """A policy that always makes the same move in the same position. Its name decides which."""

    def policy(seat, text, moves):
        chosen = min(moves, key=lambda move: blake2b(f"{name} {text} {move}".encode()).digest())
        return [move == chosen for move in moves]

    return policy
