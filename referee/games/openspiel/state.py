"""A match of an OpenSpiel game, behind the referee's contract."""

import copy
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Self

from referee.game.contract import OMNISCIENT, SPECTATOR, Chance, Json, Observation, Outcome, State
from referee.game.simultaneous import SimultaneousState
from referee.games.openspiel.action_texts import name_actions
from referee.games.openspiel.chess_moves import ChessMoves
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.endings import chess_counters, ending_of
from referee.games.openspiel.events import CHANCE, EventLog
from referee.games.openspiel.library import SpielGame, SpielState, has_secrets, load_game
from referee.games.openspiel.public_steps import EVERY_STEP, public_steps_of
from referee.games.openspiel.redraw import observed_by, redraw
from referee.games.openspiel.search_state import SearchState
from referee.games.openspiel.views import POKERS, SEEN_IN_MID_DEAL, json_number, player_view, whole_view
from referee.games.openspiel.wrappers import played_game

_NO_ACTION = 0
"""What OpenSpiel is given for a player who has no move in a simultaneous step."""


def most_decisions(game: SpielGame) -> int:
    """Twice the game's stated length, because some games state a usual length and not a bound."""
    is_simultaneous = game.get_type().dynamics.name == "SIMULTANEOUS"
    return int(2 * game.max_game_length() * (game.num_players() if is_simultaneous else 1))


def outcome_of(returns: Sequence[float], other_details: Json) -> Outcome:
    details = {"returns": [json_number(value) for value in returns]} | other_details
    return Outcome.from_scores([-math.inf if math.isnan(value) else value for value in returns], details)


