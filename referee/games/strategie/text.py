"""Stratégie in words: the board, its events and a match's outcome."""

import re

from referee.game.contract import Json
from referee.game.text import FinishedMatch, Narrator, ScoreSheet, ShownMove, TextRenderer
from referee.games.strategie.rules.board import COLUMNS
from referee.games.strategie.rules.kinds import KINDS
from referee.games.strategie.rules.position import END, HIDDEN
from referee.inputs.text import count

_SHORT = (
    {kind: kind[:2].title() for kind in KINDS}
    | {f"general{n}": f"G{n}" for n in range(1, 6)}
    | {HIDDEN: "??"}
)
_ENDINGS = {
    "flag": "a flag fell",
    "no-takers": "the takers ran out",
    "quiet": "no piece was removed for too long",
    "blocked": "nobody could act",
    "forfeit": "by forfeit",
    "resignation": "by resignation",
    "adjudication": "by adjudication",
}


class StrategieText(TextRenderer):
    """Stratégie's views and events as text."""

    def board(self, view: Json) -> str:
        """The board as text.

        A piece shows its seat, the first letters of its kind, and ! once it is revealed.
        """
        marks = {
            piece["square"]: f"{piece['seat']}{_SHORT[piece['kind']]}{'!' if piece['revealed'] else ' '}"
            for piece in view["pieces"]
        }
        lines = [
            f"{row:>2}  "
            + "".join(marks.get(f"{COLUMNS[n]}{row}", f" {ground}  ") for n, ground in enumerate(line))
            for row, line in enumerate(view["terrain"], 1)
        ]
        letters = "     " + "   ".join(COLUMNS[: len(view["terrain"][0])])
        return "\n".join([*map(str.rstrip, reversed(lines)), letters])

    def narrate(self, event: Json, narrator: Narrator) -> str:
        ((kind, data),) = event.items()

        def piece(key: str) -> str:
            return str(narrator.words["strategie"]["kinds"][data[key]])

        values: list[object] = [narrator.name(data["seat"])] if "seat" in data else []
        match kind:
            case "place" | "removal":
                values += [piece("kind"), data["square"]]
            case "step":
                kind = "advance" if data["advance"] else "step"
                values += [data["origin"], data["target"]]
            case "attack":
                values += [piece("attacker"), data["origin"]]
                values += [narrator.name(data["defender_seat"]), piece("defender"), data["target"]]
            case "blast":
                values += [data["square"]]
            case "sacrifice":
                kind = "found" if data["found"] else "not_found"
                values += [data["square"], piece("kind"), data["found"]]
        return narrator.sentence(narrator.words["events"][kind], *values)

    def show_move(self, move: str, view: Json, narrator: Narrator) -> ShownMove:
        words, kinds = narrator.words["moves"], narrator.words["strategie"]["kinds"]
        if move == END:
            return ShownMove(words["end"])
        first, sign, second = re.split("([-x?@])", move, maxsplit=1)
        if sign == "@":
            return ShownMove(
                words["place"].format(kinds[first], second), [second], "place", palette_item=first
            )
        if sign == "?":
            label, warning = (
                words[key].format(first, kinds[second]) for key in ("sacrifice", "sacrifice_warning")
            )
            return ShownMove(label, [first], needs_button=True, warning=warning)
        mover = next(kinds[piece["kind"]] for piece in view["pieces"] if piece["square"] == first)
        kind = "step" if sign == "-" else "attack"
        return ShownMove(words[kind].format(mover, first, second), [first, second], kind, "×" * (sign == "x"))

    def explain_turn(self, view: Json, narrator: Narrator) -> str:
        situation = "deploy" if view["phase"] == "deploy" else "go_on" if view["acting"] else "choose"
        return str(narrator.words["turns"][situation])

    def is_minor(self, event: Json) -> bool:
        return "turn_end" in event

    def score_sheet(self, match: FinishedMatch) -> ScoreSheet:
        details = match.details
        outcome = "Won" if details["winners"] else "Drawn" if 1 in match.ranks else "Lost by all"
        # With more than two seats, the rules take a resignation for a forfeit.
        ending = "resignation" if details["ending"] == "forfeit" and not match.forfeits else details["ending"]
        caption = f"{outcome} after {count(details['turns'], 'turn')}: {_ENDINGS[ending]}"
        rows = [
            (seat, *row)
            for seat, row in enumerate(zip(match.bots, match.ranks, details["lost"], strict=True), 1)
        ]
        return ScoreSheet(["Seat", "Bot", "Rank", "Pieces lost"], rows, (), caption)
