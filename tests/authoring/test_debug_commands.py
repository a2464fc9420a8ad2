"""The bot that `analyse` names in its `referee rerun` command."""

from dataclasses import replace
from pathlib import Path

import pytest

from referee.authoring.debug_commands import DebugFlags
from referee.build.sources import named_source
from referee.match.scheduled import BotId
from tests.support.matches import random_record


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
    Path("mine").mkdir()
    Path("mine/bot.toml").write_text('run = "./bot"\n[parameters]\nrisk = {value = 1, min = 0, max = 2}\n')
    source, record = named_source(typed, "epervier"), random_record(options={"max_turns": 1})
    bot = BotId(source.name, (source.version or "0") + source.variant_suffix, source.limits)
    record = replace(record, scheduled=replace(record.scheduled, bots=(bot, bot)))
    assert DebugFlags().for_move(record, 1, 1)[:2] == ["--bot", shown]
