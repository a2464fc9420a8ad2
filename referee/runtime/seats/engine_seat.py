"""A seat for an engine, which speaks UCI, USI or GTP."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from referee.game.contract import Json
from referee.game.notation import Notation
from referee.inputs.errors import MachineError
from referee.inputs.text import first_few
from referee.inputs.values import quote
from referee.match.clock import SeatClock, TimeControl
from referee.match.faults import Fault, FaultCode, Violation
from referee.match.limits import Limits
from referee.match.match import Match
from referee.match.record import PlayedBy, Result
from referee.match.thinking_limits import NO_LIMITS, ThinkingLimits
from referee.protocol.messages import SeatMessages
from referee.protocol.replies import Answer, Hello
from referee.protocol.transcript import Transcript, transcript_of
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.engine_program import Engine
from referee.runtime.program import Program
from referee.runtime.sandbox.portable import Launch
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.seats.seat import MessageListener
from referee.runtime.seats.turn_timer import TurnTimer
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.engine_connection import EngineConnection
from referee.runtime.transports.engine_protocol import EngineProtocol, Search, thinking_ms
from referee.runtime.transports.gtp import Gtp
from referee.runtime.transports.inbox import Inbox
from referee.runtime.transports.uci import Uci, Usi

_PROTOCOLS: dict[str, type[EngineProtocol]] = {"uci": Uci, "usi": Usi, "gtp": Gtp}


class _NoMessages(SeatMessages):
    """An engine reads none of the referee's own messages, so none is built."""

    def match_start(self, parameters: Mapping[str, float] | None = None) -> Json:
        return {}

    def fault(self, fault: Fault) -> Json:
        return {}

    def match_end(self, result: Result) -> Json:
        return {}


