"""Chess games in PGN. An opening is a game's main line."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from referee.game.file_formats import MatchFormat, Opening
from referee.game.played_match import PlayedMatch
from referee.games.openspiel.file_formats.epd import position_of, split_epd
from referee.games.openspiel.file_formats.pgn_writer import write_pgn
from referee.games.openspiel.file_formats.san import find_action
from referee.games.openspiel.state import OpenSpielState
from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote

STANDARD_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

# Some programs leave the quotes inside a value unescaped, so a value ends only at a quote before a bracket.
_TAG = r'\[\s*(\w+)\s*"((?:\\.|[^\\\n[]|\[(?!\s*\w+\s*"))*?)"\s*\]'
_COMMENT = r"\{[^}]*\}|;.*|^%.*"
_RESULT = r"1-0|0-1|1/2-1/2|½-½|\*"
_TOKEN = re.compile(
    rf"(?P<tag>{_TAG})|(?P<comment>{_COMMENT})|(?P<unclosed>\{{[^}}]*)|(?P<result>{_RESULT})|(?P<open>\()|(?P<close>\))"
    r"|(?P<glyph>\$[0-9]+|[-+=/!?∓±∞⩲⩱.…]+|e\.p\.|N(?!\S))|(?P<number>[0-9]{1,6})(?![-0-9])"
    r"|(?P<move>[^\s{};()$*]+)|(?P<stray>\S)",
    re.MULTILINE,
)
_LANDMARK = re.compile(
    rf"(?P<tags>(?:{_TAG}\s*)+)|(?P<comment>{_COMMENT})|(?P<result>{_RESULT})|(?P<open>\()|(?P<close>\))"
    r"|(?P<moves>\{[^}]*|\S[^\n\[{;()*½/-]*?(?=[\n\[{;()*½/-]|1-0|0-1|1/2-|\Z))",
    re.MULTILINE,
)
"""What tells where a game ends. It takes a run of moves at once, so a long file is split quickly."""
_BEGINNING = re.compile(r'\[\s*\w+\s*"|1\s*\.\s*[a-hN][a-h1-8]')
_CHESS960 = ("chess960", "chess-960", "fischerandom", "fischerrandom", "fischer-random", "frc", "dfrc")
_STANDARD = ("", "chess", "standard", "normal", "from-position")


class Pgn(MatchFormat):
    """Comments, glyphs and variations are skipped."""

    suffixes = (".pgn",)

    def recognises(self, beginning: str) -> bool:
        return bool(_BEGINNING.match(beginning))

    def find_entries(self, text: str) -> Iterator[tuple[int, int]]:
        """A game ends with its result or, if it has none, where the tags of the next begin."""
        start: int | None = None
        has_moves, depth = False, 0
        for found in _LANDMARK.finditer(text):
            kind = found.lastgroup
            if kind == "comment":
                continue
            if kind == "tags" and start is not None and has_moves:
                yield start, found.start()
                start = None
            if start is None:
                start, depth = found.start(), 0
            has_moves = kind != "tags"
            depth += (kind == "open") - (kind == "close")
            if kind == "result" and depth <= 0:
                yield start, found.end()
                start = None
        if start is not None:
            yield start, len(text)

    def read_opening(self, entry: str, options: Mapping[str, object], most_plies: int | None) -> Opening:
        tags = _read_tags(entry)
        variant = fold(tags.get("variant", ""))
        if variant in _CHESS960:
            options = {"chess960": True, **options}
        elif variant not in _STANDARD:
            raise InputError(f"the variant {quote(tags['variant'])} is neither chess nor Chess960")
        fen = split_epd(tags.get("fen") or STANDARD_FEN)[0]
        rules, written = position_of(self.game, fen, options)
        is_standard = fen == STANDARD_FEN and not rules.options["chess960"]
        start = rules.start() if is_standard else rules.start_at(written)
        assert isinstance(start, OpenSpielState)
        state, steps = start.spiel_state.clone(), []
        for move in islice(_main_line(entry), most_plies):
            if state.is_terminal():
                break
            try:
                action = find_action(state, move)
            except InputError as error:
                raise InputError(f"move {str(state).split()[-1]}: {quote(move)} {error}") from None
            steps.append(state.action_to_string(action))
            state.apply_action(action)
        names = (tags.get(name, "") for name in ("eco", "opening", "variation"))
        title = " ".join(name for name in names if name != "?")
        return Opening(rules, None if is_standard else written, tuple(steps), title)

    def write_match(self, match: PlayedMatch) -> str:
        return write_pgn(match)


def _read_tags(entry: str) -> dict[str, str]:
    tags: dict[str, str] = {}
    for token in _TOKEN.finditer(entry):
        if token.lastgroup == "tag":
            name, value = token[2].lower(), re.sub(r'\\(["\\])', r"\1", token[3])
            if name == "fen" and name in tags:
                raise InputError("has two FEN tags; end each game with a result, such as *")
            tags[name] = value
        elif token.lastgroup != "comment":
            break
    return tags


def _main_line(entry: str) -> Iterator[str]:
    depth, move_number = 0, 0
    for token in _TOKEN.finditer(entry):
        kind = token.lastgroup
        depth += (kind == "open") - (kind == "close")
        if kind == "unclosed":
            raise InputError("a comment has no closing }")
        if kind == "stray" or depth < 0:
            raise InputError(f"{quote(token[0])} is out of place")
        if kind == "number" and depth == 0:
            is_whites = not entry.startswith(("..", ". ..", "…", " ..", ". …"), token.end())
            if is_whites and int(token[0]) <= move_number:
                raise InputError(f"move {token[0]} comes twice; end each game with a result, such as *")
            move_number = int(token[0])
        if kind == "move" and depth == 0:
            yield token[0]
    if depth:
        raise InputError("a variation has no closing )")
