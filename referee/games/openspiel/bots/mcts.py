"""`openspiel:mcts`: OpenSpiel's Monte Carlo tree search."""

from typing import Any

from referee.bots.search import read_effort
from referee.games.openspiel.library import SpielState, load_pyspiel
from referee.games.openspiel.search_state import SearchState
from referee.sdk import Bot, Deadline, GameState, Turn

_MEMORY_MB = 100
_LARGEST_INT = 2**31 - 1
_LEAST_S = 1e-6
"""OpenSpiel takes a time of zero to mean that there is no limit."""


class MctsBot(Bot):
    """Plays random games to their end until its deadline, or `--effort` of them for each move."""

    def __init__(self, *arguments: str) -> None:
        self._effort = read_effort("openspiel:mcts", arguments)
        self._pyspiel = load_pyspiel()
        GameState.load_rules("openspiel:tic_tac_toe")  # any game loads what they all share

    def choose(self, turn: Turn) -> str:
        deadline = Deadline(self.match, turn)
        position = GameState(self.match, turn).copy_for_search()
        assert isinstance(position, SearchState)
        state = position.spiel_state
        root = self._new_search(state, deadline).mcts_search(state)
        if not root.children:  # there was no time for a second simulation
            return self.random.choice(turn.moves)
        best = root.best_child()
        self.annotate(note=f"{root.explore_count} simulations")
        return turn.moves[list(state.legal_actions()).index(best.action)]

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
