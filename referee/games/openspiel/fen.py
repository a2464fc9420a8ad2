"""Checks a chess position in FEN. OpenSpiel checks little of one, and crashes on what it lets through."""

import re

from referee.inputs.errors import InputError
from referee.inputs.values import quote

_EXAMPLE = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
_FILES = "abcdefgh"
_EMPTY = "."
_LONGEST = 200
_STRAIGHT = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_KNIGHT_JUMPS = ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1))

Board = dict[tuple[int, int], str]
"""Each square's letter, by its file and its rank. Both count from 0."""


class Fen:
    """A position that can be played from. The two counters at its end may be left out."""

    def __init__(self, text: object) -> None:
        """Raises `InputError`."""
        fields = text.split() if isinstance(text, str) and len(text) <= _LONGEST else []
        if len(fields) not in (4, 6):
            raise InputError(f'must have the six fields of a FEN, as in "{_EXAMPLE}", not {quote(text)}')
        pieces, side, castling, en_passant, halfmoves, move_number = [*fields, "0", "1"][:6]
        self._board = _read_board(pieces)
        if side not in ("w", "b"):
            raise InputError(f"the side to move must be w or b, not {quote(side)}")
        self._is_whites_move = side == "w"
        self._check_pieces()
        self._check_en_passant(en_passant)
        self.needs_chess960 = False
        """Whether a king or a rook may castle from a square that it does not start on in ordinary chess."""
        self._check_castling(castling)
        for name, count in ("halfmove clock", halfmoves), ("move number", move_number):
            if not re.fullmatch(r"[0-9]{1,4}", count):
                raise InputError(f"the {name} must be a whole number up to 9999, not {quote(count)}")
        counters = str(int(halfmoves)), str(max(int(move_number), 1))  # some books count moves from 0
        self.text = " ".join([pieces, side, castling, en_passant, *counters])
        """With all six fields."""

    def _check_pieces(self) -> None:
        letters = list(self._board.values())
        for colour, own in ("White", str.upper), ("Black", str.lower):
            if (kings := letters.count(own("k"))) != 1:
                raise InputError(f"{colour} must have one king, not {kings}")
        if any(letter in "Pp" and rank in (0, 7) for (_, rank), letter in self._board.items()):
            raise InputError("a pawn cannot stand on the first or the last rank")
        if self._can_take_king():
            waiting, moving = ("Black", "White") if self._is_whites_move else ("White", "Black")
            raise InputError(f"{waiting} is in check, so it cannot be {moving}'s move")

    def _can_take_king(self) -> bool:
        own, king = (str.upper, "k") if self._is_whites_move else (str.lower, "K")
        file, rank = next(square for square, letter in self._board.items() if letter == king)
        towards_pawns = -1 if self._is_whites_move else 1
        lines = [
            ("p", ((-1, towards_pawns), (1, towards_pawns)), 1),
            ("n", _KNIGHT_JUMPS, 1),
            ("k", _STRAIGHT + _DIAGONAL, 1),
            ("rq", _STRAIGHT, 7),
            ("bq", _DIAGONAL, 7),
        ]
        for attackers, directions, reach in lines:
            for across, up in directions:
                line = (self._board.get((file + across * n, rank + up * n)) for n in range(1, reach + 1))
                nearest = next((letter for letter in line if letter != _EMPTY), None)
                if nearest and nearest in own(attackers):
                    return True
        return False

    def _check_en_passant(self, square: str) -> None:
        if square == "-":
            return
        passed, forwards, pawn = (5, -1, "p") if self._is_whites_move else (2, 1, "P")
        if re.fullmatch(f"[a-h]{passed + 1}", square):
            file = _FILES.index(square[0])
            path = [self._board[file, rank] for rank in (passed - forwards, passed, passed + forwards)]
            if path == [_EMPTY, _EMPTY, pawn]:
                return
        raise InputError(f"the en passant square is {quote(square)}, but no pawn has just passed over it")

    def _check_castling(self, rights: str) -> None:
        if rights == "-":
            return
        if not re.fullmatch(r"[KQkqA-Ha-h]{1,4}", rights):
            raise InputError(f'the castling rights must be like "KQkq", "HAha" or "-", not {quote(rights)}')
        wings = set()
        for right in rights:
            king, rook = self._castling_files(right)
            wings.add((right.isupper(), rook > king))
            self.needs_chess960 |= king != 4 or rook not in (0, 7)
        if len(wings) < len(rights):
            raise InputError(f"the castling rights {quote(rights)} give the same right twice")

    def _castling_files(self, right: str) -> tuple[int, int]:
        """The files of the king and the rook. K and Q mean the outermost rook, and others name its file."""
        own, rank = (str.upper, 0) if right.isupper() else (str.lower, 7)
        row = "".join(self._board[file, rank] for file in range(8))
        king = row.find(own("k"))
        rooks = [file for file, letter in enumerate(row) if letter == own("r")]
        if right in "Kk":
            rooks = [file for file in reversed(rooks) if file > king]
        elif right in "Qq":
            rooks = [file for file in rooks if file < king]
        else:
            rooks = [file for file in rooks if _FILES[file] == right.lower()]
        if king < 0 or not rooks:
            raise InputError(f"the castling right {right} needs the king and that rook on rank {rank + 1}")
        return king, rooks[0]


def _read_board(pieces: str) -> Board:
    rows = pieces.split("/")
    if len(rows) != 8:
        raise InputError(f"the board must have 8 ranks, not {len(rows)}")
    board: Board = {}
    for rank, row in enumerate(reversed(rows)):
        if stray := re.search(r"[^1-8KQRBNPkqrbnp]", row):
            raise InputError(f"rank {rank + 1} has {quote(stray[0])}, which is not a piece or a count to 8")
        squares = re.sub(r"[1-8]", lambda count: _EMPTY * int(count[0]), row)
        if len(squares) != 8:
            raise InputError(f"rank {rank + 1} must have 8 squares, not {len(squares)}")
        board |= {(file, rank): letter for file, letter in enumerate(squares)}
    return board
