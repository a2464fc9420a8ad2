"""Ending a match early on the scores that its two bots give, with the settings of cutechess and fastchess."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

from referee.game.contract import Json, Rules, State
from referee.inputs.errors import InputError
from referee.match.annotation import Annotation
from referee.match.encoding import JsonEncoding, Key


class Claim(StrEnum):
    """What a bot's score says of its position. Unlike the score it is public, since it can end the match."""

    NONE = ""
    WINNING = "winning"
    LOSING = "losing"
    LEVEL = "level"


class ResignRule(NamedTuple):
    """A bot loses once the scores of its last `moves` moves are at least `score` from zero."""

    moves: int
    score: int
    """In hundredths of the bots' evaluations, which for a chess engine is centipawns."""
    two_sided: bool = True
    """Whether the winner's scores must agree. The loser's always must."""


class DrawRule(NamedTuple):
    """A match is drawn once both bots' scores for their last `moves` moves are within `score` of zero."""

    from_move: int
    moves: int
    score: int


_RESIGN_ENCODING = JsonEncoding(
    ResignRule, Key("movecount", "moves", int), Key("score", "score", int), Key("twosided", "two_sided", bool)
)
_DRAW_ENCODING = JsonEncoding(
    DrawRule, Key("movenumber", "from_move", int), Key("movecount", "moves", int), Key("score", "score", int)
)


@dataclass(frozen=True)
class Adjudication:
    """When a match is ended early. A move here is one of each side, as in chess."""

    resign: ResignRule | None = None
    draw: DrawRule | None = None
    max_moves: int = 0
    """The match is drawn after this many moves; 0 for no such limit."""

    @property
    def uses_scores(self) -> bool:
        return self.resign is not None or self.draw is not None

    def check(self, rules: Rules) -> None:
        if rules.seats != 2:
            raise InputError(f"adjudication: is for matches of 2 seats, and these have {rules.seats}")
        if not rules.can_stop_early:
            raise InputError(
                f"adjudication: {rules.label} is played for points or payoffs, "
                "which a match has only if it is played to its end"
            )
        if self.resign and self.draw and self.resign.score <= self.draw.score:
            raise InputError("adjudication: the score of resign must be above the score of draw")

    def claim_of(self, annotation: Annotation | None) -> Claim:
        if annotation is None or annotation.evaluation is None:
            return Claim.NONE
        score = round(annotation.evaluation * 100, 6)  # 0.07 * 100 is a little more than 7
        if self.resign and abs(score) >= self.resign.score:
            return Claim.WINNING if score > 0 else Claim.LOSING
        if self.draw and abs(score) <= self.draw.score:
            return Claim.LEVEL
        return Claim.NONE

    def to_json(self) -> Json:
        return {
            **({"resign": _RESIGN_ENCODING.encode(self.resign)} if self.resign else {}),
            **({"draw": _DRAW_ENCODING.encode(self.draw)} if self.draw else {}),
            **({"maxmoves": self.max_moves} if self.max_moves else {}),
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            _RESIGN_ENCODING.decode(data["resign"]) if "resign" in data else None,
            _DRAW_ENCODING.decode(data["draw"]) if "draw" in data else None,
            int(data.get("maxmoves", 0)),
        )


class Adjudicator:
    """Follows the claims of one match.

    It counts for each seat, so that a bot which moves several times in a row cannot decide a match alone.
    """

    def __init__(self, adjudication: Adjudication) -> None:
        self._adjudication = adjudication
        self._moves: Counter[int] = Counter()
        self._level: Counter[int] = Counter()
        """Each seat's moves since either made a claim other than `LEVEL`."""
        self._decisive: Counter[int] = Counter()
        """Each seat's moves since either made a claim other than `WINNING` or `LOSING`."""
        self._losing: Counter[int] = Counter()
        """Each seat's own run of `LOSING` claims."""
        self._latest = {1: Claim.NONE, 2: Claim.NONE}

    def after_move(self, seat: int, claim: Claim, state: State) -> list[int] | None:
        """Note a move that led to `state`. Returns the ranks if the match must end here."""
        self._count(seat, claim, state)
        if self._has_lost(seat):
            return [2, 1] if seat == 1 else [1, 2]
        return [1, 1] if self._is_drawn(state) else None

    def _count(self, seat: int, claim: Claim, state: State) -> None:
        self._moves[seat] += 1
        self._latest[seat] = claim
        self._losing[seat] = self._losing[seat] + 1 if claim is Claim.LOSING else 0
        if claim in (Claim.WINNING, Claim.LOSING):
            self._decisive[seat] += 1
        else:
            self._decisive.clear()
        if claim is not Claim.LEVEL or state.made_progress:
            self._level.clear()
        if claim is Claim.LEVEL:
            self._level[seat] += 1

    def _has_lost(self, seat: int) -> bool:
        rule = self._adjudication.resign
        if rule is None or self._latest[seat] is not Claim.LOSING:
            return False
        if not rule.two_sided:
            return self._losing[seat] >= rule.moves
        return self._latest[3 - seat] is Claim.WINNING and _of_both(self._decisive) >= rule.moves

    def _is_drawn(self, state: State) -> bool:
        rule, played = self._adjudication.draw, _of_both(self._moves)
        if 0 < self._adjudication.max_moves <= played:
            return True
        if rule is None or _of_both(self._level) < rule.moves:
            return False
        completed = state.moves_completed
        return (played if completed is None else completed) >= rule.from_move


def _of_both(moves: Counter[int]) -> int:
    return min(moves[1], moves[2])
