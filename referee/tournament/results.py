"""The models of `results.json`. Its JSON Schema and every other output are made from them."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from referee.inputs.field_docs import describe_fields


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, json_schema_extra=describe_fields, allow_inf_nan=False)


class Strength(_Part):
    """A bot's strength in one role."""

    value: float
    """How many points a round the bot does better than the average bot in that role."""
    interval: tuple[float, float] | None
    """The 95% interval; null below five deals, or if the strength is not determined."""
    determined: bool = True
    """False if the schedule cannot tell this strength. Then `value` is only one of many that fit."""


class Row(_Part):
    """One bot's row in the standings."""

    rank: int
    """The bot's rank, counted from 1. Ties rank 1, 1, 3."""
    bot: str
    hash: str
    """The hash of the bot's content, or the version of a built-in."""
    matches: int
    wins: int
    """The number of matches in which the bot outranked every opponent."""
    score: float
    """The mean share of opponents outranked, a tie counting half."""
    rating: float
    """The rating on the Elo scale, where the mean of all the bots is 0."""
    interval: tuple[float, float] | None
    """The rating's 95% interval; null below five distinct deals."""
    separated_from_next: bool | None
    """Whether its rating is above the next bot's with 95% confidence; null for the last."""
    points: float | None
    """In a Swiss, its points; in a knockout, how far it went."""
    totals: dict[str, int]
    """The rule book's totals, over all its matches."""
    roles: dict[str, Strength]
    luck_adjusted_roles: dict[str, Strength] = {}
    """The same strengths with the luck of the dice taken out, if the tournament sets `luck_adjusted`."""
    by_seat: dict[str, tuple[int, int, int]]
    """For each seat, how many opponents it ranked above, with and below."""
    faults: int
    fault_reasons: dict[str, int]
    could_know_deals: bool
    """Whether it was entered or changed after the deals were published."""


class Timing(_Part):
    """A bot's thinking times over all its decisions."""

    decisions: int
    mean_ms: float
    max_ms: float


def margin_of(interval: Sequence[float]) -> float:
    return (interval[1] - interval[0]) / 2


class NotEntered(_Part):
    """A bot that was found but did not play, with the cause."""

    bot: str
    cause: str


class Results(_Part):
    """The results of a tournament. Later versions may add fields."""

    version: Literal[1]
    referee_version: str | None = None
    """The release of the referee that wrote these results. Release 0.1.0 wrote none."""
    name: str
    game: str
    rules_version: int
    engine: str | None = None
    """The library that runs the game's rules, with its version. Null for a game that needs none."""
    evaluator_version: int | None = None
    """The version of the evaluator that measured the luck. Null if luck was not measured."""
    seats: int
    options: dict[str, Any]
    clock: dict[str, int]
    tolerated_faults: int
    limits: dict[str, bool | int | str]
    format: str
    deals: int
    ranked_by: Literal["score", "rating"]
    """What orders the standings, after any points."""
    matches: int
    unsandboxed_matches: int = 0
    """How many of the matches ran without a sandbox."""
    stalled_matches: int = 0
    """In how many the referee stalled for so long that the clocks could not be enforced."""
    scheduled: int
    complete: bool
    seed_hash: str
    """The SHA-256 of the seed's text."""
    seed: str | None
    """The seed's text, or null while it is secret."""
    seed_drawn: bool
    """Whether the seed was drawn at random. If not, the tournament file gave it, and it was always public."""
    standings: list[Row]
    titles: dict[str, list[str]]
    """Each title's holders."""
    head_to_head: dict[str, dict[str, tuple[int, int, int]]]
    """How often the first bot ranked above, with and below the second."""
    timings: dict[str, Timing]
    not_entered: list[NotEntered]
