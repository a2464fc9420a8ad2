"""Writes a match of chess in PGN's export format."""

from collections.abc import Iterable, Iterator, Sequence

from referee.game.played_match import PlayedMatch, PlayedStep, SeatedBot, Termination
from referee.games.openspiel.file_formats.comments import comment_on, seconds
from referee.games.openspiel.state import OpenSpielState

_BLACK, _WHITE = 0, 1  # OpenSpiel's players
_LINE_LENGTH = 79
_RESULTS = {(2, 1): "1-0", (1, 2): "0-1", (1, 1): "1/2-1/2"}
"""By the ranks of Black and White. PGN has no result for a game that both forfeit."""
_TERMINATIONS = {
    Termination.RULES: "normal",
    Termination.RESIGNATION: "normal",
    Termination.ADJUDICATION: "adjudication",
    Termination.TIME: "time forfeit",
    Termination.FORFEIT: "rules infraction",
}
_HARMLESS_BRACKETS = str.maketrans("{}[]", "()()")
"""A comment has no way to escape a brace, and programs take `[%…]` in one as a command."""


def write_pgn(match: PlayedMatch) -> str:
    fen, moves = _first_position(match)
    result = _RESULTS.get((match.ranks[_BLACK], match.ranks[_WHITE]), "*")
    white, black = match.players[_WHITE], match.players[_BLACK]
    is_chess960 = match.rules.options["chess960"]
    is_set_up = is_chess960 or match.position is not None
    clocks = _time_control(white), _time_control(black)
    tags = {
        "Event": match.event or "?",
        "Site": "?",
        "Date": "????.??.??",
        "Round": str(match.deal),
        "White": white.name,
        "Black": black.name,
        "Result": result,
        "Variant": "Chess960" if is_chess960 else "",
        "SetUp": "1" if is_set_up else "",
        "FEN": fen if is_set_up else "",
        "Opening": match.opening,
        "TimeControl": clocks[0] if clocks[0] == clocks[1] else "",
        "WhiteTimeControl": clocks[0] if clocks[0] != clocks[1] else "",
        "BlackTimeControl": clocks[1] if clocks[0] != clocks[1] else "",
        "WhiteLimits": white.search_limits,
        "BlackLimits": black.search_limits,
        "PlyCount": str(len(moves)),
        "Termination": _TERMINATIONS[match.termination],
        "MatchId": match.id,
    }
    head = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items() if value)
    words = [*_movetext(fen, moves), _comment(match.ending), result]
    return f"{head}\n{_wrapped(words)}\n\n"


def _first_position(match: PlayedMatch) -> tuple[str, Sequence[PlayedStep]]:
    """The FEN before the first move, and the moves. In Chess960, a chance may set up the pieces first."""
    state = match.rules.start() if match.position is None else match.rules.start_at(match.position)
    assert isinstance(state, OpenSpielState)
    steps = match.steps
    if state.chance and steps:
        state.resolve(steps[0].text)
        steps = steps[1:]
    return state.spiel_state.board().to_fen(match.rules.options["chess960"]), steps


def _movetext(fen: str, moves: Sequence[PlayedStep]) -> Iterator[str]:
    _, side, *_, move_number = fen.split()
    first_ply = 2 * int(move_number) + (side == "b")
    needs_number = True
    for ply, move in enumerate(moves, first_ply):
        if ply % 2 == 0:
            yield f"{ply // 2}. {move.text}"
        else:
            yield f"{ply // 2}... {move.text}" if needs_number else move.text
        if needs_number := bool(comment := comment_on(move)):
            yield _comment(comment)


def _time_control(player: SeatedBot) -> str:
    if player.bank_ms:
        return seconds(player.bank_ms) + (f"+{seconds(player.increment_ms)}" if player.increment_ms else "")
    return f"{seconds(player.move_ms)}/move" if player.move_ms else "-"


def _comment(text: str) -> str:
    return f"{{{text.translate(_HARMLESS_BRACKETS)}}}"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


def _wrapped(words: Iterable[str]) -> str:
    """A comment stays on one line, so that no line begins with a bot's text."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= _LINE_LENGTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)
