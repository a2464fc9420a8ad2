"""The evaluation function of Stratégie's `search`, which works from the odds of each hidden piece's kind."""

from functools import cache

from referee.games.strategie.bots.odds import Guesser
from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import MatchStart, Piece, Turn

_WORTH = {"soldier": 2.0, "mine": 1.0, "scout": 3.0, "cavalier": 3.5, "sniper": 3.0, "spy": 4.0}
_WORTH |= {"lieutenant": 4.5} | {f"general{rank}": 5.0 + rank for rank in range(1, 6)}
_OWN_FLAG = 60.0
_ENEMY_FLAG = 18.0
"""The value of an enemy's flag.

It is far below the true one, or every taker would make a hopeless run for it.
"""
_TAKERS = ("soldier", "sniper", "spy", "scout")
_LAST_TAKERS = 5.0
"""A bonus that is shared among a seat's takers, because the seat cannot win without one."""
_IMPATIENCE = 4.0
"""The bonus for any attack when the match is about to be drawn."""
_PULL, _FADE = 0.6, 0.8
"""A fight some steps away counts for `_PULL` of its gain, multiplied by `_FADE` for each step."""
_CAUTION = 0.7
"""The share of a threat that is expected to come true."""
_DEFENCE = 6.0
"""The bonus for stopping an enemy near the bot's own flag. It fades with distance twice as fast as a pull."""
_GUARD = 0.7
"""The bonus for standing next to the bot's own flag."""


class Evaluation:
    """The estimates for one turn: what fights are worth, what is threatened, and where it pays to go."""

    def __init__(self, match: MatchStart, terrain: Terrain, turn: Turn, guesser: Guesser) -> None:
        view = turn.view.strategie
        self._terrain = terrain
        self._seat = match.seat
        self.pieces = pieces = {
            p.square: Piece(p.square, p.seat, p.kind, p.revealed, p.start, p.most_steps) for p in view.pieces
        }
        self.own = {square: piece for square, piece in pieces.items() if piece.seat == match.seat}
        self.flag = next((square for square, piece in self.own.items() if piece.kind == "flag"), "")
        self.odds = guesser.odds(turn, pieces)
        self._walls = frozenset(s for s, piece in self.own.items() if piece.kind in ("flag", "mine"))
        self._scarcity = {
            seat: _LAST_TAKERS / max(self._takers(seat), 1) for seat in range(1, match.seats + 1)
        }
        quiet = 1 - view.turns_to_draw / (match.options.strategie.quiet_turns * match.seats)
        self._attack_bonus = _IMPATIENCE * max(quiet, 0)
        self._threats = self._find_threats()
        # These are cached, since each is called many times in a turn with the same arguments.
        self.fight = cache(self._fight)
        self.gain = cache(self._gain)
        self.pull = cache(self._pull)
        self._targets = cache(self._find_targets)
        self._exposure = cache(self._find_exposure)

    def worth(self, seat: int, kind: str) -> float:
        if kind == "flag":
            return _ENEMY_FLAG if seat in self._terrain.enemies else _OWN_FLAG
        return _WORTH[kind] + (self._scarcity[seat] if kind in _TAKERS else 0)

    def spur(self, target: str) -> float:
        """The bonus for attacking that square, beyond the pieces removed. It grows as a draw comes nearer."""
        return 0.0 if self.pieces[target].kind == "flag" else self._attack_bonus

    def danger(self, kind: str, revealed: bool, square: str, gone: str = "") -> float:
        """What a piece can expect to lose there before its next turn, ignoring the enemy on `gone`."""
        losses = [loss for enemy, loss in self._exposure(kind, revealed, square).items() if enemy != gone]
        return max([0.0, *losses]) * _CAUTION / (1 if kind == "flag" else 1 + self._attack_bonus)

    def _takers(self, seat: int) -> float:
        army = [self.odds.get(s, {p.kind: 1.0}) for s, p in self.pieces.items() if p.seat == seat]
        return sum([odds.get(kind, 0.0) for odds in army for kind in _TAKERS])

    def _find_threats(self) -> dict[str, list[tuple[str, str, float]]]:
        """For each square, the enemies that could attack it: where each stands, as what, and how likely."""
        threats: dict[str, list[tuple[str, str, float]]] = {}
        for enemy, odds in self.odds.items():
            usual = self._terrain.reach(enemy, "soldier", self.pieces)
            for kind, chance in odds.items():
                unusual = kind in ("cavalier", "sniper", "flag", "mine")
                for square in self._terrain.reach(enemy, kind, self.pieces) if unusual else usual:
                    threats.setdefault(square, []).append((enemy, kind, chance))
        return threats

    def _find_exposure(self, kind: str, revealed: bool, square: str) -> dict[str, float]:
        losses: dict[str, float] = {}
        for enemy, other, chance in self._threats.get(square, ()):
            loss = -self.fight(kind, self.pieces[enemy].seat, other)
            if loss > 0 or not revealed:  # nobody attacks a piece that it knows to be stronger
                losses[enemy] = losses.get(enemy, 0) + chance * loss
        return losses

    def _fight(self, kind: str, seat: int, other: str) -> float:
        """What the bot gains when its piece of `kind` fights that seat's piece of kind `other`."""
        beats = self._terrain.beats
        if other in beats[kind]:
            return self.worth(seat, other)
        if other == "flag" or (kind == "flag" and kind not in beats[other]):
            return 0.0
        return (self.worth(seat, other) if other in (kind, "mine") else 0) - self.worth(self._seat, kind)

    def _gain(self, kind: str, target: str) -> float:
        """What a piece of that kind can expect to gain by attacking the enemy on `target`."""
        seat = self.pieces[target].seat
        return sum([chance * self.fight(kind, seat, other) for other, chance in self.odds[target].items()])

    def _find_targets(self, kind: str) -> list[tuple[float, dict[str, int]]]:
        """For each enemy worth attacking, the expected gain and its distance from every square."""
        targets = []
        for enemy, odds in self.odds.items():
            gain = self.gain(kind, enemy) + self.spur(enemy)
            away = self._terrain.distances([enemy], self._walls)
            if self.flag:
                stopped = sum([c for k, c in odds.items() if k in self._terrain.beats[kind] or k == kind])
                gain += _DEFENCE * stopped * _FADE ** (2 * away[self.flag])
            if gain > 0:
                targets.append((gain, away))
        return targets

    def _pull(self, kind: str, square: str) -> float:
        """How attractive a square is to that kind, for being near a good target or next to its own flag."""
        if kind == "flag":
            return 0.0
        pull = _PULL * max([gain * _FADE ** away[square] for gain, away in self._targets(kind)], default=0)
        if self.flag and square in self._terrain.around[self.flag]:
            pull += _GUARD / (1 + self._attack_bonus)
        return pull
