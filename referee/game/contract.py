"""The rules of a game, as the rest of the referee sees them. They do no I/O and draw nothing at random."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeVar

from referee.game.options import check_like, read_options
from referee.game.payoffs import Payoffs, RankBy
from referee.game.ranking import rank, rank_seats
from referee.inputs.errors import InputError
from referee.inputs.values import quote

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")
Json = dict[str, Any]

MOST_SEATS = 10

# A viewer is a seat, counted from 1, or one of these.
SPECTATOR = 0
OMNISCIENT = -1


class UnplayablePositionError(InputError):
    """The error raised for a position that is written correctly, but that no match can go on from."""


class Observation(NamedTuple):
    """What one viewer may know. Unless the game has its own `ViewEncoder`, both parts are JSON objects."""

    view: Any
    """The position."""
    events: Sequence[Any] = ()
    """What has happened, oldest first, leaving out the events that the viewer has already seen."""


class Chance(NamedTuple):
    """A random event, such as a roll or a card. The referee draws its outcome from the deal's seed."""

    name: str
    """The same name gives the same outcome in every match of a deal, whatever was played before.

    If a name comes again in a match, it is drawn afresh.
    """
    outcomes: Sequence[str]
    weights: Sequence[float] | None = None
    """How likely each outcome is, on any scale. Without them, all are equally likely."""


@dataclass(frozen=True)
class Outcome:
    """How a match ended."""

    ranks: list[int]
    """Each seat's rank, seat 1 first. Ties rank 1, 1, 3."""
    details: Json = field(default_factory=dict)
    """The game's own figures."""
    payoffs: Sequence[float] | None = None
    """What each seat won or lost. A game whose rules have `payoffs` must give them."""
    ending: str = ""
    """Why the match ended, if the game has several ways: a few English words, such as "checkmate"."""

    @classmethod
    def from_scores(cls, scores: Sequence[float], details: Json | None = None) -> Self:
        """The seat with the highest score ranks first, and the scores are the payoffs."""
        return cls(rank(scores), details or {}, list(scores))


@dataclass(frozen=True)
class Title:
    """A prize that the rule book gives, decided by tallies."""

    name: str
    order: tuple[tuple[str, int], ...]
    """The tallies that decide it, most important first, each with 1 if more is better and -1 if less is."""

    def ranks(self, tallies: Sequence[Mapping[str, Any]], forfeits: Mapping[int, int]) -> list[int]:
        """The rank of each contender for this title, given the tallies of each. Those ranked 1 hold it."""
        merits = [tuple(sign * own[tally] for tally, sign in self.order) for own in tallies]
        return rank_seats(merits, forfeits)


class State(ABC):
    """A match in progress. It is over when no `chance` is due and `seat` is 0."""

    seat: int
    """Who decides next. While a chance is due, the seat that it concerns, or 0 for none."""

    chance: Chance | None = None
    """The random event that must come before the next decision, if any."""

    def __init__(self, sides: Sequence[int]) -> None:
        self.sides = sides
        self.forfeits: dict[int, int] = {}
        """For each seat that has forfeited, when it did."""

    def resolve(self, outcome: str) -> None:
        """Apply one of the outcomes of `chance`."""
        raise TypeError("a game that sets `chance` must implement `resolve`")

    @abstractmethod
    def moves(self) -> Sequence[str]:
        """The legal moves: at least one, all different, and always in the same order."""

    @abstractmethod
    def play(self, move: str) -> None:
        """Play one of `moves()`. The caller has checked that it is one."""

    @abstractmethod
    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        """What a viewer may know. This is the only function that tells a bot or a spectator anything."""

    def cleared_view(self) -> Any:
        """If the last step cleared the board for a new round: the public view just before it was cleared.

        Only pages use this, to show how the round ended.
        """
        return None

    def forfeit(self, seat: int, when: int) -> None:
        """Note that the seat's side has forfeited. Unless this ends the match, the referee plays for it."""
        for partner, side in enumerate(self.sides, 1):
            if side == self.sides[seat - 1]:
                self.forfeits.setdefault(partner, when)

    def stop(self, outcome: Outcome) -> Json:
        """End the match early with that outcome, on a forfeit, a resignation or an adjudication.

        It returns the details. This takes the place of `outcome()`, and only in a game that `can_stop_early`.
        """
        return {}

    @property
    def moves_completed(self) -> int | None:
        """For adjudication, in a game that numbers its moves: how many both sides have made.

        With None, the referee counts those of this match.
        """
        return None

    @property
    def made_progress(self) -> bool:
        """Whether the last move starts the count towards an adjudicated draw again, as a capture does."""
        return False

    @abstractmethod
    def outcome(self) -> Outcome:
        """Called once the match is over. The referee itself then ranks the seats that forfeited last."""

    def copy_for_search(self) -> "State":
        """A copy on which a search plays one line and which it then drops. Override this to make it faster.

        Nothing observes the copy, so it need keep no events. It may write its moves and its outcomes of
        chance in another way, but must list them in the same order.
        """
        return copy.deepcopy(self)

    def redraw_secrets(self, viewer: int, random: "Random") -> None:
        """Change at random what `viewer` may not know, and nothing else.

        Only `referee games --test` calls this, on a copy, to prove that `observe` leaks nothing.
        A game that `has_secrets` should implement it.
        """
        raise TypeError("a game that has secrets must implement `redraw_secrets`")


