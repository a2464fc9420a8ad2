"""Every game of OpenSpiel is either played and verified, or refused with its reason."""

import pyspiel
import pytest

from referee.authoring.conformance import both_transports_carry_the_same_messages
from referee.game.registry import find_game
from referee.inputs.errors import InputError
from referee.match.match import Match
from referee.match.record_file import read_record, write_record
from referee.match.replay import verify
from referee.report.site.frames import replay_script
from tests.support.commands import ROOT
from tests.support.matches import play_out, scheduled_match

REFUSED = {
    "it has one player": "2048 blackjack catch cliff_walking crossword deep_sea morpion_solitaire "
    "pathfinding solitaire stones_and_gems coop_to_1p",
    "it is a mean-field game": "mfg_crowd_modelling mfg_crowd_modelling_2d mfg_dynamic_routing mfg_garnet",
    "it draws its own random numbers": "bridge_uncontested_bidding negotiation tarok add_noise",
    "it reads its rules from a file": "efg_game nfg_game",
    "play that game itself": "cached_tree",
    "too many to list": "normal_form_extensive_game",
    "a tool for solvers": "restricted_nash_response",
    "use --from": "start_at",
    "already asks the seats in turn": "turn_based_simultaneous_game",
}


def play_and_verify(name):
    game = find_game(name)
    rules = game.rules.configure({})
    match = Match(scheduled_match(name, rules.seats, 1))
    play_out(match)
    record = match.record()
    assert list(record.result.details) == ["returns"]
    assert len(record.result.details["returns"]) == rules.seats
    assert verify(read_record(write_record(record))).history == record.history
    both_transports_carry_the_same_messages(rules)
    assert replay_script(record, "en")
    assert game.rules_page("en").startswith(f"# {game.label}\n")


@pytest.mark.long
def test_every_game_plays_and_verifies_or_is_refused():
    reasons = {name: reason for reason, names in REFUSED.items() for name in names.split()}
    docs, played = (ROOT / "docs/game-makers/openspiel.md").read_text(encoding="utf-8"), []
    for game_type in pyspiel.registered_games():
        name = game_type.short_name
        if name in reasons:
            with pytest.raises(InputError, match=reasons[name]):
                find_game(f"openspiel:{name}")
            assert f"`{name}`" in docs
        else:
            print(name)  # so that a failure says which game it was
            play_and_verify(f"openspiel:{name}")
            played.append(game_type)
    assert len(played) == 100
    assert sum(game_type.provides_observation_string for game_type in played) == 94
