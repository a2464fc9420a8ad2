"""A bot may ask not to be sent some fields of its turns."""

from pathlib import Path

import pytest

from referee.protocol.lines import read_line
from referee.sdk import Bot, play_match
from tests.support.commands import referee_json
from tests.support.folders import sdk_bot

FIELDS = ("moves", "view", "events", "history")


class Recorder(Bot):
    """It plays Connect Four's columns in order, so it need read nothing."""

    def __init__(self, *unread_fields):
        self.unread_fields, self.turns = unread_fields, []

    def choose(self, turn):
        self.turns.append(turn)
        return f"{'xo'[self.match.seat - 1]}{(len(self.turns) - 1) % 7}"

    def on_match_end(self, end):
        self.end = end


def played(*unread_fields):
    bots = [Recorder(*unread_fields), Recorder()]
    return play_match("openspiel:connect_four", bots), *bots


@pytest.mark.parametrize("unread", [*([field] for field in FIELDS), FIELDS])
def test_only_the_named_fields_are_left_out_and_only_for_that_bot(unread):
    (result, bot, opponent), (usual_result, usual_bot, usual_opponent) = played(*unread), played()
    for turn in usual_bot.turns:
        for field in unread:
            turn.ClearField(field)
    assert (result, bot.turns, opponent.turns) == (usual_result, usual_bot.turns, usual_opponent.turns)
    assert bool(bot.end.events) == ("events" not in unread)
    assert bot.end.view == usual_bot.end.view


@pytest.mark.parametrize("transport", ["grpc", "stdio"])
def test_the_hello_names_them_on_either_transport(transport):
    choose = "assert not turn.events and not turn.HasField('view'); return turn.moves[0]"
    script = Path(bot := sdk_bot("terse", choose, transport=transport), "bot.py")
    script.write_text(script.read_text().replace("Mine()", "Mine.unread_fields = ['view', 'events']\nMine()"))
    assert referee_json("match", "epervier", bot, "random", "-o", "max_turns=1")["faults"] == []


@pytest.mark.parametrize(
    ("named", "unread"), [(b'["view", "later", 7, {}]', {"view"}), (b'"view"', set()), (b"null", set())]
)
def test_the_referee_ignores_what_names_no_field(named, unread):
    assert read_line(b'{"hello": {"unread_fields": %s}}' % named).unread_fields == unread


def test_the_sdk_refuses_a_misspelt_field():
    with pytest.raises(ValueError, match=r"unread_fields must list some of .*'event'"):
        played("event")