class Rules(ABC):
    """A game, with its options and its number of seats chosen. Only `name` and `start` are required."""

    name: ClassVar[str]
    """What users type. It is also the name of the game's entry point."""

    seat_counts: ClassVar[range] = range(2, 3)
    default_options: ClassVar[Json] = {}
    """The options that users may set, with their defaults. A value must be of its default's type."""

    version: int = 1
    """It must rise if the same seed and answers could give another match, or a built-in board changes."""

    added_options: ClassVar[Json] = {}
    """The options that were added after the game's first release, each with the value that plays as before.

    That value is left out of stored matches and their ids, so that adding an option replays nothing.
    """

    engine: ClassVar[str] = ""
    """The name and version of the library that runs the rules, if any. It is part of each match's id."""

    file_options: ClassVar[tuple[str, ...]] = ()
    """The options whose text a user may keep in a file."""

    has_secrets: bool = False
    """Whether anything that has happened may be hidden from a seat. If that depends on the options, set it
    in `__init__`."""

    declares_all_secrets: ClassVar[bool] = False
    """Whether `has_secrets` also covers what is hidden from all seats alike, such as a shuffled deck.

    Only then are entrants' bots sent the outcomes of chance, and a written position that a match begins at.
    """

    payoffs: Payoffs | None = None
    """What a match can pay a seat, if the game has payoffs. If that depends on the options, set it in
    `__init__`."""

    rank_by: RankBy = "wins"
    """What the game is played for. With "payoff", bots are ranked by their mean payoff and not by wins."""

    roles: ClassVar[tuple[str, ...]] = ()
    """Either none, or two: the role in which a seat scores points, and the one in which it concedes them."""

    trials: ClassVar[tuple[tuple[int | None, Json], tuple[int | None, Json]]] = ((None, {}), (None, {}))
    """The seats and options of the two matches that `referee check` tries a bot in."""

    brief: ClassVar[Json] = {}
    """Options that make any match short."""

    def __init__(self, options: Json, seats: int) -> None:
        self.options = options
        """Every option with its value, in a form that `configure` accepts."""
        self.seats = seats

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls) and "label" not in vars(cls):
            cls.label = cls.name

    label: ClassVar[str]
    """What pages call the game. The default is its name."""

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        """The rules for what a user asked for, by default with the fewest seats. Raises `InputError`."""
        checks = {key: check_like(default) for key, default in cls.default_options.items()}
        return cls(cls.default_options | read_options(options, checks), cls.checked_seats(seats))

    @classmethod
    def configure_version(cls, version: int, options: Mapping[str, object], seats: int | None) -> "Rules":
        """As `configure`, under an earlier version. A game overrides this once it has several versions."""
        return cls.configure(options, seats)

    @classmethod
    def restore(cls, version: int, options: Json, seats: int) -> "Rules":
        """The same rules again in a bot's process, on its clock. Override this to skip slow checks."""
        return cls.configure_version(version, options, seats)

    @classmethod
    def checked_seats(cls, seats: int | None) -> int:
        fewest, most = cls.seat_counts[0], min(cls.seat_counts[-1], MOST_SEATS)
        if seats is None:
            return fewest
        if seats not in cls.seat_counts or seats > most:
            allowed = f"{fewest} to {most}" if most > fewest else str(fewest)
            raise InputError(f"seats: {cls.label} is for {allowed} players, not {seats}")
        return seats

    @abstractmethod
    def start(self) -> State:
        """A new match."""

    @classmethod
    def moves_from_json(
        cls, position: Mapping[str, object], play: str | None
    ) -> tuple[Sequence[str], Json | None]:
        """For `referee moves`: a position's legal moves, and the position after `play`."""
        raise InputError(f"game: {cls.label} has no written form for its positions")

    @classmethod
    def settings_of_position(cls, position: Mapping[str, object]) -> tuple[Json, int | None]:
        """For `--from`: the options and the number of seats that a written position gives."""
        raise InputError(f"{cls.label} has no written form for its positions; name a step of a record")

    def start_at(self, position: Mapping[str, object]) -> State:
        """For `--from`: a new match that begins at a written position, under these rules' own options."""
        raise InputError(f"{self.label} has no written form for its positions; name a step of a record")

    def outcome_from_details(self, details: Json) -> Outcome | None:
        """For a match that was stored without its payoffs: its outcome, if its `details` are enough to tell.

        Otherwise the referee finds them by replaying the stored moves, which is slower.
        """
        return None

    def ending_from_details(self, details: Json) -> str:
        """For a match that was stored without its `Outcome.ending`: that, if its `details` can tell."""
        return ""

    @property
    def can_stop_early(self) -> bool:
        """Whether the winner is all that counts, so that a match may end before its rules say so.

        If not, nothing is adjudicated, and the referee plays on for a seat that forfeits or resigns.
        """
        has_points = bool(self.roles or self.titles) or self.rank_by == "payoff"
        return self.seats == 2 and not has_points and (self.payoffs is None or self.is_constant_sum)

    @property
    def stored_options(self) -> Json:
        added = self.added_options
        return {key: value for key, value in self.options.items() if key not in added or added[key] != value}

    @property
    def variant(self) -> str:
        """A word for these options that pages show beside the game's name, if they need one."""
        return ""

    @property
    def usual_decisions(self) -> int:
        """About how many decisions a match between simple bots has, for the forecast of a run's time."""
        return 100

    @property
    def most_decisions(self) -> int:
        """No match has more decisions than this."""
        return 10_000

    @property
    def sides(self) -> tuple[int, ...]:
        """Each seat's side, counted from 1. The seats of one side win, lose and forfeit together."""
        return tuple(range(1, self.seats + 1))

    @property
    def is_constant_sum(self) -> bool:
        return self.payoffs is not None and self.payoffs.kind == "constant-sum"

    @property
    def is_cooperative(self) -> bool:
        return self.payoffs is not None and self.payoffs.kind == "cooperative"

    def seated(self, players: Sequence[T]) -> tuple[T, ...]:
        """A player for each seat, given one for each seat or one for each side."""
        return tuple(players if len(players) == self.seats else (players[side - 1] for side in self.sides))

    @property
    def titles(self) -> tuple[Title, ...]:
        return ()

    def tallies(self, details: Json) -> dict[str, list[int]]:
        """The figures of a result that add up over a tournament. Each has a value for each seat."""
        return {}

    @property
    def role_pairs(self) -> list[tuple[int, int]]:
        """For a game with `roles`: each pair of a seat that scores and a seat that concedes to it."""
        return []

    def role_points(self, details: Json) -> list[int]:
        """The points that were scored in each of the `role_pairs`."""
        return []

    def first_player(self, draw: Callable[[Chance], str]) -> int:
        """In a single match, the index of the player who takes seat 1. The others follow in order."""
        return 0

    def describe_chance(self, outcome: str) -> str:
        """What a message calls the outcome of a chance."""
        return f"a draw of {quote(outcome)}"

    def chance_to_json(self, outcome: str) -> Json:
        """How a record's file writes the outcome of a chance."""
        return {"chance": outcome}

    def chance_from_json(self, step: Json) -> str:
        return str(step["chance"])
