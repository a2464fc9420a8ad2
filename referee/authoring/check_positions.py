"""`referee check --positions`: compares a bot's move in each position with the accepted ones."""

from collections.abc import Callable, Sequence

from referee.authoring.check_steps import CheckStep
from referee.build.sources import Source
from referee.inputs.errors import InputError, Problems
from referee.inputs.text import first_few, printable
from referee.inputs.values import quote
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch
from referee.protocol.replies import Answer
from referee.runtime.seats.seat import Seat
from referee.tournament.book import NamedStart
from referee.tournament.single_match import SingleMatch

_MOVES_SHOWN = 6


async def check_positions(
    source: Source, positions: Sequence[NamedStart], single: SingleMatch, on_step: Callable[[CheckStep], None]
) -> None:
    """Each position is a step, which passes if the bot plays an accepted move."""
    _check_file(source, positions)
    async with single.seat({1: source}) as seated:
        (seat,) = seated.seats
        for position in positions:
            on_step(await _try(seat, seated.bots[0], position, single.config))


def _check_file(source: Source, positions: Sequence[NamedStart]) -> None:
    """A test that no bot could pass is a mistake in the file."""
    problems = Problems()
    for position in positions:
        source.check_plays(position.rules.name)
        with problems.at(f"{position.name}: "):
            state = position.start.state(position.rules)
            if state.chance:
                raise InputError("a roll is due there, and not a move; choose the step after it")
            if position.accepted == ():
                raise InputError("accepted: lists no move")
            if wrong := sorted({*(position.accepted or ())} - {*state.moves()}):
                raise InputError(f"accepted: {quote(wrong[0])} is not a legal move there")
    problems.raise_any()


async def _try(seat: Seat, bot: BotId, position: NamedStart, settings: MatchConfig) -> CheckStep:
    bots = (bot,) * position.rules.seats
    match = Match(ScheduledMatch(position.config(settings), 1, dice.deal_seed("check", 1), bots))
    number = match.advance()
    if match.history:
        return CheckStep(f"{position.name}: there is only one legal move")
    answer = await _ask(seat, match, number)
    if isinstance(answer, Violation):
        await seat.stop(0)
        return CheckStep(position.name, f"{answer.reason}: {answer.detail}", "", answer.stderr)
    log = seat.log.take()
    if position.accepted is None:
        return CheckStep(
            f"{position.name}: {printable(answer.move)} (any legal move passes, since none is listed)"
        )
    if answer.move in position.accepted:
        return CheckStep(f"{position.name}: {printable(answer.move)}")
    listed = first_few(position.accepted, _MOVES_SHOWN)
    said = f" ({answer.annotation.describe()})" if answer.annotation else ""
    return CheckStep(position.name, printable(f"played {answer.move}{said}; accepted: {listed}"), "", log)


async def _ask(seat: Seat, match: Match, number: int) -> Answer | Violation:
    """Put one turn to the bot, as a match of its own, so that the bot sees only ordinary messages."""
    if seat.connection is None and (violation := await seat.start(match.config.clock.start_ms)):
        return violation
    seat.log.renew()
    messages = seat.begin_match(match, number)
    reply, ms = await seat.ask(messages.turn, match.clocks[number])
    if isinstance(reply, Violation):
        return await seat.explain(reply)
    if reply.resigns:
        reply = reply._replace(move="resigns")
    elif violation := match.check_answer(reply.move, ms):
        return await seat.explain(violation)
    # Once every seat has forfeited, the referee finishes the match by itself.
    for other in match.seats:
        match.fault_start(other, Violation.of(FaultCode.STREAM_CLOSED))
    match.advance()
    seat.tell(messages.match_end(match.record().result))
    return reply
