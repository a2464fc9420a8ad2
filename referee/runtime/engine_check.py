"""Finds out before any match whether an engine accepts its options, its limits and the game."""

from referee.match.config import MatchConfig
from referee.match.faults import FaultCode, Violation
from referee.protocol.transcript import Transcript
from referee.runtime.engine_program import Engine
from referee.runtime.program import Program
from referee.runtime.seats.engine_seat import EngineSeat
from referee.runtime.seats.seat import Seat

REFUSALS = (
    FaultCode.UNKNOWN_OPTION,
    FaultCode.MISSPELT_OPTION,
    FaultCode.WRONG_OPTION_VALUE,
    FaultCode.OPTION_OUT_OF_RANGE,
    FaultCode.COMMAND_REFUSED,
    FaultCode.IGNORES_NODES,
)
"""The faults that come from what the user asked of an engine."""


async def try_settings(seat: Seat, program: Program, config: MatchConfig) -> Violation | None:
    """What goes wrong when the engine in this started seat is set up. Other players have nothing to refuse.

    Each parameter is tried at both ends of its range too, since a tuning run may go there.
    """
    if not (isinstance(seat, EngineSeat) and isinstance(program.details, Engine)):
        return None
    declared, limits = program.details.parameters, program.identity.limits
    lowest = {name: parameter.min for name, parameter in declared.items()}
    highest = {name: parameter.max for name, parameter in declared.items()}
    notation, start_ms = Transcript(config).notation, config.clock.start_ms
    for values in (lowest, highest, program.parameters) if declared else ({},):
        if violation := await seat.prepare(notation, values, start_ms):
            return await seat.explain(violation)
    if limits.nodes and not await seat.stops_at_nodes(notation, start_ms):
        return Violation.of(FaultCode.IGNORES_NODES)
    return None
