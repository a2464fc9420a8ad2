"""The question that a model is asked at one decision."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from referee.game.contract import Json, Observation, Rules
from referee.game.plugin import Game
from referee.game.registry import find_game
from referee.game.text import Narrator, TextRenderer
from referee.inputs.text import printable
from referee.match import dice
from referee.match.match import Match
from referee.models.model import Model
from referee.models.reply_formats import ReplyFormat, reply_format
from referee.models.template import fill

_PICTURE = re.compile(r"^!\[.*\]\(.*\)\n+", re.MULTILINE)


@dataclass(frozen=True)
class Question:
    """A prompt, with the moves that it offers and the form that the reply must have."""

    prompt: str
    moves: Mapping[str, str]
    """The game's text of each move, under its text in the prompt, in the prompt's order."""
    reply_format: ReplyFormat

    @property
    def schema(self) -> Json | None:
        return self.reply_format.schema(list(self.moves))

    def again(self, reason: str) -> "Question":
        return replace(self, prompt=f"{self.prompt}\n\nYour last reply was refused: {reason}")


def question_for(model: Model, match: Match, seat: int) -> Question:
    """The question for the seat that is to move. It is made only from what that seat may know."""
    decision = len(match.clocks[seat].charges)  # the steps of the whole match may be a secret
    moves = sorted(
        match.moves,
        key=lambda move: dice.draw(match.scheduled.seed, f"order {seat} {decision} {move}", 1 << 64),
    )
    return _question(model, match.config.rules, seat, match.observe(seat), _as_listed(moves))


def trial_question(model: Model) -> Question:
    """A short question in the form of all the others, to find out whether the endpoint takes that form."""
    form = reply_format(model.settings)
    prompt = f"This is a test, so be brief. Your legal moves, one on each line:\nready\n\n{form.instruction}"
    return Question(prompt, {"ready": "ready"}, form)


def _question(model: Model, rules: Rules, seat: int, seen: Observation, moves: Mapping[str, str]) -> Question:
    game, form = find_game(rules.name), reply_format(model.settings)
    values = {
        "game": rules.label,
        "rules": _rules_page(game, rules),
        "options": json.dumps(rules.options, ensure_ascii=False) if rules.options else "none",
        "seat": str(seat),
        "seats": str(rules.seats),
        "goal": _goal(rules, seat),
        "history": _history(game, seen.events, model.settings.history),
        "view": _view(game, rules, game.encoder.view(seen.view)),
        "moves": "\n".join(moves),
        "answer": form.instruction,
    }
    return Question(fill(model.template, values), moves, form)


@lru_cache(maxsize=16)
def _rules_page(game: Game, rules: Rules) -> str:
    return _PICTURE.sub("", game.rules_for_models(rules)).strip()


def _as_listed(moves: Sequence[str]) -> dict[str, str]:
    """Each move on a line of its own, with no spaces around it that a reader could not see."""
    listed = {printable(move.strip()): move for move in moves}
    if len(listed) == len(moves) and "" not in listed:
        return listed
    return {ascii(move): move for move in moves}


def _goal(rules: Rules, seat: int) -> str:
    goal = "Play for the highest payoff." if rules.rank_by == "payoff" else "Play to win."
    own_side = rules.sides[seat - 1]
    partners = [
        f"seat {other}" for other, side in enumerate(rules.sides, 1) if side == own_side and other != seat
    ]
    return f"Your side also has {' and '.join(partners)}. {goal}" if partners else goal


def _history(game: Game, events: Sequence[Any], most: int) -> str:
    narrator, left_out = Narrator("en", game.translations("en")), max(len(events) - most, 0)
    lines = [game.text.narrate(game.encoder.event(event), narrator) for event in events[left_out:]]
    if left_out:
        lines.insert(0, f"({left_out} earlier events are left out.)")
    return "\n".join(lines) or "(Nothing is reported.)"


def _view(game: Game, rules: Rules, view: Json) -> str:
    """The board, and then the view's fields, since a board does not show such things as dice and scores."""
    has_board = game.scene or type(game.text).board is not TextRenderer.board
    board = game.board_text(view).rstrip() if has_board else ""
    lines = [board] if board else []
    for name, value in game.encoder.for_readers(view, rules).items():
        is_the_board = isinstance(value, str) and "\n" in value and value.strip() in board
        if not is_the_board:
            lines += _field(name, value)
    return "\n".join(lines)


def _field(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, str) and "\n" in value:
        yield from (f"{name}:", value.rstrip())
    elif _is_table(value):
        yield f"{name} ({', '.join(value[0])}):"
        yield from (", ".join(map(_cell, row.values())) for row in value)
    else:
        yield f"{name}: {_cell(value)}"


def _is_table(value: Any) -> bool:
    """A list of objects with the same keys takes far fewer tokens as a table than as JSON."""
    if not (isinstance(value, list | tuple) and value):
        return False
    return all(isinstance(row, dict) and list(row) == list(value[0]) for row in value)


def _cell(value: Any) -> str:
    return str(value) if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)