class OpenSpielState(SimultaneousState):
    """Wraps a pyspiel state. A turn of a sequential game is a step in which one seat chooses.

    Seat 1 is OpenSpiel's player 0.
    """

    def __init__(self, name: str, parameters: Json, correction: Correction, fen: str = "") -> None:
        """The parameters must be complete. `fen` is a checked position to begin chess at."""
        game = load_game(name, parameters)
        super().__init__(range(1, game.num_players() + 1))
        self._correction = correction
        self._has_secrets = has_secrets(game)
        self._name, self._game_text = name, str(game)
        self._played = played_game(name, parameters)
        self._public = public_steps_of(self._played) if self._has_secrets else EVERY_STEP
        has_chance = game.get_type().chance_mode.name != "DETERMINISTIC"
        self._keeps_state_before_move = has_chance and self._played not in SEEN_IN_MID_DEAL
        self._is_simultaneous = game.get_type().dynamics.name == "SIMULTANEOUS"
        self._fen = fen
        self._begin(game)

    def _begin(self, game: SpielGame) -> None:
        self._decisions_left = most_decisions(game)
        self._state: SpielState = game.new_initial_state(self._fen) if self._fen else game.new_initial_state()
        self._log = EventLog(len(self.sides), "" if self._played == self._name else self._played)
        self._last_action: int | None = None
        self._before_last_move: SpielState | None = None
        """What seats are shown while a chance is due. Some games cannot be observed in mid-deal."""
        self._last_mover = 0
        self._is_cut_short = False
        self._outcomes: dict[str, int] = {}
        self._moves: dict[int, Sequence[str]] = {}
        """The moves of each seat that must choose."""
        self._actions: dict[int, Sequence[int]] = {}
        """OpenSpiel's numbers for those moves."""
        self._prepare_step()

    @property
    def spiel_state(self) -> SpielState:
        """The pyspiel state, with its secrets. It is for reading, and must not be changed."""
        return self._state

    @property
    def moves_completed(self) -> int | None:
        return chess_counters(self._state).move_number - 1 if self._played == "chess" else None

    @property
    def made_progress(self) -> bool:
        return self._played == "chess" and chess_counters(self._state).halfmove_clock == 0

    def seats_to_move(self) -> Sequence[int]:
        return [*self._moves]

    def moves_of(self, seat: int) -> Sequence[str]:
        return self._moves[seat]

    def play_together(self, choices: Mapping[int, str]) -> None:
        actions: dict[int, int] = {}
        for seat, move in choices.items():
            self._last_action = actions[seat] = self._actions[seat][self._moves[seat].index(move)]
            self._log.add(seat, move, self._public.move(self._state, move))
        if self._keeps_state_before_move:
            self._before_last_move = self._state.clone()
        if self._is_simultaneous_step:
            self._state.apply_actions([actions.get(seat, _NO_ACTION) for seat in self.sides])
        else:
            [(self._last_mover, action)] = actions.items()
            self._state.apply_action(action)
        self._decisions_left -= len(actions)
        self._prepare_step()

    def resolve(self, outcome: str) -> None:
        self._log.add(CHANCE, outcome, self._public.chance(self._state, outcome))
        self._last_action = self._outcomes[outcome]
        self._state.apply_action(self._last_action)
        self._prepare_step()

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        return Observation(self._view(viewer), self._log.events(viewer, events_seen))

    def outcome(self) -> Outcome:
        returns = self._correction.returns(self._state.returns())
        if self._is_cut_short:
            return outcome_of(returns, {"cut_short": True})
        return replace(outcome_of(returns, {}), ending=ending_of(self._name, self._state))

    def stop(self, outcome: Outcome) -> Json:
        return {"returns": [json_number(float(payoff)) for payoff in outcome.payoffs or ()]}

    def copy_for_search(self) -> State:
        if self._is_simultaneous:
            return super().copy_for_search()
        return SearchState(self, self._state, self._correction, self._decisions_left)

    def redraw_secrets(self, viewer: int, random: Random) -> None:
        knowledge = observed_by(None if viewer == SPECTATOR else viewer - 1, self._correction)
        if actions := redraw(self._state, self._log.secret_steps(viewer), knowledge, random):
            self.replace_history(actions)

    def replace_history(self, actions: Sequence[int]) -> None:
        """Play the match again from its beginning, with these of OpenSpiel's actions."""
        self._begin(self._state.get_game())
        while (played := len(self._state.history())) < len(actions):
            if self.chance:
                self.resolve(next(text for text, own in self._outcomes.items() if own == actions[played]))
                continue
            choices = {}
            for seat, moves in self._moves.items():
                action = actions[played + seat - 1 if self._is_simultaneous_step else played]
                choices[seat] = moves[self._actions[seat].index(action)]
            self.play_together(choices)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Left to itself, `deepcopy` would write each pyspiel state as text and load its game again."""
        for state in self._state, self._before_last_move:
            if state is not None:
                memo[id(state)] = state.clone()
        for shared in self.chance, self._outcomes, self._moves, self._actions:  # each step makes new ones
            memo[id(shared)] = shared
        twin = copy.copy(self)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def _view(self, viewer: int) -> Json:
        view = self._position(viewer) | {"game": self._game_text}
        if viewer not in (OMNISCIENT, SPECTATOR):
            view["seat"] = viewer
        if viewer in self._moves:
            view["actions"] = list(self._actions[viewer])
        if self._fen:
            view["start"] = self._fen
        if not (self.chance or self._moves):
            view["over"] = True
        if self._played in POKERS and viewer != SPECTATOR:
            view["bets"] = self._log.moves_since_secret_chance()
        if viewer == OMNISCIENT or not self._has_secrets:
            if self._correction.gives_history:
                view["history"] = list(self._log.history)
            if self._last_action is not None:
                view["last_action"] = self._last_action
        return view

    def _position(self, viewer: int) -> Json:
        if viewer == SPECTATOR and self._has_secrets:
            return {"text": ""}
        if viewer in (OMNISCIENT, SPECTATOR):
            return whole_view(self._state, self._correction)
        state = self._before_last_move if self.chance and self._keeps_state_before_move else self._state
        return {"text": ""} if state is None else player_view(state, viewer - 1, self._correction)

    def _prepare_step(self) -> None:
        """Work out the chance that is due, or else the moves of those who must choose."""
        state = self._state
        self.chance, self._moves, self._actions = None, {}, {}
        if state.is_terminal():
            return
        if state.is_chance_node():
            actions, weights = zip(*state.chance_outcomes(), strict=True)
            self._outcomes = name_actions(state, state.current_player(), actions, self._correction)
            self.chance = Chance(self._chance_name(len(actions)), list(self._outcomes), weights)
            return
        self._is_simultaneous_step = self._is_simultaneous and state.is_simultaneous_node()
        for player in range(len(self.sides)) if self._is_simultaneous_step else [state.current_player()]:
            if legal := self._correction.legal_actions(state, player):
                self._actions[player + 1] = legal
                self._moves[player + 1] = (
                    ChessMoves(state, player, legal)
                    if self._name == "chess"
                    else [*name_actions(state, player, legal, self._correction)]
                )
        if not self._moves:
            raise ValueError("the match is not over, and nobody has a move")
        if len(self._moves) > self._decisions_left:
            self._is_cut_short, self._moves = True, {}

    def _chance_name(self, outcome_count: int) -> str:
        """Chances of one name form a series, which is the same in every match of a deal.

        The number of outcomes tells one kind of chance from another, such as the first card of a hand from
        the second. Games with secrets mostly deal from one deck, whoever moved last. The others mostly roll
        dice, so each seat gets a series of its own, which a longer turn of another seat does not shift.
        """
        if self._has_secrets:
            return f"one of {outcome_count}"
        return f"one of {outcome_count} after seat {self._last_mover}"


def random_match(state: OpenSpielState, seed: int) -> Iterator[bool]:
    """Plays the match at random. After each step, yields whether it was a choice between several moves."""
    random = Random(seed)
    while state.chance or state.seat:
        if state.chance:
            state.resolve(random.choices(state.chance.outcomes, state.chance.weights)[0])
            yield False
        else:
            moves = state.moves()
            state.play(random.choice(moves))
            yield len(moves) > 1
