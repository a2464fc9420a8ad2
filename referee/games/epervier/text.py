"""Épervier in words: the board, its events, and the rule book's score grid."""

from collections.abc import Sequence

from referee.game.contract import Json
from referee.game.text import FinishedMatch, Narrator, ScoreSheet, ShownMove, TextRenderer
from referee.games.epervier.move_text import WalkText, parse_walk
from referee.games.epervier.rules.board import COLUMNS, ROWS
from referee.games.epervier.rules.notation import PASS

_NOTES = {"*": "* by forfeit", "†": "† by resignation"}


class EpervierText(TextRenderer):
    """Épervier's views and events as text."""

    def board(self, view: Json) -> str:
        """The board as text, in which H is the hawk and a digit is a pawn of that seat."""
        marks = {view["hawk"]: "H"} | {pawn["square"]: str(pawn["seat"]) for pawn in view["attackers"]}
        lines = []
        for row in range(ROWS, 0, -1):
            empty = "_" if row in (1, ROWS) else "."
            lines.append(f"{row:>2}  " + " ".join(marks.get(f"{column}{row}", empty) for column in COLUMNS))
        return "\n".join([*lines, "    " + " ".join(COLUMNS)])

    def narrate(self, event: Json, narrator: Narrator) -> str:
        ((kind, data),) = event.items()
        words, name = narrator.words["events"], narrator.name
        values: list[object]
        match kind:
            case "round_start":
                values = [data["round"], name(data["hawk_seat"])]
            case "pick" if data["choice"].isalpha():
                kind, values = "colour", [name(data["seat"]), *data["choice"]]
            case "pick":
                values = [name(data["seat"]), data["choice"]]
            case "roll":
                values = [name(data["seat"]), *data["dice"]]
            case "block":
                values = [name(data["seat"])]
            case "blockout":
                values = [data["square"]]
            case "round_end":
                attackers = [(s, points) for s, points in enumerate(data["points"], 1) if s != data["round"]]
                values = [data["round"], ", ".join(words["scores"].format(name(s), n) for s, n in attackers)]
            case _:
                walk = WalkText(data["origin"], data["target"], data["pips"], data["captures"])
                kind, values = _kind_of(walk), [name(data["seat"]), *_in_words(walk, words)]
        return narrator.sentence(words[kind], *values)

    def show_move(self, move: str, view: Json, narrator: Narrator) -> ShownMove:
        words = narrator.words["moves"]
        if view["phase"] == "square":
            return ShownMove(words["square"].format(move), [move], "place")
        if view["phase"] == "colour":
            return ShownMove(words["colour"].format(*move))
        if move == PASS:
            return ShownMove(words["pass"])
        walk = parse_walk(move)
        origin, target, pips, captures = walk
        label = words[_kind_of(walk)].format(*_in_words(walk, narrator.words["events"]), ", ".join(captures))
        if origin == target:
            return ShownMove(label, [origin], needs_button=True, priority=len(captures))
        kind = "capture" if captures else "sum" if pips == sum(view["dice"]) and not view["moved"] else "die"
        badge = f"×{len(captures)}" if captures else str(pips)
        return ShownMove(label, [origin, target], kind, badge, priority=len(captures))

    def explain_turn(self, view: Json, narrator: Narrator) -> str:
        return str(narrator.words["turns"][_situation(view)].format(sum(view["dice"])))

    def score_sheet(self, match: FinishedMatch) -> ScoreSheet:
        signs = {seat: "*" if seat in match.forfeits else "†" for seat in match.withdrawn}

        def total(kind: str, seat: int) -> str | int:
            points: int = match.details[kind][seat - 1]
            return f"{points}{signs[seat]}" if seat in signs else points

        seats = range(1, len(match.bots) + 1)
        rows = [
            [
                f"Round {number}",
                *("X" if points is None else points for points in row),
                total("hawk_totals", number),
            ]
            for number, row in enumerate(match.details["grid"], 1)
        ]
        return ScoreSheet(
            ["", *(f"N°{seat} {bot}" for seat, bot in enumerate(match.bots, 1)), "Hawk total"],
            rows,
            ["Attacker total", *(total("attacker_totals", seat) for seat in seats), ""],
            "; ".join(note for sign, note in _NOTES.items() if sign in signs.values()),
        )


def _kind_of(walk: WalkText) -> str:
    """The walk's key in the translations."""
    if walk.origin != walk.target:
        return "walk"
    return "round_trip" if walk.captures else "stay"


def _in_words(walk: WalkText, words: Json) -> Sequence[str]:
    """Its two ends, its length, and the clause that names its captures."""
    length = words["step" if walk.pips == 1 else "steps"].format(walk.pips)
    captures = words["captures"].format(", ".join(walk.captures)) if walk.captures else ""
    return walk.origin, walk.target, length, captures


def _situation(view: Json) -> str:
    """The key of the sentence that says what the seat to move has to do."""
    if view["phase"] != "walk":
        return str(view["phase"])
    if view["to_move"] == view["hawk_seat"]:
        return "hawk"
    if view["moved"]:
        return "second_die"
    own_squares = [pawn["square"] for pawn in view["attackers"] if pawn["seat"] == view["to_move"]]
    in_play = [square for square in own_squares if int(square[1:]) < ROWS]
    return "last_pawn" if len(in_play) == 1 else "attacker"
