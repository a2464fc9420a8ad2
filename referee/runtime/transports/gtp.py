"""The Go Text Protocol, version 2."""

from collections import deque
from collections.abc import Callable

from referee.game.notation import Notation
from referee.inputs.values import quote
from referee.match.clock import TimeControl
from referee.match.faults import FaultCode, Violation
from referee.protocol.replies import Answer, Hello, Malformed, Reply
from referee.runtime.transports.engine_protocol import (
    EngineProtocol,
    OptionValues,
    Search,
    number_text,
    thinking_ms,
    unknown_option,
)

_CLEANUP = "kgs-genmove_cleanup"
_RULES = "kgs-rules chinese"
"""Area scoring, no suicide, and a point for White for each handicap stone."""
_OPTIONAL = ("list_commands", "kgs-rules", "time_settings", "time_left")
"""An engine can play without these, so it may refuse them."""
_MOST_RESPONSE_LINES = 5000


class Gtp(EngineProtocol):
    """GTP. The engine keeps a board of its own, so this notes which moves that board has.

    An engine passes when only dead stones are left, but the rules count every stone on the board. So its
    first pass is taken back, and from then on it is asked for moves that capture the dead stones.
    """

    greeting = "list_commands"

    def __init__(self, log: Callable[[bytes], None], cores: int = 0) -> None:
        super().__init__(log, cores)
        self._commands: set[str] = set()
        self._unanswered = deque([self.greeting])
        self._response: list[str] = []
        self._board: list[str] = []
        self._handicap: list[str] = []
        """The commands that place the handicap stones."""
        self._search: Search | None = None
        self._is_cleaning_up = False

    def new_game(self, notation: Notation, options: OptionValues) -> list[str] | Violation:
        """An option is a command with its argument, such as `level 5`."""
        for name in options:
            if name.split()[0] not in self._commands:
                return unknown_option(name, self._commands)
        self._board, self._search, self._is_cleaning_up = [], None, False
        self._handicap = [f"play b {point}" for point in notation.start.split()]
        if self._handicap and "set_free_handicap" in self._commands:
            self._handicap = [f"set_free_handicap {notation.start}"]
        return self._sent(
            _RULES,
            *(f"{name} {number_text(value)}" for name, value in options.items()),
            *(f"{name} {value}" for name, value in notation.settings.items()),
            "clear_board",
            *self._handicap,
        )

    def search(self, search: Search) -> list[str]:
        is_first, self._search, commands = self._search is None, search, []
        if list(search.moves[: len(self._board)]) != self._board:  # its last move was not the one played
            self._board, commands = [], ["clear_board", *self._handicap]
        commands += [f"play {move}" for move in search.moves[len(self._board) :]]
        self._board = list(search.moves)
        if not search.limits.is_untimed:
            clock = search.clocks[search.colour]
            commands += [_time_settings(clock.time_control)] if is_first else []
            stones = 1 if clock.time_control.move_ms else 0
            commands.append(f"time_left {search.colour} {_seconds(clock.limit_ms)} {stones}")
        return self._sent(*commands, f"{_CLEANUP if self._is_cleaning_up else 'genmove'} {search.colour}")

    def hear(self, line: bytes) -> Reply | list[str] | None:
        """A response begins with = or ?, and ends with an empty line."""
        text = line.decode(errors="replace").strip()
        if text and (self._response or text[0] in "=?"):
            if len(self._response) < _MOST_RESPONSE_LINES:
                self._response.append(text)
        elif text:
            self._log(line.rstrip() + b"\n")
        elif self._response:
            response, self._response = "\n".join(self._response), []
            return self._on_response(response[0] == "=", response[1:].strip())
        return None

    def _on_response(self, is_success: bool, text: str) -> Reply | list[str] | None:
        if not self._unanswered:
            return Malformed(Violation.of(FaultCode.OUT_OF_TURN, move=quote(text)))
        command = self._unanswered.popleft()
        if not is_success and command.split()[0] not in _OPTIONAL:
            return Malformed(
                Violation.of(FaultCode.COMMAND_REFUSED, command=quote(command), text=quote(text))
            )
        if command == self.greeting:
            self._commands = set(text.split())
        if self._unanswered:
            return None
        return Hello("") if self._search is None else self._on_move(self._search, text.lower())

    def _on_move(self, search: Search, point: str) -> Answer | list[str]:
        move = f"{search.colour} {point}"
        self._board.append(move)
        if point == "pass" and _CLEANUP in self._commands and not self._is_cleaning_up:
            self._is_cleaning_up = True
            return self.search(search)
        return Answer(search.turn_id, move, resigns=point == "resign")

    def _sent(self, *commands: str) -> list[str]:
        """The commands, without the optional ones that the engine lacks. Each now awaits its response."""
        lacking = set(_OPTIONAL) - self._commands
        sent = [command for command in commands if command.split()[0] not in lacking]
        self._unanswered += sent
        return sent


def _time_settings(time: TimeControl) -> str:
    """A limit on each move is an overtime period for one stone. A bank is the main time."""
    if time.move_ms:
        return f"time_settings 0 {_seconds(time.move_ms)} 1"
    return f"time_settings {_seconds(time.bank_ms)} 0 0"


def _seconds(ms: float) -> int:
    """The time to think, in GTP's whole seconds. 0 could mean no limit."""
    return max(thinking_ms(ms) // 1000, 1)
