"""Go games in SGF. An opening is a game's setup stones and its main line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from referee.game.contract import Json, Rules
from referee.game.file_formats import MatchFormat, Opening
from referee.game.played_match import PlayedMatch
from referee.games.openspiel.file_formats.go_points import PASS, from_sgf, occupied_points
from referee.games.openspiel.file_formats.sgf_writer import write_sgf
from referee.inputs.errors import InputError
from referee.inputs.values import quote

_OTHER = {"B": "W", "W": "B"}

_VALUE = r"\[(?:[^\\\]]++|\\.)*+\]"
_TREE_START = re.compile(r"\(\s*;")
_BRACKET = re.compile(rf"{_VALUE}|(?P<open>\()|(?P<close>\))|(?P<unclosed>\[)", re.DOTALL)
_TOKEN = re.compile(rf"(?P<name>[A-Za-z]+)\s*(?P<values>(?:{_VALUE}\s*)+)|\S", re.DOTALL)

Node = dict[str, list[str]]


class Sgf(MatchFormat):
    """OpenSpiel's Go has no setup stones, so they become moves, with passes between them."""

    suffixes = (".sgf", ".sgfs")

    def recognises(self, beginning: str) -> bool:
        return bool(_TREE_START.match(beginning))

    def find_entries(self, text: str) -> Iterator[tuple[int, int]]:
        stop = 0
        while tree := _TREE_START.search(text, stop):
            stop = _end_of_tree(text, tree.start())
            yield tree.start(), stop

    def read_opening(self, entry: str, options: Mapping[str, object], most_plies: int | None) -> Opening:
        nodes = _main_line(entry)
        root = {name: values[0].strip() for node in reversed(nodes) for name, values in node.items()}
        rules = self._rules(root, options)
        size = rules.options["board_size"]
        stones, moves = _stones_and_moves(nodes, size, most_plies)
        is_handicap = bool(stones["B"]) and not stones["W"]
        if (
            root.get("HA", "") not in ("", "0", "1")
            and not stones["B"]
            and not (moves and moves[0][0] == "B")
        ):
            raise InputError(f"HA is {quote(root['HA'])}, and no AB places the stones")
        first = moves[0][0] if moves else root.get("PL", "W" if is_handicap else "B").upper()
        if first not in _OTHER:
            raise InputError(f"PL: must be B or W, not {quote(first)}")
        steps = _setup_steps(stones, first)
        if not moves and steps and steps[-1].endswith(PASS):
            raise InputError(f"{first} is to move and the other side has no stone, which cannot be set up")
        _check_setup(rules, steps)
        for move in moves:
            if move[0] != "BW"[len(steps) % 2]:
                steps.append(f"{_OTHER[move[0]]} {PASS}")
            steps.append(move)
        return Opening(rules, None, _until_the_end(steps), root.get("GN", ""))

    def write_match(self, match: PlayedMatch) -> str:
        return write_sgf(match)

    def _rules(self, root: Mapping[str, str], options: Mapping[str, object]) -> Rules:
        if root.get("GM", "1") != "1":
            raise InputError(f"GM is {quote(root['GM'])}, and Go is GM[1]")
        own: Json = {}
        if written := root.get("SZ"):
            if not (square := re.fullmatch(r"([0-9]{1,2})(:\1)?", written)):
                raise InputError(f"SZ: must be the size of a square board, not {quote(written)}")
            own["board_size"] = int(square[1])
        if written := root.get("KM"):
            try:
                own["komi"] = float(written.replace(",", "."))
            except ValueError:
                raise InputError(f"KM: must be a number, not {quote(written)}") from None
        rules = self.game.configure({**own, **options})
        if (size := rules.options["board_size"]) != own.get("board_size", size):
            raise InputError(f"SZ is {own['board_size']}, and the option board_size is {size}")
        if rules.options["handicap"] > 1:
            raise InputError("a book places its own stones, so leave out the option handicap")
        return rules


