"""Go. A move is a colour and a point, such as `B d4`, or a pass, such as `W PASS`."""

from collections import Counter
from collections.abc import Iterator

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, Square, View, marks, numbers

_COLUMNS = "ABCDEFGHJKLMNOPQRST"
_SEATS = {"X": 1, "O": 2, "+": 0}
_PASS = "PASS"


class Go(Board):
    table = "go"

    def scene(self, view: View) -> Scene:
        size = view.options["board_size"]
        rows = [line[3:] for line in view.text.splitlines()[2 : 2 + size]]
        board = {square: _SEATS[mark] for square, mark in marks(rows)}
        last = _point(view.last_step)
        pieces = [
            ScenePiece(column, row, seat, highlighted=f"{_COLUMNS[column - 1]}{row}" == last)
            for (column, row), seat in board.items()
            if seat
        ]
        # OpenSpiel gives no stone for a handicap of 1.
        handicap = view.options["handicap"] if view.options["handicap"] > 1 else 0
        stones, komi = Counter(board.values()), view.options["komi"]
        played = Counter(move[0] for move in view.history if _point(move) != _PASS)
        black = [Caption("captures", [played["W"] - stones[2]])]
        white = [Caption("captures", [played["B"] + handicap - stones[1]])]
        captions = [Caption("passed") if last == _PASS else Caption("komi", [komi])]
        if _is_counted(view):
            territory = dict(_territory(board))
            area = stones + Counter(territory.values())
            pieces += [ScenePiece(*square, seat, shape="dot") for square, seat in territory.items()]
            captions = [Caption("count", [area[1], area[2] + komi + handicap])]
        players = [ScenePlayer("black", captions=black), ScenePlayer("white", captions=white)]
        return Scene(
            size,
            size,
            pieces,
            _COLUMNS[:size],
            numbers(size),
            _star_points(size),
            "intersections",
            players,
            captions,
        )

    def text(self, view: View) -> str:
        """The points are spaced out, which makes the board square and its columns easy to count."""
        heading, _, *rows = view.text.rstrip().splitlines()
        return "\n".join([heading, *(row[:3] + " ".join(row[3:]) for row in rows)])

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        point = _point(move)
        return ShownMove(words["pass"]) if point == _PASS else ShownMove(point, [point], "place")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        return str(words["passes" if _point(move) == _PASS else "plays"]).format(_point(move))


def _point(move: str) -> str:
    return move[2:].upper()


def _is_counted(view: View) -> bool:
    """A match that ends in any other way has repeated a position, and is drawn."""
    both_passed = [_point(move) for move in view.history[-2:]] == [_PASS, _PASS]
    most_moves = view.options["max_game_length"] or 2 * view.options["board_size"] ** 2
    return view.is_over and (both_passed or len(view.history) >= most_moves)


def _star_points(size: int) -> list[Square]:
    if size < 7:
        return []
    near = 4 if size >= 12 else 3
    lines = [near, size + 1 - near]
    middle = [(size + 1) // 2] if size % 2 else []
    if size >= 15:
        lines += middle
    return sorted({(column, row) for column in lines for row in lines} | {(line, line) for line in middle})


def _territory(board: dict[Square, int]) -> Iterator[tuple[Square, int]]:
    """Each empty point from which the stones of only one seat can be reached, with that seat."""
    unvisited = {square for square, seat in board.items() if not seat}
    while unvisited:
        region, reached = [unvisited.pop()], set()
        for column, row in region:  # the list grows as it is read
            for neighbour in (column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1):
                if neighbour in unvisited:
                    unvisited.remove(neighbour)
                    region.append(neighbour)
                elif seat := board.get(neighbour):
                    reached.add(seat)
        if len(reached) == 1:
            yield from dict.fromkeys(region, reached.pop()).items()
