"""`openspiel:mcts`: OpenSpiel's Monte Carlo tree search, in a state that it rebuilds from its view."""

from typing import Any

from referee.bots.search import read_effort
from referee.games.openspiel.action_texts import name_actions
from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState, load_pyspiel
from referee.sdk import Bot, Deadline, MatchStart, Turn

_MEMORY_MB = 100
_LARGEST_INT = 2**31 - 1
_LEAST_S = 1e-6
"""OpenSpiel takes a time of zero to mean that there is no limit."""


class MctsBot(Bot):
    """Plays random games to their end until its deadline, or `--effort` of them for each move."""

    def __init__(self, *arguments: str) -> None:
        self._effort = read_effort("openspiel:mcts", arguments)
        self._pyspiel = load_pyspiel()

    def on_match_start(self, match: MatchStart) -> None:
        self._state: SpielState | None = None
        self._steps_played = 0

    def choose(self, turn: Turn) -> str:
        deadline = Deadline(self.match, turn)
        state = self._caught_up(turn.view.plain)
        root = self._new_search(state, deadline).mcts_search(state)
        if not root.children:  # there was no time for a second simulation
            return self.random.choice(turn.moves)
        best = root.best_child()
        self.annotate(note=f"{root.explore_count} simulations")
        return turn.moves[list(state.legal_actions()).index(best.action)]

    def _caught_up(self, view: Any) -> SpielState:
        """The state after the view's history."""
        if self._state is None:
            game = self._pyspiel.load_game(view["game"])
            self._state = (
                game.new_initial_state(view["start"]) if "start" in view else game.new_initial_state()
            )
        state, history = self._state, view["history"]
        for index in range(self._steps_played, len(history)):
            actions = name_actions(state, state.current_player(), state.legal_actions(), Correction())
            state.apply_action(actions[history[index]])
        self._steps_played = len(history)
        return state

    def _new_search(self, state: SpielState, deadline: Deadline) -> Any:
        game, seed = state.get_game(), self.random.randrange(_LARGEST_INT)
        return self._pyspiel.MCTSBot(
            game,
            self._pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
            uct_c=game.max_utility() - game.min_utility(),  # OpenSpiel's usual 2, for returns from -1 to 1
            max_simulations=min(self._effort or _LARGEST_INT, _LARGEST_INT),
            max_memory_mb=_MEMORY_MB,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=-1 if self._effort else max(deadline.left_ms / 1000, _LEAST_S),
        )