def _end_of_tree(text: str, start: int) -> int:
    depth = 0
    for found in _BRACKET.finditer(text, start):
        depth += (found.lastgroup == "open") - (found.lastgroup == "close")
        if found.lastgroup == "unclosed":
            break
        if depth == 0:
            return found.end()
    return len(text)


def _main_line(entry: str) -> list[Node]:
    """The first variation of each node, which is all that comes before the first closing bracket."""
    nodes: list[Node] = []
    depth, is_main_line = 0, True
    for token in _TOKEN.finditer(entry):
        if token[0] in "()":
            depth += 1 if token[0] == "(" else -1
            is_main_line = is_main_line and token[0] == "("
        elif token[0] != ";" and not (token["name"] and nodes):
            raise InputError(f"{quote(entry[token.start() :][:20])} is not a property with its value")
        elif is_main_line and token[0] == ";":
            nodes.append({})
        elif is_main_line:
            name = "".join(filter(str.isupper, token["name"]))  # old files may write AddBlack for AB
            values = re.findall(_VALUE, token["values"], re.DOTALL)
            nodes[-1].setdefault(name, []).extend(re.sub(r"\\\n|\\(.)", r"\1", v[1:-1]) for v in values)
    if depth:
        raise InputError("the game has no closing )")
    return nodes


def _stones_and_moves(
    nodes: Sequence[Node], size: int, most_plies: int | None
) -> tuple[dict[str, list[str]], list[str]]:
    """The points of each colour's setup stones, and the moves in OpenSpiel's words."""
    colour_at: dict[str, str] = {}
    moves: list[str] = []
    for node in nodes:
        if len(moves) == most_plies:
            break
        for colour in "EBW":  # AE empties a point
            for value in node.get(f"A{colour}", ()):
                if moves:
                    raise InputError(
                        f"A{colour} comes after a move; stones can be set up only before the first"
                    )
                colour_at |= dict.fromkeys(_points(value, size), colour)
        for colour in "BW":
            for value in node.get(colour, ()):
                is_pass = value.strip() in ("", "tt")
                moves.append(f"{colour} {PASS if is_pass else from_sgf(value.strip(), size)}")
    stones = {colour: [point for point, own in colour_at.items() if own == colour] for colour in "BW"}
    return stones, moves


def _points(value: str, size: int) -> list[str]:
    """One point, or the rectangle that two corners give, as in `aa:cc`."""
    corners = value.strip().split(":")
    for corner in corners:
        from_sgf(corner, size)
    columns, rows = (range(ord(min(ends)), ord(max(ends)) + 1) for ends in zip(*corners, strict=True))
    return [from_sgf(chr(column) + chr(row), size) for column in columns for row in rows]


def _setup_steps(stones: Mapping[str, Sequence[str]], to_move: str) -> list[str]:
    """The passes come as early as they can, since a bot that answered one with a pass would end the match."""
    last, other = _OTHER[to_move], to_move
    pairs = zip_longest(stones[last], stones[other], fillvalue=PASS)
    backwards = [step for one, two in pairs for step in (f"{last} {one}", f"{other} {two}")]
    steps = backwards[::-1]
    if steps and steps[0] == f"W {PASS}":
        return steps[1:]
    starts_with_white = steps[0][0] == "W" if steps else to_move == "W"
    return [f"B {PASS}", *steps] if starts_with_white else steps


def _check_setup(rules: Rules, steps: Sequence[str]) -> None:
    """A setup stone that has no liberty would be refused or captured."""
    state, placed = rules.start(), sum(not step.endswith(PASS) for step in steps)
    for step in steps:
        if state.seat and step in state.moves():
            state.play(step)
    if len(occupied_points(state)) != placed:
        raise InputError("some of the setup stones have no liberty")


def _until_the_end(steps: Sequence[str]) -> tuple[str, ...]:
    """A whole game may go on after two passes. It is cut there, to be left out as one that is over."""
    for index in range(1, len(steps)):
        if steps[index - 1].endswith(PASS) and steps[index].endswith(PASS):
            return tuple(steps[: index + 1])
    return tuple(steps)
