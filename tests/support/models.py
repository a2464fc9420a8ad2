"""Matches and tournaments of language models, as the tests of several areas play them."""

from pathlib import Path

from referee import api
from referee.match.record_file import read_record
from tests.support.folders import tournament

TIC_TAC_TOE = "openspiel:tic_tac_toe"
KUHN = "openspiel:kuhn_poker"


def self_play(bot, game=KUHN, **keys):
    """The record of a model against itself, which needs no bot's process."""
    match = api.play_match(game, [bot, bot], seed=1, in_order=True, on_notice=lambda notice: None, **keys)
    match.save("match.json")
    return read_record(Path("match.json").read_text(encoding="utf-8"))


def model_cup(endpoint, *settings, others=(), **keys):
    """A tournament file with the models `one` and `two`."""
    bots = [endpoint.bot(*settings, model=name) for name in ("one", "two")]
    return tournament(**{"game": TIC_TAC_TOE, "bots": [*bots, *others]} | keys)
