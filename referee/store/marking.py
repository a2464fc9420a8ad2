"""How a tournament's bots are marked, and how that is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.game.contract import Json


@dataclass(frozen=True)
class MarkScheme:
    """The points of the tournament file's `[marks]`."""

    entered: float
    beats: dict[str, float]
    rank: float
    max_deals: int

    @property
    def most(self) -> float:
        """The highest possible mark."""
        return self.entered + sum(self.beats.values()) + self.rank


@dataclass(frozen=True)
class Marking:
    """A scheme, and whose bots it applies to."""

    scheme: MarkScheme
    organiser_bots: tuple[str, ...]
    """These get no mark. Every other bot is a student's."""
    owners: Mapping[str, int] = field(default_factory=dict)
    """A number for each bot's student, if a student may have several bots."""

    # This is a stored format. No name in quotes may change.
    def to_json(self) -> Json:
        scheme = self.scheme
        return {
            "entered": scheme.entered,
            "beats": list(scheme.beats.items()),
            "rank": scheme.rank,
            "max_deals": scheme.max_deals,
            "organiser_bots": self.organiser_bots,
            "owners": dict(self.owners),
        }

    @classmethod
    def from_json(cls, data: Json) -> "Marking":
        beats = {str(opponent): float(points) for opponent, points in data["beats"]}
        scheme = MarkScheme(float(data["entered"]), beats, float(data["rank"]), int(data["max_deals"]))
        return cls(scheme, tuple(data["organiser_bots"]), data["owners"])
