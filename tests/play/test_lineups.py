"""What the page that starts a match offers, and what it accepts."""

import pytest

from referee.inputs.errors import InputError
from referee.play.lineups import LineupMenu
from tests.support.machine import needs

STOCKFISH = "/usr/games/stockfish"
ENGINE = f"uci:{STOCKFISH},depth=1,name=shallow"


def menu_of(game, *bots):
    return LineupMenu(game, bots, {}, print)


def test_only_bots_that_play_the_game_are_offered_and_the_first_is_the_default():
    menu = menu_of("openspiel:tic_tac_toe")
    offered = [bot for bot, _ in menu.offers("en")[0]["opponents"]]
    assert "random" in offered
    assert "greedy" not in offered
    assert menu.first("1", False, None).bots == offered[:1]


def test_the_french_form_names_the_game_and_its_colours_in_french():
    chess, *_ = menu_of("openspiel:chess").offers("fr")
    assert (chess["label"], chess["modes"][0]["colours"]) == ("Échecs", ["Noirs", "Blancs"])


@needs(STOCKFISH)
def test_an_engine_of_the_command_line_is_offered_by_its_name():
    menu = menu_of("openspiel:chess", ENGINE)
    assert menu.offers("en")[0]["opponents"][0] == [ENGINE, "shallow"]
    again = menu.chosen("openspiel:chess", "2", [ENGINE], 2)
    assert [player.name for player in again.opponents] == ["shallow"]
    assert again.form_values().items() >= {"seat": 2, "opponents": [ENGINE]}.items()


@pytest.mark.parametrize(
    "bot",
    [ENGINE, "gtp:gnugo", "llm:any,url=http://127.0.0.1:9/v1", "random,args=x", "./random", "manual"],
)
def test_the_form_cannot_name_a_command_or_an_address(bot):
    with pytest.raises(InputError, match="is not known"):
        menu_of("openspiel:chess", "random").chosen("openspiel:chess", "2", [bot], 1)


def test_an_opponent_that_cannot_play_is_refused_before_the_page_is_served():
    with pytest.raises(InputError, match="this game has secrets"):
        LineupMenu("openspiel:kuhn_poker", ["search"], {}, print).first(None, False, None)
