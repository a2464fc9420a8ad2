"""Turns a record into what a game's own formats, such as PGN, are written from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from referee.game.file_formats import MatchFormat
from referee.game.played_match import PlayedMatch, PlayedStep, SeatedBot, Termination
from referee.game.registry import find_game
from referee.inputs.text import printable
from referee.match.annotation import Annotation, mate_in
from referee.match.endings import FAULT_ENDINGS, RESIGNATION, withdrawals
from referee.match.faults import Fault, FaultReason
from referee.match.record import PlayedBy, Record, Result
from referee.match.scheduled import BotId
from referee.match.start import Start
from referee.report.exports.parts import TextFormat
from referee.tournament.public_view import public_record


@dataclass(frozen=True)
class WholeMatches(TextFormat[Record]):
    """An export in one of the game's own formats. A row is a whole match, whichever seats are wanted."""

    game: str
    format_class: type[MatchFormat]
    """A format itself holds its game's class of rules, which may not be fit to send to a helper."""
    event: str
    shows_logs: bool

    def rows(self, record: Record, seats: Collection[int]) -> Iterable[Record]:
        return [record if self.shows_logs else public_record(record)]

    def decisions_in(self, row: Record) -> int:
        return row.result.decisions

    def encode(self, rows: Iterable[Record]) -> bytes:
        match_format = self.format_class(find_game(self.game).rules)
        return "".join([match_format.write_match(played_match(row, self.event)) for row in rows]).encode()


def played_match(record: Record, event: str) -> PlayedMatch:
    """The moves that the referee made after a forfeit or a resignation are left out."""
    config, result = record.scheduled.config, record.result
    start = config.start or Start()
    withdrawn = withdrawals(result.faults, result.resignations)
    length = withdrawn[0].step if withdrawn else len(record.history)
    return PlayedMatch(
        event=printable(event),
        id=result.id,
        deal=result.deal,
        rules=config.rules,
        players=[_player(record, bot) for bot in record.scheduled.bots],
        opening=start.name,
        position=start.position,
        steps=[
            *(PlayedStep(text, note="book") for text in start.steps),
            *(_step(record, index) for index in range(length)),
        ],
        ranks=result.ranks,
        termination=_termination(result),
        ending=printable("; ".join(_withdrawals_in_words(result)) or result.ending),
    )


def _player(record: Record, bot: BotId) -> SeatedBot:
    limits, name = bot.limits, printable(bot.name)
    search = ", ".join(f"{key}={value}" for key, value in limits.typed().items() if key in ("depth", "nodes"))
    if limits.is_untimed:
        return SeatedBot(name, 0, 0, 0, search)
    clock = limits.time_control(record.scheduled.config.clock)
    return SeatedBot(name, clock.move_ms, clock.bank_ms, clock.increment_ms, search)


def _step(record: Record, index: int) -> PlayedStep:
    step = record.history[index]
    if step.by is PlayedBy.REFEREE:
        return PlayedStep(step.text, note="a random move, after a fault")
    if step.by is not PlayedBy.BOT:
        return PlayedStep(step.text)
    said = record.annotations.get(index, Annotation())
    mate = None if said.evaluation is None else mate_in(said.evaluation)
    return PlayedStep(step.text, step.ms, said.evaluation, mate, said.depth, printable(said.note))


def _termination(result: Result) -> Termination:
    if result.was_adjudicated:
        return Termination.ADJUDICATION
    if result.ending == RESIGNATION:
        return Termination.RESIGNATION
    if result.ending == FAULT_ENDINGS[FaultReason.TIMEOUT]:
        return Termination.TIME
    return Termination.FORFEIT if result.forfeits else Termination.RULES


def _withdrawals_in_words(result: Result) -> list[str]:
    return [
        result.bots[event.seat - 1]
        + (f" forfeits: {event.detail}" if isinstance(event, Fault) else " resigns")
        for event in withdrawals(result.faults, result.resignations)
    ]
