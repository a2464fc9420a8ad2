"""Writes a match of Go in SGF, version 4."""

import re

from referee.game.played_match import PlayedMatch, PlayedStep, SeatedBot, Termination
from referee.games.openspiel.file_formats.comments import comment_on, seconds
from referee.games.openspiel.file_formats.go_points import occupied_points, to_sgf

_HOW_WON = {Termination.RESIGNATION: "R", Termination.TIME: "T", Termination.FORFEIT: "F"}


def write_sgf(match: PlayedMatch) -> str:
    size, (black, white) = match.rules.options["board_size"], match.players
    handicap = [to_sgf(point, size) for point in occupied_points(match.rules.start())]
    has_one_clock = _clock(black) == _clock(white)
    root = {
        "GM": "1",
        "FF": "4",
        "CA": "UTF-8",
        "SZ": str(size),
        "KM": f"{match.rules.options['komi']:g}",
        "HA": str(len(handicap) or ""),
        "RU": "Chinese",
        "EV": match.event,
        "RO": str(match.deal),
        "GN": match.id,
        "ON": match.opening,
        "PB": black.name,
        "PW": white.name,
        "TM": seconds(black.bank_ms) if has_one_clock and black.bank_ms else "",
        "OT": _clock(black) if has_one_clock else f"Black: {_clock(black)}; White: {_clock(white)}",
        "RE": _result(match),
        "GC": match.ending,
    }
    head = "".join(f"{name}[{_escaped(value)}]" for name, value in root.items() if value)
    stones = "AB" + "".join(f"[{point}]" for point in handicap) if handicap else ""
    return "\n".join([f"(;{head}{stones}", *(_node(step, size) for step in match.steps)]) + ")\n"


def _node(step: PlayedStep, size: int) -> str:
    colour, point = step.text.split()
    comment = comment_on(step)
    return f";{colour}[{to_sgf(point, size)}]" + (f"C[{_escaped(comment)}]" if comment else "")


def _result(match: PlayedMatch) -> str:
    if 1 not in match.ranks:
        return "Void"
    if match.ranks[0] == match.ranks[1]:
        return "0"
    return f"{'BW'[match.ranks.index(1)]}+{_HOW_WON.get(match.termination, '')}"


def _clock(player: SeatedBot) -> str:
    parts = [
        f"{seconds(player.bank_ms)} s + {seconds(player.increment_ms)} s a move" if player.bank_ms else "",
        f"at most {seconds(player.move_ms)} s a move" if player.move_ms else "",
        player.search_limits,
    ]
    return ", ".join(filter(None, parts)) or "no limit"


def _escaped(text: str) -> str:
    return re.sub(r"([\]\\])", r"\\\1", text)