class EngineSeat(ProcessSeat):
    """A seat that puts each turn to an engine in its own protocol and notation."""

    connection: EngineConnection | None

    def __init__(
        self,
        runtime: BotRuntime,
        program: Program,
        limits: Limits,
        echo: Callable[[str], object] | None = None,
        listener: MessageListener | None = None,
    ) -> None:
        super().__init__(runtime, program, limits, echo)
        assert isinstance(program.details, Engine)
        self._engine = program.details
        self._protocol = _PROTOCOLS[program.transport]
        self._line_listener = listener
        self._new_parameters: Mapping[str, float] | None = None
        """The parameters of a match that has begun, until the engine has been prepared for it."""
        self._forced_moves_seen = 0
        self._thinking_limits = NO_LIMITS

    def messages_for(self, match: Match, number: int) -> SeatMessages:
        return _NoMessages(match, number)

    def begin_match(
        self, match: Match, number: int, parameters: Mapping[str, float] | None = None
    ) -> SeatMessages:
        """The engine may be paused now, so it is prepared only when its first turn comes."""
        self._new_parameters = self.parameters if parameters is None else parameters
        self._forced_moves_seen = sum(step.by is PlayedBy.RULES for step in match.history)
        # A stored match that is run again has the limits in its seats.
        own = self._program.identity.limits
        self._thinking_limits = own if own != NO_LIMITS else match.scheduled.bots[number - 1].limits
        return super().begin_match(match, number, parameters)

    async def prepare(
        self, notation: Notation, parameters: Mapping[str, float], start_ms: int
    ) -> Violation | None:
        """Set the engine's options and begin a game. It is off the clock, and has as long as a start."""
        connection = self.connection
        assert connection is not None
        lines = connection.protocol.new_game(notation, {**self._engine.options, **parameters})
        if isinstance(lines, Violation):
            return lines
        self.tell({"lines": lines})
        timer = TurnTimer(connection.inbox.stopwatch, self)
        timer.start()
        received = await self._receive(connection.inbox, timer, start_ms, self.on_long_turn)
        if received is None:
            return Violation.of(FaultCode.NOT_READY, allowed_ms=start_ms)
        return None if isinstance(received.message, Hello) else self._violation_of(received.message)

    async def stops_at_nodes(self, notation: Notation, wait_ms: int) -> bool:
        """Whether the prepared engine ends a very short search. Some ignore `go nodes`, and never would."""
        assert self.connection is not None
        protocol, limits = self.connection.protocol, ThinkingLimits(nodes=1000).for_engine()

        def turn(turn_id: int) -> Json:
            return {"lines": protocol.search(Search(turn_id, notation.start, (), "", {}, limits))}

        reply, _ = await super().ask(turn, SeatClock(TimeControl(move_ms=wait_ms)))
        return not (isinstance(reply, Violation) and reply.code == FaultCode.NO_ANSWER)

    async def ask(self, turn: Callable[[int], Json], clock: SeatClock) -> tuple[Answer | Violation, float]:
        assert self.match is not None
        assert self.connection is not None
        transcript = transcript_of(self.match)
        is_behind = self._new_parameters is not None or self._forced_moves_seen < len(transcript.forced)
        reply, ms = await self._catch_up(transcript, clock) if is_behind else None, 0.0
        if reply is None:
            answer, ms = await self._search(transcript, transcript.moves, clock)
            if isinstance(answer, Answer):
                return self._in_game_notation(answer, transcript.notation), ms
            reply = answer
        # These protocols cannot tell a late answer from the next one. A closed seat is started afresh.
        self.connection.inbox.is_closed = True
        return reply, ms

    async def explain(self, violation: Violation) -> Violation:
        if violation.code == FaultCode.NO_HELLO:
            violation = Violation.of(
                FaultCode.NO_GREETING,
                command=quote(self._protocol.greeting),
                protocol=self._program.transport.upper(),
                allowed_ms=violation.fields["allowed_ms"],
            )
        return await super().explain(violation)

    async def _catch_up(self, transcript: Transcript, clock: SeatClock) -> Violation | None:
        """Prepare the engine for a new match, and let it search the moves that were forced on it.

        What a search leaves in the hash table changes later searches. So a game at a fixed depth is the same
        as under other referees only if the engine searches every move.
        """
        assert self.match is not None
        if (parameters := self._new_parameters) is not None:
            self._new_parameters = None
            if violation := await self.prepare(
                transcript.notation, parameters, self.match.config.clock.start_ms
            ):
                return violation
        unseen, self._forced_moves_seen = transcript.forced[self._forced_moves_seen :], len(transcript.forced)
        for seat, moves_before in unseen:
            if seat == self.number and (self._thinking_limits.depth or self._thinking_limits.nodes):
                reply, _ = await self._search(transcript, transcript.moves[:moves_before], clock)
                if isinstance(reply, Violation):
                    return reply
        return None

    async def _search(
        self, transcript: Transcript, moves: Sequence[str], clock: SeatClock
    ) -> tuple[Answer | Violation, float]:
        match, connection, notation = self.match, self.connection, transcript.notation
        assert match is not None
        assert connection is not None
        clocks = dict(zip(notation.colours, match.clocks.values(), strict=True))
        colour = notation.colours[self.number - 1]

        def turn(turn_id: int) -> Json:
            search = Search(turn_id, notation.start, moves, colour, clocks, self._thinking_limits)
            return {"lines": connection.protocol.search(search)}

        if not (clock.bank_ms and clock.limit_ms < clock.bank_ms and isinstance(connection.protocol, Uci)):
            return await super().ask(turn, clock)
        # `go` cannot give both a bank and a limit on one move, so the search is stopped at that limit.
        delay_s = thinking_ms(clock.limit_ms) / 1000
        stop = asyncio.get_running_loop().call_later(delay_s, connection.write, ["stop"])
        try:
            return await super().ask(turn, clock)
        finally:
            stop.cancel()

    def _in_game_notation(self, answer: Answer, notation: Notation) -> Answer | Violation:
        assert self.match is not None
        if answer.resigns:
            return answer._replace(move="")
        state, legal = self.match.state, self.match.moves
        if (move := notation.read(state, answer.move)) in legal:
            return Answer(answer.id, move, answer.annotation)
        examples = first_few(notation.write(state, move) for move in legal)
        return Violation.of(FaultCode.ILLEGAL_MOVE, move=quote(answer.move), examples=examples)

    async def _launch(self) -> Launch:
        if self._engine.has_changed:
            raise MachineError(
                f"{self._engine.binary} has changed since the run began; run again to enter the new version"
            )
        launch = await super()._launch()
        engine = self._engine
        # A folder that the run keeps secret, such as the tournament file's, is not the engine's own.
        visible = [path for path in engine.visible if path.resolve() not in self._runtime.secrets]
        folder = engine.folder if engine.folder in visible else None
        return replace(launch, folder=folder or launch.folder, readable=(*launch.readable, *visible))

    async def _connect(self, launch: Launch, inbox: Inbox) -> Connection:
        protocol = self._protocol(lambda line: self.log.write(line), self._limits.cores)
        connection = EngineConnection(inbox, protocol, self._line_listener)
        connection.greet(await self._start_process(launch, inbox, connection.feed))
        return connection
