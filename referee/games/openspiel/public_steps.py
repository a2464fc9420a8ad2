"""Which steps of a game with secrets everybody sees. OpenSpiel does not say, so each game's rule is here.

A step that is not public is told only to the seat that made it. The others are not even told that it was
made, since in a game such as `phantom_ttt` the number of an opponent's attempts is a secret too.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from referee.games.openspiel.corrections.repeated_poker import is_past_first_round
from referee.games.openspiel.library import SpielState

StepTest = Callable[[SpielState, str], bool]
"""It is given the state before a step, and the step's text."""


def _always(state: SpielState, text: str) -> bool:
    return True


def _never(state: SpielState, text: str) -> bool:
    return False


class PublicSteps(NamedTuple):
    """Which of a game's moves, and which outcomes of its chances, are public."""

    move: StepTest = _never
    chance: StepTest = _never


EVERY_STEP = PublicSteps(_always, _always)


def public_steps_of(name: str) -> PublicSteps:
    """For a game with secrets. One that has no rule here makes nothing public."""
    return PublicSteps(_always) if name in _OPEN_MOVES else _RULES.get(name, PublicSteps())


def _board_cards(first_round: int) -> StepTest:
    """In poker, the cards that are dealt after the first round of betting lie face up."""

    def is_board_card(state: SpielState, text: str) -> bool:
        betting_round = re.search(r"^Round: (\d+)", str(state), re.MULTILINE)
        return betting_round is not None and int(betting_round[1]) > first_round

    return is_board_card


def _is_not_passed_in_hearts(state: SpielState, text: str) -> bool:
    """The first chance gives the direction of the pass. After the deal, each seat passes three cards."""
    no_pass, steps_to_first_trick = 0, 1 + 52 + 4 * 3
    return bool(state.move_number() >= steps_to_first_trick or state.history()[0] == no_pass)


def _is_not_discarded_in_euchre(state: SpielState, text: str) -> bool:
    """The dealer's discard is the only card that is put down before the declarer says whether it is alone."""
    is_card = len(text) == 2
    return not is_card or "Declarer go alone" in state.observation_string(0)


_OPEN_MOVES = (
    "bargaining",
    "bridge",
    "crazy_eights",
    "dou_dizhu",
    "gin_rummy",
    "go_fish",
    "hanabi",
    "kuhn_poker",
    "lewis_signaling",
    "liars_dice",
    "liars_dice_ir",
    "oh_hell",
    "spades",
    "tiny_bridge_2p",
    "tiny_bridge_4p",
    "tiny_hanabi",
)
"""The games whose only secrets are dealt by chance."""

_RULES = {
    "battleship": PublicSteps(lambda state, text: "shoot" in text),
    "cribbage": PublicSteps(lambda state, text: "Phase: Play" in state.observation_string(0)),
    "euchre": PublicSteps(_is_not_discarded_in_euchre),
    "hearts": PublicSteps(_is_not_passed_in_hearts),
    "leduc_poker": PublicSteps(_always, _board_cards(first_round=1)),
    "repeated_leduc_poker": PublicSteps(_always, _board_cards(first_round=1)),
    "repeated_poker": PublicSteps(_always, lambda state, text: is_past_first_round(state)),
    "sheriff": PublicSteps(lambda state, text: not text.startswith("PlaceIllegalItems")),
    "skat": PublicSteps(lambda state, text: "Phase:discard" not in state.observation_string(0)),
    "social_deduction": PublicSteps(lambda state, text: not text.startswith("VOTE")),
    "trade_comm": PublicSteps(lambda state, text: text.startswith("Utter")),
    "universal_poker": PublicSteps(_always, _board_cards(first_round=0)),
}
