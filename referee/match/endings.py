"""Why a match ended: by its rules, a fault, a resignation or an adjudication."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from referee.game.contract import Outcome, Rules
from referee.match.encoding import JsonEncoding, Key
from referee.match.faults import Fault, FaultReason, replay_step

# These words are stored and published, so they never change. A game adds its own through `Outcome.ending`.
BY_THE_RULES = "rules"
RESIGNATION = "resignation"
ADJUDICATED_WIN = "win by adjudication"
ADJUDICATED_DRAW = "draw by adjudication"
FAULT_ENDINGS = {
    FaultReason.TIMEOUT: "time",
    FaultReason.ILLEGAL: "illegal move",
    FaultReason.MALFORMED: "malformed message",
    FaultReason.CRASH: "crash",
    FaultReason.NO_START: "no start",
    FaultReason.MEMORY: "memory limit",
    FaultReason.PROCESSES: "process limit",
}


class Resignation(NamedTuple):
    """A bot's giving up, in place of a move. It loses the match, and is no fault."""

    seat: int
    step: int
    """How many steps of the history came before it."""
    ms: float

    @property
    def replay_step(self) -> int:
        return replay_step(self.step)


RESIGNATION_ENCODING = JsonEncoding(
    Resignation, Key("seat", "seat", int), Key("step", "step", int), Key("ms", "ms", int | float)
)


def withdrawals(faults: Iterable[Fault], resignations: Iterable[Resignation]) -> list[Fault | Resignation]:
    """The forfeits and the resignations, in the order in which they happened."""
    events: list[Fault | Resignation] = [*(fault for fault in faults if fault.forfeit), *resignations]
    return sorted(events, key=lambda event: event.step)


def ending_by_withdrawal(
    sides: Sequence[int], faults: Iterable[Fault], resignations: Iterable[Resignation]
) -> str:
    """The forfeit or resignation that left only one side, or "" if several played to the end."""
    playing = set(sides)
    for event in withdrawals(faults, resignations):
        playing.discard(sides[event.seat - 1])
        if len(playing) <= 1:
            return FAULT_ENDINGS[event.reason] if isinstance(event, Fault) else RESIGNATION
    return ""


def withdrawn_seats(
    sides: Sequence[int], faults: Iterable[Fault], resignations: Iterable[Resignation]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The seats that forfeited, and those that resigned. A whole side goes by what it did first."""
    has_resigned: dict[int, bool] = {}
    for event in withdrawals(faults, resignations):
        has_resigned.setdefault(sides[event.seat - 1], isinstance(event, Resignation))
    gone = [(seat, has_resigned[side]) for seat, side in enumerate(sides, 1) if side in has_resigned]
    return tuple(seat for seat, resigned in gone if not resigned), tuple(
        seat for seat, resigned in gone if resigned
    )


def early_outcome(rules: Rules, ranks: Sequence[int], ending: str) -> Outcome:
    """The outcome of a match that a resignation or an adjudication stops. The game adds its details."""
    return Outcome(list(ranks), {}, rules.payoffs.of_ranks(ranks) if rules.payoffs else None, ending)


def commonest_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
