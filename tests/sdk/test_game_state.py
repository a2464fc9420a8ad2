"""The forward model of any game without secrets, and the history that it is rebuilt from."""

import json
from dataclasses import replace
from random import Random

import pytest

from referee.build.built_ins import bots_that_play
from referee.game.registry import find_game
from referee.match.faults import FaultCode, Violation
from referee.match.match import Match
from referee.match.scheduled import BotId
from referee.match.start import Start
from referee.protocol.messages import SeatMessages
from referee.sdk import Bot, GameState
from referee.sdk._bot import respond
from referee.v1.referee_pb2 import PlayResponse
from tests.support.matches import scheduled_match
from tests.support.small_games import LateGuess, Relay, small_games  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_games")


class Keeper(Bot):
    def choose(self, turn):
        self.turn = turn
        return turn.moves[0]


class Table:
    """A match, with the messages that each seat is sent."""

    def __init__(self, game, bot_hash="0", **settings):
        scheduled = scheduled_match(game, **settings)
        self.match = Match(
            replace(scheduled, bots=tuple(BotId(bot.name, bot_hash) for bot in scheduled.bots))
        )
        self.seats = {seat: (Keeper(), SeatMessages(self.match, seat)) for seat in self.match.seats}
        self.sent = []
        for bot, messages in self.seats.values():
            self._tell(bot, messages.match_start())

    def _tell(self, bot, message):
        self.sent.append(json.dumps(message))
        respond(bot, PlayResponse(**json.loads(self.sent[-1])))

    def ask(self):
        bot, messages = self.seats[self.match.advance()]
        self._tell(bot, messages.turn(1))
        return bot

    def state(self):
        bot = self.ask()
        return GameState(bot.match, bot.turn)


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("connect-four", {}),  # it has no events
        ("connect-four", {"start": Start(("4", "4", "1"))}),
        ("relay", {"start": Start(("2",), {"sticks": 30})}),
        ("openspiel:backgammon", {}),
        ("openspiel:go", {"options": {"board_size": 5, "komi": 7.0}}),
        ("openspiel:chess", {"start": Start((), {"fen": "4k3/8/8/8/8/8/4P3/4K2R w K - 0 1"})}),
    ],
)
def test_it_is_the_referees_position_at_every_turn(game, settings):
    table, random = Table(game, **settings), Random(1)
    for _ in range(12):
        seat = table.match.advance()
        state = table.state()
        assert (state.seat, state.moves()) == (seat, tuple(table.match.moves))
        assert state.view(seat) == table.match.observe(seat).view
        state.play(state.moves()[0]).play_out(random)
        assert state.view(seat) == table.match.observe(seat).view
        table.match.answer(random.choice(table.match.moves), 0)
        if not table.match.advance():
            break
    assert len(table.match.history) >= 7


def test_it_follows_what_a_forfeit_does_to_the_game():
    table = Table("relay", start=Start(("1",), {"sticks": 30}))
    table.ask()
    table.match.fault_answer(Violation.of(FaultCode.STREAM_CLOSED), 0)
    for _ in range(4):
        state = table.state()
        assert state.view() == table.match.observe(0).view
        table.match.answer("1", 0)
    assert {tuple(state.play_out(Random(seed)).ranks) for seed in range(9)} == {(1, 3, 1, 3)}


def test_an_earlier_turn_still_gives_its_own_position():
    table = Table("connect-four")
    first_turn = table.ask().turn
    for move in "12":
        table.match.answer(move, 0)
        bot = table.ask()
    assert GameState(bot.match, bot.turn).view()["last_column"] == 2
    assert GameState(bot.match, first_turn).view()["last_column"] == 0


def test_a_chance_has_its_probabilities_and_the_end_its_payoffs():
    start = Table("gamble", options={"luck": 0.25}).state()
    toss = start.play("toss")
    assert (toss.seat, toss.moves(), toss.outcome) == (0, (), None)
    assert toss.chances() == (("10", 0.25), ("0", 0.75))
    assert toss.resolve("10").outcome.payoffs == [10, 3]
    with pytest.raises(ValueError, match="a chance comes first"):
        toss.play("safe")
    with pytest.raises(ValueError, match="not an outcome"):
        start.resolve("10")


def test_a_simultaneous_choice_is_held_back_until_all_have_chosen():
    def second_seats_turns(first_choice):
        table = Table("pennies")
        for move in "heads", "tails", first_choice:
            table.ask()
            table.match.answer(move, 0)
        assert table.state().view() == {"shown": [["heads", "tails"]]}
        return table.sent

    assert second_seats_turns("heads") == second_seats_turns("edge")


@pytest.mark.parametrize(
    ("game", "options"),
    [("openspiel:kuhn_poker", {}), ("face-down", {}), ("face-down", {"omniscient_sees": True})],
)
def test_a_game_with_secrets_sends_no_history_even_if_it_does_not_declare_them(game, options):
    table = Table(game, options=options)
    with pytest.raises(ValueError, match="needs a game without secrets"):
        table.state()
    assert not any('"history"' in message for message in table.sent)


PASSES = ("pass",) * LateGuess.PASSES


@pytest.mark.parametrize("opening", [(), PASSES, (*PASSES, "red")])
@pytest.mark.parametrize("bot_hash", ["0", "0+1", "search-1", "search-1+1"])
def test_only_a_built_in_bot_is_told_a_chance_that_the_rules_do_not_vouch_for(opening, bot_hash):
    table = Table("late-card", bot_hash, start=Start(opening))
    bot = table.ask()
    is_told = table.match.state.card in bot.match.history.steps
    assert is_told == bot.turn.HasField("history") == bot_hash.startswith("search")


def test_a_built_in_bot_cannot_play_on_a_card_that_was_hidden_too_late_for_the_trial():
    assert "search" in bots_that_play(find_game("late-card").rules.configure({}))
    with pytest.raises(ValueError, match="does not show the outcome of 'card'"):
        Table("late-card", "search-1", start=Start(PASSES)).state()


@pytest.mark.parametrize("options", [{"keeps_roll": True}, {"most": 2}])
def test_a_built_in_bot_plays_with_open_dice_that_the_rules_do_not_vouch_for(options):
    assert "search" in bots_that_play(find_game("race").rules.configure(options))
    table = Table("race", "search-1", options=options, start=Start(("roll", "5")))
    assert table.state().view() == {"square": table.match.state.square} != {"square": 0}


def test_a_written_position_is_not_sent_unless_the_rules_vouch_for_it(monkeypatch):
    monkeypatch.setattr(Relay, "declares_all_secrets", False)
    table = Table("relay", start=Start((), {"sticks": 30}))
    with pytest.raises(ValueError, match="declares_all_secrets"):
        table.state()
    assert not any('"history"' in message for message in table.sent)
