"""The built-in `search` of every game that has none of its own: a Monte Carlo tree search.

It knows nothing of a game but its contract. It judges a position by playing on from it at random.
"""

import math
from collections.abc import Callable
from random import Random

from referee.bots.budget import WORK_PER_EFFORT, Budget
from referee.bots.search import SearchBot, Searcher
from referee.bots.search_tree import Branch, Node, Values
from referee.game.contract import Rules, State
from referee.game.simultaneous import SimultaneousState
from referee.sdk import GameState, Turn
from referee.sdk._game_state import final_outcome, play_randomly

_EXPLORATION = 0.6
"""For values from 0 to 1. The first reply in tic-tac-toe was wrong more often at 0.35 and at 1.1."""
_RANDOM_SHARE = 0.5
"""How often a seat tries any move in a simultaneous step. Without it, two seats can explore in lockstep, and
never learn what a move does against the other's other moves."""
_MOST_NODES_AND_BRANCHES = 400_000
"""Past this, which is under 100 MB, the tree stops growing and the playouts go on."""


class MonteCarloBot(SearchBot):
    """`--effort N` is N playouts for each move."""

    def __init__(self, game: str, *arguments: str) -> None:
        super().__init__(*arguments)
        GameState.load_rules(game)

    def new_searcher(self) -> Searcher:
        return _MonteCarlo(self)


class _MonteCarlo:
    """The search of one match."""

    decisions_left = 30

    def __init__(self, bot: MonteCarloBot) -> None:
        self._bot = bot

    def choose(self, turn: Turn, budget: Budget) -> str:
        bot, seat = self._bot, self._bot.match.seat
        search = TreeSearch(GameState(bot.match, turn), bot.random)
        while not (budget.used() or search.root.proved):
            search.play_once(lambda: budget.late)
            budget.spend(WORK_PER_EFFORT)
        if (best := search.root.best_branch(seat)) is None:  # there was no time for one whole playout
            return bot.random.choice(turn.moves)
        value = best.value(seat) if search.scoring.by_payoff else 2 * best.value(seat) - 1
        bot.annotate(evaluation=value, note=f"{search.root.visits} playouts")
        return turn.moves[best.index]


class Scoring:
    """What a finished match is worth to each seat: its side's payoff, or the share of rivals that it beat."""

    def __init__(self, rules: Rules) -> None:
        self._payoffs = rules.payoffs if rules.rank_by == "payoff" or rules.is_cooperative else None
        self.by_payoff = self._payoffs is not None
        self.best_possible = self._payoffs.highest if self._payoffs else 1.0
        sides = list(enumerate(rules.sides))
        self._allies = [[index for index, side in sides if side == own] for _, own in sides]
        self._rivals = [[index for index, side in sides if side != own] for _, own in sides]
        self._by_ranks: dict[tuple[int, ...], Values] = {}
        self._least, self._most = math.inf, -math.inf

    @property
    def spread(self) -> float:
        """The scale of the values. It is that of the payoffs seen, which may be far less than their range."""
        return self._most - self._least if self._most > self._least else 1.0

    def values(self, state: State) -> Values:
        outcome = final_outcome(state)
        if self._payoffs is None:
            ranks = tuple(outcome.ranks)
            if ranks not in self._by_ranks:
                self._by_ranks[ranks] = [self._share_beaten(ranks, index) for index in range(len(ranks))]
            return self._by_ranks[ranks]
        payoffs = self._payoffs.after_forfeits(outcome.payoffs or (), state.forfeits)
        values = [sum(payoffs[index] for index in allies) / len(allies) for allies in self._allies]
        self._least, self._most = min(self._least, *values), max(self._most, *values)
        return values

    def _share_beaten(self, ranks: tuple[int, ...], index: int) -> float:
        own = ranks[index]
        rivals = [ranks[rival] for rival in self._rivals[index]]
        beaten, tied = sum(rank > own for rank in rivals), rivals.count(own)
        return (beaten + tied / 2) / len(rivals) if rivals else 0.5


_Visit = tuple[Node, list[tuple[int, Branch]]]
"""A node that a playout went through, with what each seat chose there."""


class TreeSearch:
    """The search of one position."""

    def __init__(self, position: GameState, random: Random) -> None:
        self.root = Node()
        self.scoring = Scoring(position.rules)
        self._position = position
        self._random = random
        self._size = 0

    def play_once(self, must_stop: Callable[[], bool]) -> None:
        """Goes down the tree, adds a node and plays on at random. If it is stopped, it counts for nothing."""
        state = self._position.copy_for_search()
        node, path = self.root, list[_Visit]()
        while not node.proved and (state.chance or state.seat):
            if must_stop():
                return
            steps, choices = self._step(node, state)
            path.append((node, choices))
            if steps not in node.children:
                leaf = Node()
                if self._size < _MOST_NODES_AND_BRANCHES:
                    node.children[steps] = leaf
                    self._size += 1
                node = leaf
                break
            node = node.children[steps]
        if not (node.proved or state.chance or state.seat):
            node.proved = self.scoring.values(state)
        if node.proved:
            self._learn(path, node.proved, is_proved=True)
        elif play_randomly(state, self._random, must_stop):
            self._learn(path, self.scoring.values(state), is_proved=False)

    def _step(self, node: Node, state: State) -> tuple[tuple[str, ...], list[tuple[int, Branch]]]:
        """Draws the chance, or has each seat choose. Returns the texts that were played, and the choices."""
        if chance := state.chance:
            [outcome] = self._random.choices(chance.outcomes, chance.weights)
            state.resolve(outcome)
            return (outcome,), []
        steps: tuple[str, ...] = ()
        choices: list[tuple[int, Branch]] = []
        choosers = len(state.seats_to_move()) if isinstance(state, SimultaneousState) else 1
        for _ in range(choosers):
            if (seat := state.seat) not in node.branches:
                node.branches[seat] = [Branch(move, index) for index, move in enumerate(state.moves())]
                self._random.shuffle(node.branches[seat])
                self._size += len(node.branches[seat])
            branches = node.branches[seat]
            if choosers > 1 and node.visits >= len(branches) and self._random.random() < _RANDOM_SHARE:
                branch = self._random.choice(branches)
            else:
                branch = node.select(seat, _EXPLORATION * self.scoring.spread)
            state.play(branch.move)
            steps += (branch.move,)
            choices.append((seat, branch))
        return steps, choices

    def _learn(self, path: list[_Visit], values: Values, is_proved: bool) -> None:
        proved = values if is_proved else None
        for node, choices in reversed(path):
            node.visits += 1
            for seat, branch in choices:
                branch.visits += 1
                branch.total += values[seat - 1]
            if proved and len(choices) == 1:  # nothing is proved through a chance or a simultaneous step
                branch.proved = proved
                node.try_to_prove(seat, self.scoring.best_possible)
            proved = node.proved
