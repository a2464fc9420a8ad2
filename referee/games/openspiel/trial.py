"""Tries a game's parameters in a process of its own.

OpenSpiel checks few of them. A bad one can crash the process, fill the memory or never return.
"""

import json
import sys
import time
from contextlib import suppress
from functools import cache
from itertools import islice

from referee.game.contract import OMNISCIENT, Json
from referee.games.openspiel.corrections import correction_of
from referee.games.openspiel.library import load_game, parameters_of
from referee.games.openspiel.payoffs import payoffs_of
from referee.games.openspiel.state import OpenSpielState, random_match
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.workers.helper_process import HelperLostError, call_within_limits

_TIMEOUT_S = 30
_MEMORY_MB = 2048
_MATCHES = 3
_MOST_STEPS = 2000
_PLAYING_S = 1.0
"""The trial stops playing after this long, so that a slow game is not taken for a stuck one."""
_REASON_LENGTH = 300


def try_parameters(name: str, given: Json, seats: int) -> Json:
    """All the game's parameters, once it has been played with the given ones. Raises `InputError`."""
    answer = _answer_of_helper(json.dumps([name, given, seats], sort_keys=True))
    if isinstance(answer, str):
        reason = printable(" ".join(answer.split()))[:_REASON_LENGTH]
        shown = ", ".join(f"{key} = {json.dumps(value)[:40]}" for key, value in given.items())
        raise InputError(f"options: OpenSpiel cannot play {name} with {shown}: {reason}")
    return dict(answer)


@cache
def _answer_of_helper(question: str) -> Json | str:
    """The parameters, or what went wrong. The question is JSON so that it can be a key of the cache."""
    try:
        return call_within_limits(_try, *json.loads(question), seconds=_TIMEOUT_S, memory_mb=_MEMORY_MB)
    except HelperLostError as error:
        return str(error)


def _try(name: str, given: Json, seats: int) -> Json | str:
    _limit_resources()
    try:
        return _play(name, given, seats)
    except MemoryError:
        return f"it needs more than {_MEMORY_MB >> 10} GB of memory"
    except Exception as error:
        return str(error) or type(error).__name__


def _play(name: str, given: Json, seats: int) -> Json:
    parameters = parameters_of(load_game(name, given))
    game = load_game(name, parameters)
    if game.num_players() != seats:
        raise ValueError(f"the number of players is then {game.num_players()}, and not {seats}")
    payoffs_of(name, parameters)
    stop_at = time.monotonic() + _PLAYING_S
    for seed in range(_MATCHES):
        state = OpenSpielState(name, parameters, correction_of(name, parameters))
        if not (state.chance or state.seat):
            raise ValueError("the match is over before it begins")
        for _ in islice(random_match(state, seed), _MOST_STEPS):
            for viewer in (OMNISCIENT, *range(1, seats + 1)):
                state.observe(viewer)
            if time.monotonic() > stop_at:
                return parameters
        if not (state.chance or state.seat):
            state.outcome()
    return parameters


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS has no such limit, and it may be lower already
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_MB << 20, _MEMORY_MB << 20))
