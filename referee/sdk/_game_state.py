"""A match of any game without secrets, which a bot can look ahead in."""

import copy
import json
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from referee.game.contract import SPECTATOR, Json, Outcome, Rules, State
from referee.game.ranking import rank_seats
from referee.game.registry import find_game
from referee.game.secrets import is_shown
from referee.game.simultaneous import SimultaneousState
from referee.game.steps import play_step
from referee.v1.referee_pb2 import MatchStart, Turn


class GameState:
    """A match as it stands at a turn. It never changes: `play` and `resolve` return a new state.

    Where seats choose at the same time, it stands before the first of those choices.
    """

    __slots__ = ("_state", "rules")

    rules: Rules
    """The game's rules, with this match's options and seats."""

    def __init__(self, match: MatchStart, turn: Turn) -> None:
        if not turn.view.HasField("plain"):
            raise ValueError(f"{match.game} has a state of its own in referee.sdk; use that")
        if not turn.HasField("history"):
            raise ValueError(
                f"GameState needs a game without secrets, and {match.game} may have some. If it has none, "
                "its maker can set `declares_all_secrets = True` in its Rules"
            )
        self.rules, state = _REBUILDER.rebuild(match, turn)
        self._state = state
        moves = state.moves_of(match.seat) if isinstance(state, SimultaneousState) else state.moves()
        if list(moves) != list(turn.moves):
            raise ValueError(f"the rules of {match.game} that are installed here differ from the referee's")

    @staticmethod
    def load_rules(game: str) -> None:
        """Call this in a bot's `__init__`, or else loading the game is charged to the first move."""
        find_game(game)

    @property
    def seat(self) -> int:
        """Who decides next; 0 if a chance comes next or the match is over."""
        return 0 if self._state.chance else self._state.seat

    @property
    def outcome(self) -> Outcome | None:
        """The `ranks`, and any `payoffs`, with seat 1 first; None until the match is over."""
        return None if self._state.chance or self._state.seat else final_outcome(self._state)

    def view(self, seat: int = SPECTATOR) -> Json:
        """The view that the seat would be sent here, as `plain_data` gives it. By default, a spectator's."""
        return find_game(self.rules.name).encoder.view(self._state.observe(seat).view)

    def moves(self) -> tuple[str, ...]:
        """The legal moves, in the referee's order. It is empty unless a seat decides next."""
        return tuple(self._state.moves()) if self.seat else ()

    def play(self, move: str) -> "GameState":
        if move not in self.moves():
            hint = ": a chance comes first" if self._state.chance else ""
            raise ValueError(f"{move!r} is not a legal move here{hint}")
        return self._after(move)

    def chances(self) -> tuple[tuple[str, float], ...]:
        """Each outcome that can be drawn, with its probability. It is empty unless a chance comes next."""
        if not (chance := self._state.chance):
            return ()
        weights = chance.weights or [1] * len(chance.outcomes)
        whole = sum(weights)
        return tuple((text, own / whole) for text, own in zip(chance.outcomes, weights, strict=True) if own)

    def resolve(self, outcome: str) -> "GameState":
        if outcome not in dict(self.chances()):
            raise ValueError(f"{outcome!r} is not an outcome of chance here")
        return self._after(outcome)

    def play_out(self, random: Random) -> Outcome:
        """How the match ends after random steps. This is much faster than making them with `play`."""
        state = self.copy_for_search()
        play_randomly(state, random, lambda: False)
        return final_outcome(state)

    def copy_for_search(self) -> State:
        """The game's own state, which changes as it is played. See `State.copy_for_search`."""
        return self._state.copy_for_search()

    def __repr__(self) -> str:
        return f"<GameState of {self.rules.name} seat={self.seat}>"

    def _after(self, step: str) -> "GameState":
        after = object.__new__(GameState)
        after.rules, after._state = self.rules, copy.deepcopy(self._state)
        play_step(after._state, step)
        return after


def play_randomly(state: State, random: Random, must_stop: Callable[[], bool]) -> bool:
    """Plays the match on with random steps. Returns whether it reached its end."""
    while not must_stop():
        if chance := state.chance:
            state.resolve(random.choices(chance.outcomes, chance.weights)[0])
        elif state.seat:
            moves = state.moves()
            state.play(moves[int(random.random() * len(moves))])  # `choice` takes three times as long
        else:
            return True
    return False


def final_outcome(state: State) -> Outcome:
    """The outcome, in which the seats that have forfeited rank last."""
    outcome = state.outcome()
    if not state.forfeits:
        return outcome
    return replace(outcome, ranks=rank_seats([-rank for rank in outcome.ranks], state.forfeits))


class _Withdrawal(NamedTuple):
    """A forfeit or a resignation, as an entry among the steps."""

    seat: int
    after_steps: int


class _Rebuilt(NamedTuple):
    """A state, with all that it was made from."""

    beginning: tuple[object, ...]
    entries: list[str | _Withdrawal]
    rules: Rules
    state: State


class _Rebuilder:
    """Plays a match's history through the rules. It keeps its last state, and goes on from that."""

    def __init__(self) -> None:
        self._last: _Rebuilt | None = None

    def rebuild(self, match: MatchStart, turn: Turn) -> tuple[Rules, State]:
        options, position = match.history.options, match.history.position
        beginning = match.game, match.rules_version, match.seats, options, position
        entries, last = _entries(match, turn), self._last
        if last and last.beginning == beginning and last.entries == entries[: len(last.entries)]:
            rules, state, played = last.rules, copy.deepcopy(last.state), len(last.entries)
        else:
            rules = find_game(match.game).rules.restore(match.rules_version, json.loads(options), match.seats)
            state, played = rules.start_at(json.loads(position)) if position else rules.start(), 0
        for entry in entries[played:]:
            if isinstance(entry, _Withdrawal):
                state.forfeit(entry.seat, entry.after_steps)
            elif state.chance and not rules.declares_all_secrets and not is_shown(state, entry):
                # Only a built-in bot is sent such an outcome, and it must not play on what no seat saw.
                raise ValueError(
                    f"{match.game} does not show the outcome of {state.chance.name!r}. Its maker can set "
                    "`has_secrets` in its Rules or, if that is no secret, `declares_all_secrets`"
                )
            else:
                play_step(state, entry)
        self._last = _Rebuilt(beginning, entries, rules, state)
        return rules, state


def _entries(match: MatchStart, turn: Turn) -> list[str | _Withdrawal]:
    """All that came before the turn. `Bot` has added each turn's history to the match's."""
    steps = turn.history.earlier_steps + len(turn.history.steps)
    if len(match.history.steps) < steps:
        raise ValueError("GameState needs the bot's own `self.match`, which has the earlier turns' steps")
    entries: list[str | _Withdrawal] = [*match.history.steps[:steps]]
    for withdrawal in reversed(match.history.withdrawals):
        if withdrawal.after_steps <= steps:
            entries.insert(withdrawal.after_steps, _Withdrawal(withdrawal.seat, withdrawal.after_steps))
    return entries


_REBUILDER = _Rebuilder()
