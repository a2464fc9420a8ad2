"""The bot that `analyse` names in its `referee rerun` command."""

from dataclasses import replace
from pathlib import Path

import pytest

from referee.authoring.debug_commands import DebugFlags
from referee.build.sources import named_source
from referee.match.scheduled import BotId
from referee.store.record_lookup import load_record
from tests.support.commands import referee
from tests.support.machine import needs
from tests.support.matches import random_record


def shown_for(typed):
    Path("mine").mkdir()
    Path("mine/bot.toml").write_text('run = "./bot"\n[parameters]\nrisk = {value = 1, min = 0, max = 2}\n')
    source, record = named_source(typed, "epervier"), random_record(options={"max_turns": 1})
    bot = BotId(source.name, (source.version or "0") + source.variant_suffix, source.limits)
    record = replace(record, scheduled=replace(record.scheduled, bots=(bot, bot)))
    flag, bot, *_ = DebugFlags().for_move(record, 1, 1)
    assert flag == "--bot"
    return bot


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("greedy,name=other", "greedy"),
        ("search,args=--effort 20", "search,args=--effort 20"),
        ("mine,move_ms=50", "mine"),
        ("mine,args=-x 3,env.MOOD=bold,param.risk=2", "mine,args=-x 3,env.MOOD=bold,param.risk=2"),
        ("search,args=--effort 20,name=search", "BOT"),
        ("mine,param.risk=2,name=mine", "BOT"),
    ],
)
def test_a_variant_is_named_with_its_settings_or_not_at_all(typed, shown):
    assert shown_for(typed) == shown


@pytest.mark.parametrize(
    "typed", ["search,args=--effort 20,name=search", "mine,param.risk=2.0,name=bold", "mine,name=plain"]
)
def test_a_renamed_variant_is_found_in_a_tournament_file(typed):
    Path("pyproject.toml").write_text("[project]\n")
    Path("cup.toml").write_text("""game = "epervier"
        bots = [
            "search,args=--effort 5,name=search", "search,args=--effort 20,name=search", "mine,name=plain",
            {bot = "mine", param = {risk = 2}, name = "bold"}, "others/*",
        ]""")
    assert shown_for(typed) == typed


@pytest.mark.long
@needs("/usr/games/stockfish")
def test_an_engine_is_found_by_its_name_or_in_a_tournament_file():
    engines = ["uci:stockfish,depth=1,option.Hash=2", "uci:stockfish,depth=1,name=fish"]
    referee("match", "openspiel:chess", *engines, "--maxmoves", 1, "--record", "match.json")
    record = load_record(Path("match.json"), None)
    assert DebugFlags().for_move(record, 1, 1)[1] == "uci:stockfish,option.Hash=2"
    assert DebugFlags().for_move(record, 2, 2)[1] == "BOT"
    Path("cup.toml").write_text(f'game = "openspiel:chess"\nbots = {engines}')
    assert DebugFlags().for_move(record, 2, 2)[1] == engines[1]
