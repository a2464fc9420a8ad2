"""Tests a bot against the protocol, step by step."""

import random
import time
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from typing import NamedTuple

from referee.games import GAMES
from referee.games.contract import Json
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.clock import Clock
from referee.match.faults import Fault, Offence, Reason
from referee.match.fixture import Fixture, Identity, Terms
from referee.players.building.build import Builder
from referee.players.building.sources import Source
from referee.players.conductor import EXIT_GRACE_S, Conductor, seated
from referee.players.other_seats import InnerSeat
from referee.players.process_seat import ProcessSeat
from referee.players.program import FOLDER, Program, expand, why_it_cannot_run
from referee.protocol.lines import future_lines
from referee.protocol.protobuf import future_protobuf

_ENOUGH_S = 5
"""After this long the rivals forfeit, which cuts short a match that could last an hour."""

_FLUSH = "An unflushed stdout: flush after every line."
_CAUSES = (
    ("not a JSON object", "A debug print on stdout, which is for messages alone: print to stderr."),
    ("with id", "A wrong id: copy it from the turn, and answer each turn once."),
    ("out of turn", "An answer to a message that is no turn: only a turn gets one."),
    ("before its hello", 'The first message must be {"hello": {}}, sent once the bot is ready.'),
    ("second hello", "A process greets once, however many matches it plays."),
)
_STDERR_CAUSES = (
    (
        "No module named",
        'A missing package: list it in requirements.txt, and set dependencies = "requirements.txt".',
    ),
    ("Cannot find", 'A missing package: list it in package.json, and set dependencies = "package.json".'),
    ("Read-only file system", "The bot's folder is read-only: write under REFEREE_SCRATCH."),
    ("\r", "CRLF line ends in a script: save it with LF."),
    ("token is wrong", "The hello must carry the value of REFEREE_TOKEN."),
)


class CheckStep(NamedTuple):
    name: str
    problem: str = ""
    """Empty if the step passed."""
    cause: str = ""
    stderr: str = ""


class Check:
    def __init__(self, builder: Builder, source: Source, clock: Clock, terms: Terms | None = None) -> None:
        """Given `terms`, the bot is tried under those alone, briefly; otherwise in each of its games."""
        self.program: Program | None = None
        """Set once it has passed."""
        self.built: Path | None = None
        self._builder = builder
        self._source = source
        self._clock = clock
        self._terms = terms
        self._matches = 0

    async def steps(self) -> AsyncIterator[CheckStep]:
        """It stops after the first that fails."""
        try:
            program = await self._builder.build(self._source)
        except InputError as error:
            problem, _, output = str(error).partition("\n")
            yield CheckStep("builds", problem, "" if "fetching" in problem else _stderr_cause(output), output)
            return
        self.built = program.built
        yield CheckStep("builds")
        if program.built and (
            obstacle := why_it_cannot_run(expand(program.command)[0], program.built / FOLDER)
        ):
            yield CheckStep("starts", "it cannot be run", obstacle)
            return
        yield CheckStep("starts")
        seat = ProcessSeat(self._builder.host, program, self._builder.limits)
        async with seated([seat]):
            async for step in self._conversation(seat):
                yield step
                if step.problem:
                    return
        self.program = program

    async def _conversation(self, seat: ProcessSeat) -> AsyncIterator[CheckStep]:
        yield self._step("greets", await seat.start(self._clock.start_ms))
        first_process = seat.process
        games = [self._terms.rules.name] if self._terms else self._source.manifest.games
        for game in games:
            name = f"answers legally and in time in {GAMES[game].label}"
            yield self._step(name, await self._play(seat, game, GAMES[game].trials[0]))
        faults = [await self._play(seat, games[0], GAMES[games[0]].trials[1])]
        for game in games[1:]:
            faults.append(faults[-1] or await self._play(seat, game, GAMES[game].trials[1]))
        usual = "State left over from the last match, or an exit after it: play on until the stream ends."
        left = None if seat.process is first_process else Offence(Reason.CRASH, "exited after a match")
        yield self._step("plays a second match", faults[-1] or left, usual)
        link, process = seat.link, seat.process
        assert link is not None
        assert process is not None

        def send_with_more(message: Json) -> None:
            for data in (future_lines if self._source.manifest.transport == "stdio" else future_protobuf)(
                message
            ):
                link.write(data)

        link.send = send_with_more
        fault = await self._play(seat, games[0], GAMES[games[0]].trials[0])
        yield self._step("ignores unknown fields", fault, "Skip fields and messages that you do not know.")
        link.hang_up()
        if await process.wait(EXIT_GRACE_S):
            yield CheckStep("exits")
        else:
            problem = f"still running {EXIT_GRACE_S:g} s after the end of its stream"
            yield CheckStep("exits", problem, "Leave the loop once there is nothing more to read.")

    async def _play(
        self, seat: ProcessSeat, game: str, trial: tuple[int, Mapping[str, object]]
    ) -> Fault | None:
        self._matches += 1
        seats, options = trial[0], {**GAMES[game].brief, **trial[1]}
        if self._terms:
            seats, options = self._terms.rules.seats, self._terms.rules.options | GAMES[game].brief
        rules = GAMES[game].configure(options, seats)
        bots = tuple(Identity(str(number), "") for number in range(rules.seats))
        fixture = Fixture(Terms(rules, self._clock), 1, dice.deal_seed("check", self._matches), bots)
        lots, enough = random.Random(self._matches), time.monotonic() + _ENOUGH_S

        def draw(rival: InnerSeat, message: Json) -> None:
            if turn := message.get("turn"):
                rival.answer(
                    turn["id"], lots.choice(turn["moves"]) if time.monotonic() < enough else "resign"
                )

        rivals = [InnerSeat(self._builder.host.stopwatch, draw) for _ in bots[1:]]
        place = (self._matches - 1) % rules.seats
        record = await Conductor(fixture, [*rivals[:place], seat, *rivals[place:]], {}).play()
        return next((fault for fault in record.result.faults if fault.seat == place + 1), None)

    def _step(self, name: str, wrong: Fault | Offence | None, usual_cause: str = "") -> CheckStep:
        if wrong is None:
            return CheckStep(name)
        return CheckStep(
            name, f"{wrong.reason}: {wrong.detail}", usual_cause or self._cause(wrong), wrong.stderr
        )

    def _cause(self, wrong: Fault | Offence) -> str:
        stdio = self._source.manifest.transport == "stdio"
        if wrong.reason is Reason.NO_START and not stdio and '"hello"' in wrong.stderr:
            return 'It speaks JSON lines: set transport = "stdio" in bot.toml.'
        if cause := _stderr_cause(wrong.stderr):
            return cause
        if wrong.detail.startswith(("sent no hello", "no answer")):
            return f"{_FLUSH} Or it is too slow." if stdio else "It is too slow, or stuck."
        if wrong.reason in (Reason.CRASH, Reason.NO_START):
            return (
                "An error in the bot: see what it wrote."
                if wrong.stderr
                else "It ended before its stream did."
            )
        by_reason = {
            Reason.ILLEGAL: "Answer with one of the turn's moves, to the letter.",
            Reason.TIMEOUT: "It thinks too long: go by the turn's time_left_ms.",
        }
        return next(
            (cause for sign, cause in _CAUSES if sign in wrong.detail), by_reason.get(wrong.reason, "")
        )


def _stderr_cause(stderr: str) -> str:
    return next((cause for sign, cause in _STDERR_CAUSES if sign in stderr.replace("\r\n", "\n")), "")
