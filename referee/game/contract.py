"""What a game supplies to the rest of the referee, which never asks which game it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from referee.game.ranking import rank_seats

T = TypeVar("T")
Json = dict[str, Any]
Dice = tuple[int, int]

# A viewer is a seat, counted from 1, or one of these.
SPECTATOR = 0
OMNISCIENT = -1


class Observation(NamedTuple):
    """What one viewer may know, in the game's own types."""

    view: Any
    events: Sequence[Any]


@dataclass(frozen=True)
class Outcome:
    ranks: list[int]
    details: Json


@dataclass(frozen=True)
class Title:
    """A prize that the rule book gives, decided by tallies."""

    name: str
    order: tuple[tuple[str, int], ...]
    """Tallies by priority, each with 1 where more is better and -1 where less is."""

    def ranks(self, tallies: Sequence[Mapping[str, Any]], forfeits: Mapping[int, int]) -> list[int]:
        """The rank of each contender for this title, given the tallies of each. Those ranked 1 hold it."""
        merits = [tuple(sign * own[tally] for tally, sign in self.order) for own in tallies]
        return rank_seats(merits, forfeits)


class State(ABC):
    """A match in progress, as the rules see it."""

    seat: int
    """Who rolls or decides next; 0 once the match is over."""

    roll_due: str | None = None
    """The name of the roll that must come before the next decision. No name comes twice in a match."""

    def __init__(self, sides: Sequence[int]) -> None:
        self.sides = sides
        self.forfeits: dict[int, int] = {}

    def roll(self, dice: Dice) -> None:
        raise TypeError("no roll is due")

    @abstractmethod
    def moves(self) -> Sequence[str]:
        """The legal moves: at least one, and always in the same order."""

    @abstractmethod
    def play(self, move: str) -> None:
        """Play one of `moves()`. The caller has checked that it is one."""

    @abstractmethod
    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        """What a viewer may know. This is the only function that tells a bot or a spectator anything."""

    def forfeit(self, seat: int, when: int) -> None:
        """Rank the seat's side below all who finish or forfeit at a later `when`. This may end the match."""
        for partner, side in enumerate(self.sides, 1):
            if side == self.sides[seat - 1]:
                self.forfeits.setdefault(partner, when)

    @abstractmethod
    def outcome(self) -> Outcome: ...


class Rules(ABC):
    """A game with its options and its number of seats settled."""

    name: ClassVar[str]
    label: ClassVar[str]
    version: int = 1
    """It rises whenever the same seed and answers could give another match, or a built-in board changes."""

    added_options: ClassVar[Json] = {}
    """The options that were added after the game's first release, each with the value that plays as before.

    That value is left out of stored matches and their ids, so that adding an option replays nothing.
    """

    file_options: ClassVar[tuple[str, ...]] = ()
    """Options whose text a user may keep in a file."""

    has_secrets: ClassVar[bool] = False
    """Whether seats may know different things."""

    roles: ClassVar[tuple[str, ...]] = ()
    """None, or two: the one in which a seat scores points, and the one in which it concedes them."""

    trials: ClassVar[tuple[tuple[int, Json], tuple[int, Json]]]
    """The seats and options of two unlike matches, which `referee check` tries a bot in."""

    brief: ClassVar[Json]
    """Options that make any match short."""

    seats: int

    @classmethod
    @abstractmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        """Settle the rules, by default for the fewest seats that the options allow. Raises `InputError`."""

    @classmethod
    def configure_version(cls, version: int, options: Mapping[str, object], seats: int | None) -> "Rules":
        """As `configure`, under an earlier version. A game overrides this once it has several versions."""
        return cls.configure(options, seats)

    @classmethod
    @abstractmethod
    def moves_from_json(
        cls, position: Mapping[str, object], play: str | None
    ) -> tuple[Sequence[str], Json | None]:
        """The legal moves of a written position, and what `play` makes of it. Raises `InputError`."""

    @property
    @abstractmethod
    def options(self) -> Json:
        """Every option written out, in a form that `configure` takes back."""

    @property
    def stored_options(self) -> Json:
        added = self.added_options
        return {key: value for key, value in self.options.items() if key not in added or added[key] != value}

    @abstractmethod
    def start(self) -> State: ...

    @property
    @abstractmethod
    def usual_decisions(self) -> int:
        """About how many a match between plain bots has."""

    @property
    @abstractmethod
    def most_decisions(self) -> int:
        """No match has more."""

    @property
    def sides(self) -> tuple[int, ...]:
        """Each seat's side, counted from 1. Seats of one side win, lose and forfeit together."""
        return tuple(range(1, self.seats + 1))

    def seated(self, players: Sequence[T]) -> tuple[T, ...]:
        """A player for each seat, given one for each seat or one for each side."""
        return tuple(players if len(players) == self.seats else (players[side - 1] for side in self.sides))

    @property
    def titles(self) -> tuple[Title, ...]:
        return ()

    def tallies(self, details: Json) -> dict[str, list[int]]:
        """The figures of a result that add up over a tournament, by name and seat."""
        return {}

    def role_points(self, details: Json) -> list[int]:
        """For each seat in the second role in turn, what each other seat scored against it."""
        return []

    def first_player(self, roll: Callable[[str], Dice]) -> int:
        """In a single match, the index of the player who takes seat 1. The others follow in order."""
        return 0
