"""The models of `results.json`. Its JSON Schema and every other output are made from them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, ValidatorFunctionWrapHandler, WrapValidator

from referee.game.payoffs import RankBy
from referee.inputs.field_docs import describe_fields
from referee.match.thinking_limits import limits_to_show, with_limits
from referee.stats.estimate import Bound, Estimate
from referee.store.marking import MarkScheme
from referee.translations.message import Message

RankedBy = Literal["score", "rating", "payoff", "adjusted_payoff"]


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

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.interval, determined=self.determined)


class Challenge(_Part):
    """How a student's bot did against one of the opponents of `[marks]`."""

    opponent: str
    verdict: Literal["won", "lost", "close", "ahead", "behind"]
    """`close` is too close to call. A ladder decides nothing, and says `ahead` or `behind` instead."""
    points: float
    matches: int
    lead: float
    """The bot's mean lead in a match: in payoff, or from -1 for a loss to 1 for a win."""


class Mark(_Part):
    """A student's mark, and the points that it is the sum of."""

    total: float
    entered: float
    beats: list[Challenge]
    rank: float


class Row(_Part):
    """One bot's row in the standings."""

    rank: int
    """The bot's rank, counted from 1. Ties rank 1, 1, 3."""
    bot: str
    hash: str
    """The hash of the bot's content, or the version of a built-in."""
    limits: dict[str, int] = {}
    """Its own `move_ms`, `bank_ms`, `increment_ms`, `depth` and `nodes`, as far as it was given any."""
    matches: int
    wins: int
    """The number of matches in which the bot outranked every opponent."""
    score: float
    """The mean share of opponents outranked, a tie counting half."""
    rating: float
    """The rating on the Elo scale, where the mean of all the bots is 0."""
    interval: tuple[float, float] | None
    """The rating's 95% interval; null below five independent deals."""
    rating_bound: Bound | None = None
    """`lower` if the bot won every match, and `upper` if it lost every one. Only that end of `interval` is
    then known, and the true rating may lie any way beyond the other."""
    payoff: float | None = None
    """Its mean payoff for a match. Null if it has played none, or the game has no payoffs."""
    payoff_interval: tuple[float, float] | None = None
    """The payoff's 95% interval; null below five independent deals. It need not be even around the mean."""
    adjusted_payoff: float | None = None
    """The mean that it would have against the whole field. Null unless the standings are ranked by it."""
    adjusted_payoff_interval: tuple[float, float] | None = None
    separated_from_next: bool | None
    """Whether it is above the next bot with 95% confidence, by rating or by payoff; null for the last."""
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
    tokens: int | None = None
    """For a language model, the tokens of its prompts and its replies together. Null for any other bot."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    """What those tokens cost at its latest prices; null if it has none."""
    retries: int | None = None
    """How often it was asked again, after an illegal or cut-off reply."""
    could_know_deals: bool
    """Whether it was entered or changed after the deals were published."""
    mark: Mark | None = None
    """Null unless the tournament has `[marks]` and this is a student's bot."""

    @property
    def shown_limits(self) -> str:
        return limits_to_show(self.bot, self.limits)

    @property
    def label(self) -> str:
        """The bot's name for a reader, with any limits of its own."""
        return with_limits(self.bot, self.limits)

    @property
    def rating_estimate(self) -> Estimate:
        return Estimate(self.rating, self.interval, self.rating_bound)

    @property
    def payoff_estimate(self) -> Estimate:
        """The adjusted payoff, if there is one."""
        if self.adjusted_payoff is not None:
            return Estimate(self.adjusted_payoff, self.adjusted_payoff_interval)
        return Estimate(self.payoff or 0.0, self.payoff_interval)


class Timing(_Part):
    """A bot's thinking times over all its decisions."""

    decisions: int
    mean_ms: float
    max_ms: float
    longest_answers: list[int] = []
    """How many matches had their longest answer below 1, 3, 10, 30, 100, 300, 1000 and 3000 ms, and above."""


def _keep_message(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    """Validation would make plain text of a message, which a page could no longer translate."""
    return value if isinstance(value, Message) else validate(value)


class NotEntered(_Part):
    """A bot that was found but did not play, with the cause."""

    bot: str
    cause: Annotated[str, WrapValidator(_keep_message)]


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
    interval_method: int = 1
    """It rises whenever a release works out other ratings or intervals from the same matches."""
    seats: int
    options: dict[str, Any]
    clock: dict[str, int]
    tolerated_faults: int
    limits: dict[str, bool | int | str]
    adjudication: dict[str, Any] | None = None
    """The tournament's `[adjudication]`, if it has one."""
    format: str
    deals: int
    ranked_by: RankedBy
    """What orders the standings, after any points."""
    matches: int
    """All that were played, including the duels for marks, which the standings leave out."""
    unsandboxed_matches: int = 0
    """How many of the matches ran without a sandbox."""
    stalled_matches: int = 0
    """In how many the referee stalled for so long that the clocks could not be enforced."""
    repeated_matches: int = 0
    """How many were an earlier one again, at a table where nothing ever varied."""
    endings: dict[str, int] = {}
    """How many matches ended in each way, such as `checkmate` or `time`, the commonest first."""
    scheduled: int
    complete: bool
    seed_hash: str
    """The SHA-256 of the seed's text."""
    seed: str | None
    """The seed's text, or null while it is secret."""
    seed_drawn: bool
    """Whether the seed was drawn at random. If not, the matches were played on public dice."""
    standings: list[Row]
    titles: dict[str, list[str]]
    """Each title's holders."""
    head_to_head: dict[str, dict[str, tuple[int, int, int]]]
    """How often the first bot ranked above, with and below the second."""
    head_to_head_payoffs: dict[str, dict[str, float]] = {}
    """The first bot's mean payoff in its matches with the second, in a game that has payoffs."""
    timings: dict[str, Timing]
    not_entered: list[NotEntered]
    marks: MarkScheme | None = None
    """The tournament's `[marks]`, if it has them."""

    @property
    def rank_by(self) -> RankBy:
        return "payoff" if self.ranked_by in ("payoff", "adjusted_payoff") else "wins"

    def merit(self, row: Row) -> Estimate:
        """How good a bot is: its payoff if the standings go by payoffs, and otherwise its rating."""
        return row.payoff_estimate if self.rank_by == "payoff" else row.rating_estimate
