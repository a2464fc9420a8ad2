"""Épervier and Stratégie pass the tests of the contract, in every mode and at every table size."""

from itertools import product

import pytest

from referee.authoring.conformance import TESTS
from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.game.registry import find_game
from referee.game.text import Narrator
from referee.games.strategie.rules.options import MODES
from referee.match.match import Match
from tests.support.matches import play_out, scheduled_match

SETUPS = [
    *(("epervier", seats, {}) for seats in (2, 3, 4, 5)),
    ("epervier", 3, {"wait_on_line": True, "sprint_jumps": True, "max_turns": 5}),
    *(
        pytest.param(
            ("strategie", None, {"mode": mode, "quiet_turns": 25}),
            marks=[] if mode in ("quick", "three") else pytest.mark.long,  # large armies are slow
        )
        for mode in MODES
    ),
    ("strategie", None, {"mode": "quick", "winner_advances": True, "chain_mines": True}),
]
every_setup = pytest.mark.parametrize(
    "setup", SETUPS, ids=lambda setup: "-".join(map(str, (*setup[:2], *setup[2].values())))
)


@every_setup
@pytest.mark.parametrize("test", TESTS, ids=lambda test: test.__name__)
def test_the_game_keeps_the_contract(setup, test):
    game, seats, options = setup
    assert test(find_game(game).rules.configure(options, seats)) is None  # it raises if the game fails


@every_setup
def test_every_viewer_gets_a_lettered_board_and_whole_sentences(setup):
    name, seats, options = setup
    game, match = find_game(name), Match(scheduled_match(name, seats, 5, options))
    play_out(match)
    for viewer, language in product((OMNISCIENT, SPECTATOR, *match.seats), ("en", "fr")):
        view, events = match.observe(viewer)
        narrator = Narrator(language, game.translations(language))
        assert "a b c" in " ".join(game.board_text(game.encoder.view(view)).split())
        assert all(game.text.narrate(game.encoder.event(event), narrator).endswith(".") for event in events)
