"""Tells whether a game is known to have secrets, so that the built-in `search` would have to cheat in it.

A game may hide something without setting `has_secrets`, such as a deck that no seat sees. So the first steps
of some random matches are also searched for proof of a secret. Finding none proves nothing, so no
secret rests on it: entrants' bots are sent no such chance (see `referee.protocol.history`), and `search`
checks each outcome of its own match with `is_shown`.
"""

import copy
import json
import pickle
from collections.abc import Iterator, Sequence
from random import Random

from referee.game.contract import OMNISCIENT, SPECTATOR, Rules, State
from referee.game.simultaneous import SimultaneousState
from referee.game.steps import options_of_step, play_step

_STEPS_TRIED = 120
_STEPS_FOLLOWED = 200
_MOST_OUTCOMES_COMPARED = 100

_answers: dict[tuple[type[Rules], int, int, str], bool] = {}


def keeps_secrets(rules: Rules) -> bool:
    if rules.has_secrets or rules.declares_all_secrets:
        return rules.has_secrets
    key = type(rules), rules.version, rules.seats, json.dumps(rules.options, sort_keys=True)
    if key not in _answers:
        _answers[key] = _hides_a_step(rules)
    return _answers[key]


def shows_its_chances(rules: Rules) -> bool:
    """Whether the rules vouch for their chances, or else show each outcome in some random matches."""
    trial = () if rules.declares_all_secrets else _random_steps(rules, Random(0))
    return all(is_shown(state, step) for state, step in trial if state.chance)


def is_shown(state: State, outcome: str) -> bool:
    """Whether a spectator can tell this outcome of the chance from each other that would change the match."""
    others = [other for other in options_of_step(state) if other != outcome]
    if len(others) >= _MOST_OUTCOMES_COMPARED:
        return False
    drawn = _after(state, outcome)
    if not options_of_step(drawn):  # nobody is left to use it
        return True
    seen, twins = drawn.observe(SPECTATOR), (_after(state, other) for other in others)
    return all(twin.observe(SPECTATOR) != seen or _are_identical(twin, drawn) for twin in twins)


def _after(state: State, step: str) -> State:
    twin = copy.deepcopy(state)
    play_step(twin, step)
    return twin


def _are_identical(one: State, other: State) -> bool:
    try:
        return pickle.dumps(one) == pickle.dumps(other)
    except (pickle.PicklingError, AttributeError, TypeError):  # it holds something like a lambda
        return False


def _random_steps(rules: Rules, random: Random) -> Iterator[tuple[State, str]]:
    """The first steps of some random matches, each with the state before it."""
    state = rules.start()
    for _ in range(_STEPS_TRIED):
        if options := options_of_step(state):
            yield state, (step := random.choice(options))
            play_step(state, step)
        else:
            state = rules.start()


def _hides_a_step(rules: Rules) -> bool:
    random = Random(0)
    for state, _ in _random_steps(rules, random):
        options = options_of_step(state)
        if _is_decision(state) and state.observe(SPECTATOR) != state.observe(OMNISCIENT):
            return True
        if len(options) > 1 and _is_hidden(state, random.sample(list(options), 2), random):
            return True
    return False


def _is_hidden(state: State, steps: Sequence[str], random: Random) -> bool:
    """Whether two steps lead to positions that look the same, and that then go differently."""
    twins, seed = [_after(state, step) for step in steps], random.random()
    for twin in twins:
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
