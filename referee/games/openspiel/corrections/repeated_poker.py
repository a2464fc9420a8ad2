"""Tells a seat of repeated poker what it would see at the table."""

import json

from referee.games.openspiel.corrections.correction import Correction
from referee.games.openspiel.library import SpielState


class RepeatedPoker(Correction):
    """OpenSpiel gives no information state, and its observation has neither the board nor the betting."""

    def information_state(self, state: SpielState, player: int) -> str:
        """It covers the hand in play, and ends as that of `universal_poker` does."""
        whole = json.loads(str(state))
        hand = json.loads(whole["current_universal_poker_json"])
        stacks = " ".join(map(str, whole["stacks"]))
        won = " ".join(f"{sum(own):.12g}" for own in zip(*whole["hand_returns"], strict=True))
        return (
            f"[Hand {whole['hand_number']}][Stacks: {stacks}][Won: {won}]{state.observation_string(player)}"
            f"[Public: {hand['board_cards']}][Sequences: {hand['betting_history'].replace('/', '|')}]"
        )

    def public_results(self, state: SpielState) -> object:
        return json.loads(str(state))["hand_returns"]


def is_past_first_round(state: SpielState) -> bool:
    hand = json.loads(json.loads(str(state))["current_universal_poker_json"])
    return "/" in hand["betting_history"]
