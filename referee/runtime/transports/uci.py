"""The Universal Chess Interface, and the Universal Shogi Interface that is derived from it."""

import re
from collections.abc import Callable

from referee.game.notation import Notation
from referee.inputs.values import quote
from referee.match.annotation import LONGEST_MATE, MATE, MOST_DEPTH, NOTE_LENGTH, Annotation
from referee.match.faults import FaultCode, Violation
from referee.protocol.replies import Answer, Hello, Malformed, Reply
from referee.runtime.transports.engine_protocol import EngineProtocol, OptionValues, Search, thinking_ms
from referee.runtime.transports.uci_options import Option, find_option, read_option

_MOST_OPTIONS = 5000
# These read a line whose tabs have become spaces. A pattern that begins with plain text is quick to find.
_SCORE = re.compile(rb" score +(cp|mate) +([-+]?)([0-9]{0,12})(?:\s|$)")
_DEPTH = re.compile(rb" depth +([0-9]{1,9})")
_LINE = re.compile(rb" pv((?: +\S{4,5}(?!\S))+)")
_LATER_LINE = re.compile(rb" multipv +(?![ ]|1\b)")
_MOST_PAWNS = MATE - LONGEST_MATE - 1


class Uci(EngineProtocol):
    """UCI. Each search is sent the whole game, so the engine cannot get out of step."""

    greeting = "uci"

    def __init__(self, log: Callable[[bytes], None], cores: int = 0) -> None:
        super().__init__(log, cores)
        self._declared: dict[str, Option] = {}
        self._values: dict[str, str] = {}
        """The options that have been sent. None is sent twice, since setting some of them is slow."""
        self._awaited = f"{self.greeting}ok".encode()
        self._turn_id = 0
        self._exact_info = self._last_info = self._last_remark = b""

    def new_game(self, notation: Notation, options: OptionValues) -> list[str] | Violation:
        wanted = {}
        for name, value in (*self._fewer_threads().items(), *options.items(), *notation.settings.items()):
            option = find_option(name, self._declared)
            if isinstance(option, Violation):
                if notation.settings.get(name) == "false":  # an engine need not know what is turned off
                    continue
                return option
            if isinstance(text := option.text_of(value), Violation):
                return text
            wanted[option] = text
        commands = []
        for option, text in wanted.items():
            is_usual = (
                option.name in notation.settings
                and option.name not in self._values
                and text == option.default
            )
            if option.type == "button":
                commands.append(f"setoption name {option.name}")
            elif not is_usual and self._values.get(option.name) != text:
                commands.append(f"setoption name {option.name} value {text}")
                self._values[option.name] = text
        self._awaited = b"readyok"
        return commands + self._get_ready()

    def search(self, search: Search) -> list[str]:
        self._awaited, self._turn_id = b"bestmove", search.turn_id
        self._exact_info = self._last_info = b""
        limits, go = search.limits, "go"
        if limits.nodes:
            go += f" nodes {limits.nodes}"
        if limits.depth:
            go += f" depth {limits.depth}"
        if not limits.is_untimed:
            clock = search.clocks[search.colour]
            go += self._banks(search) if clock.time_control.bank_ms else self._move_time(clock.limit_ms)
        moves = f" moves {' '.join(search.moves)}" if search.moves else ""
        return [f"position {search.start}{moves}", go]

    def hear(self, line: bytes) -> Reply | None:
        """Most lines are `info`, and only the last of those is wanted. So they are parsed only at the end."""
        if line.startswith(b"info"):
            info, _, remark = line.replace(b"\t", b" ").partition(b" string ")
            if b"score" in info and not _LATER_LINE.search(info):
                self._last_info = info
                if b"bound" not in info:
                    self._exact_info = info
            if not remark:
                return None
        command, *words = line.split() or [b""]
        if command == self._awaited and command:
            self._awaited = b""
            return self._answer(words) if command == b"bestmove" else Hello("")
        if command == b"bestmove":
            move = quote(b" ".join(words[:1]).decode(errors="replace"))
            return Malformed(Violation.of(FaultCode.OUT_OF_TURN, move=move))
        if command == b"option":
            if (option := read_option(line.decode(errors="replace"))) and len(self._declared) < _MOST_OPTIONS:
                self._declared[option.name] = option
        elif command not in (b"", b"id") and line != self._last_remark:  # some repeat one before every search
            self._last_remark = line
            self._log(line.rstrip() + b"\n")
        return None

    def _fewer_threads(self) -> OptionValues:
        """Some engines take a thread for each core of the machine, and then run out of time on their own."""
        threads = self._declared.get("Threads")
        if threads and threads.default.isdecimal() and threads.least <= self._cores < float(threads.default):
            return {"Threads": self._cores} if self._cores else {}
        return {}

    def _get_ready(self) -> list[str]:
        return ["ucinewgame", "isready"]

    def _move_time(self, limit_ms: float) -> str:
        return f" movetime {thinking_ms(limit_ms)}"

    def _banks(self, search: Search) -> str:
        """An opponent that has no bank is said to have the engine's own. A time of 0 would mean no limit."""
        own = search.clocks[search.colour]
        clocks = {colour: search.clocks[colour] for colour in "wb"}
        clocks = {colour: clock if clock.time_control.bank_ms else own for colour, clock in clocks.items()}
        words = [f" {colour}time {max(int(clock.bank_ms), 1)}" for colour, clock in clocks.items()]
        if any(clock.time_control.increment_ms for clock in clocks.values()):
            words += [f" {colour}inc {clock.time_control.increment_ms}" for colour, clock in clocks.items()]
        return "".join(words)

    def _moves_to_mate(self, count: int) -> int:
        return count

    def _answer(self, words: list[bytes]) -> Answer:
        move = words[0].decode(errors="replace") if words else ""
        annotation = self._annotation(self._exact_info or self._last_info)
        return Answer(self._turn_id, move, annotation, resigns=move == "resign")

    def _annotation(self, info: bytes) -> Annotation | None:
        if not (score := _SCORE.search(info)):
            return None
        unit, sign, digits = score.groups()
        if unit == b"mate":
            size = float(
                MATE - min(self._moves_to_mate(int(digits)) if digits else LONGEST_MATE, LONGEST_MATE)
            )
        else:
            size = min(int(digits or 0) / 100, _MOST_PAWNS)
        depth, line = _DEPTH.search(info), _LINE.search(info)
        moves = line[1].decode(errors="replace").split() if line else []
        return Annotation(
            -size if sign == b"-" and size else size,
            min(int(depth[1]), MOST_DEPTH) or None if depth else None,
            " ".join(moves[: NOTE_LENGTH // len("e7e8q ")]),
        )


class Usi(Uci):
    """USI, where it differs from UCI."""

    greeting = "usi"

    def __init__(self, log: Callable[[bytes], None], cores: int = 0) -> None:
        super().__init__(log, cores)
        self._declared["USI_Hash"] = Option("USI_Hash", "spin", least=1)  # engines need not declare it

    def _get_ready(self) -> list[str]:
        """An engine loads its files at the first `isready`, which must come before the game."""
        return ["isready", "usinewgame"]

    def _move_time(self, limit_ms: float) -> str:
        return f" btime 0 wtime 0 byoyomi {thinking_ms(limit_ms)}"

    def _moves_to_mate(self, count: int) -> int:
        """USI counts the moves of both sides."""
        return (count + 1) // 2
