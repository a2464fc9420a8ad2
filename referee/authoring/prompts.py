"""The request that a language model gets at a position, for `referee prompt`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from referee.build.model_settings import MODEL_KIND, ModelSettings
from referee.build.player_kinds import kind_of
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, located
from referee.match import dice
from referee.match.match import Match
from referee.match.record import Record
from referee.match.replay import decisions
from referee.match.scheduled import BotId, ScheduledMatch
from referee.models.completion import request_body
from referee.models.model import read_model
from referee.models.prompt import question_for
from referee.store.record_lookup import load_record
from referee.tournament.match_settings import config_under, read_match_config
from referee.tournament.position_files import REFERENCE
from referee.tournament.starts import read_starts, starts_that_fit

_NO_URL = "http://localhost"


def request_at(
    game: str,
    typed_model: str | None,
    start: str | None,
    seed: str | None,
    keys: Mapping[str, Any],
    notify: Callable[[str], None],
) -> Json:
    """With a seed, a step of a record begins a new match, as it does for `referee match`."""
    with located("game: "):
        game = find_game(game).name
    typed_model = typed_model or f"{MODEL_KIND}:MODEL"
    if kind_of(typed_model) != MODEL_KIND:
        raise InputError("MODEL: write it as llm:NAME, with any settings, as in llm:NAME,prompt=mine.txt")
    with located("MODEL: "):
        settings = validate(ModelSettings, {"url": _NO_URL} | ModelSettings.table_from_text(typed_model))
    if start and seed is None and (recorded := _recorded_step(start)):
        match = _match_before(*recorded, game)
    else:
        match = _new_match(game, start, seed or "1", keys, notify)
    if not (seat := match.advance()):
        raise InputError("the match ends with no decision to make")
    return request_body(settings, question_for(read_model(settings, Path()), match, seat))


def _recorded_step(typed: str) -> tuple[Record, int] | None:
    """None unless the text is RECORD:STEP or FOLDER:ID:STEP."""
    if not (found := REFERENCE.fullmatch(typed)):
        return None
    folder, _, match_id = found[1].rpartition(":")
    if folder and Path(folder).is_dir():
        return load_record(Path(folder), match_id), int(found[2])
    return (load_record(Path(found[1])), int(found[2])) if found[1].lower().endswith(".json") else None


def _match_before(record: Record, step: int, game: str) -> Match:
    if record.result.game != game:
        raise InputError(f"--from: that is a match of {record.result.game}, not of {game}")
    match, later = Match(record.scheduled), ""
    for due in decisions(match, record):
        if isinstance(due, int) and len(match.history) + 1 == step:
            return match
        if isinstance(due, int) and len(match.history) + 1 > step:
            later = f"; the next is step {len(match.history) + 1}"
            break
    raise InputError(f"--from: step {step} is not a decision{later}")


def _new_match(
    game: str, start: str | None, seed: str, keys: Mapping[str, Any], notify: Callable[[str], None]
) -> Match:
    if start:
        with located("--from: "):
            starts = read_starts(start, keys.get("options", {}), notify, game)
        position, *_ = starts_that_fit(starts, game, lambda rules: True, "", notify)
        config = position.config(config_under(position.rules, keys))
    else:
        config = read_match_config(game, None, keys)
    return Match(ScheduledMatch(config, 1, dice.deal_seed(seed, 1), (BotId("", ""),) * config.rules.seats))
