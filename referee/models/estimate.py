"""Estimates a model's tokens without calling it, from the prompts of a few matches of random moves."""

from random import Random
from statistics import fmean
from typing import NamedTuple

from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch
from referee.match.usage import Usage
from referee.models.completion import likely_input_tokens, most_usage
from referee.models.model import Model
from referee.models.prompt import Question, question_for

LIKELY_REPLY_TOKENS = 300

_MOST_MATCHES = 20
_ENOUGH_DECISIONS = 500
_MEASURED_FIRST, _THEN_ONE_IN = 50, 10


class SeatEstimate(NamedTuple):
    """What one seat of one match takes."""

    decisions: float
    likely: Usage
    """The usage of a decision whose reply has an ordinary length."""
    bound: Usage
    """What the budget must have room for, before a decision is asked for."""


def estimate_seat(model: Model, config: MatchConfig) -> SeatEstimate:
    random, bots = Random(0), (BotId("", ""),) * config.rules.seats
    matches = decisions = 0
    questions: list[Question] = []
    weights: list[int] = []
    while matches < _MOST_MATCHES and decisions < _ENOUGH_DECISIONS:
        matches += 1
        match = Match(ScheduledMatch(config, matches, dice.deal_seed("estimate", matches), bots))
        while seat := match.advance():
            decisions += 1
            weight = 1 if decisions <= _MEASURED_FIRST else _THEN_ONE_IN
            if decisions % weight == 0:
                questions.append(question_for(model, match, seat))
                weights.append(weight)
            match.answer(random.choice(match.moves), 0)
    if not questions:
        return SeatEstimate(0, Usage(), Usage())
    max_tokens = model.settings.max_tokens
    likely_input = fmean(map(likely_input_tokens, questions), weights)
    most_input = fmean((most_usage(question, max_tokens).input_tokens for question in questions), weights)
    return SeatEstimate(
        decisions / matches / config.rules.seats,
        Usage(round(likely_input), min(LIKELY_REPLY_TOKENS, max_tokens)),
        Usage(round(most_input), max_tokens),
    )
