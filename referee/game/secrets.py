"""Tells whether a game is known to have secrets, so that the built-in `search` would have to cheat in it.

A game may hide something without setting `has_secrets`, such as a deck that no seat sees. So the first steps
of some random matches are also searched for proof of a secret. Finding none proves nothing, and what
entrants' bots are sent does not rest on it: see `referee.protocol.history`.
"""

import copy
import json
from collections.abc import Sequence
from random import Random

from referee.game.contract import OMNISCIENT, SPECTATOR, Rules, State
from referee.game.simultaneous import SimultaneousState
from referee.game.steps import options_of_step, play_step

_STEPS_TRIED = 120
_STEPS_FOLLOWED = 200

_answers: dict[tuple[type[Rules], int, int, str], bool] = {}


def keeps_secrets(rules: Rules) -> bool:
    if rules.has_secrets or rules.declares_all_secrets:
        return rules.has_secrets
    key = type(rules), rules.version, rules.seats, json.dumps(rules.options, sort_keys=True)
    if key not in _answers:
        _answers[key] = _hides_a_step(rules)
    return _answers[key]


def _hides_a_step(rules: Rules) -> bool:
    random, state = Random(0), rules.start()
    for _ in range(_STEPS_TRIED):
        if not (options := options_of_step(state)):
            state = rules.start()
            continue
        if _is_decision(state) and state.observe(SPECTATOR) != state.observe(OMNISCIENT):
            return True
        if len(options) > 1 and _is_hidden(state, random.sample(list(options), 2), random):
            return True
        play_step(state, random.choice(options))
    return False


def _is_hidden(state: State, steps: Sequence[str], random: Random) -> bool:
    """Whether two steps lead to positions that look the same, and that then go differently."""
    twins, seed = [copy.deepcopy(state) for _ in steps], random.random()
    for twin, step in zip(twins, steps, strict=True):
        play_step(twin, step)
        same_draws = Random(seed)
        while not _is_decision(twin) and (options := options_of_step(twin)):
            play_step(twin, same_draws.choice(options))
    one, other = twins
    if not (one.seat and other.seat) or _shown(one) != _shown(other):
        return False
    for _ in range(_STEPS_FOLLOWED):
        if not (options := options_of_step(one)):
            return one.outcome().ranks != other.outcome().ranks
        step = random.choice(options)
        play_step(one, step)
        play_step(other, step)
        if _shown(one) != _shown(other):
            return True
    return False


def _is_decision(state: State) -> bool:
    """Whether a seat is to move, with no choice of another seat held back."""
    is_between_choices = isinstance(state, SimultaneousState) and state.is_between_choices
    return bool(state.seat) and not state.chance and not is_between_choices


def _shown(state: State) -> object:
    return state.seat, list(options_of_step(state)), state.observe(SPECTATOR)
