"""Reads a hand of poker from a view. Each of OpenSpiel's pokers writes it in two ways of its own.

A card is a rank and a suit, such as `Kh`, or only a rank. A card that the viewer cannot see is empty.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.game.contract import Json
from referee.games.openspiel.boards.board import View

_RANKS = "23456789TJQK"
_LEDUC_MONEY = 100
_LEDUC_LETTERS = {"Fold": "f", "Call": "c", "Raise": "r", "0": "f", "1": "c", "2": "r"}


@dataclass(frozen=True)
class Hand:
    """What one viewer knows of a hand. Each dict is by seat, and has the seats that take part in it."""

    cards: dict[int, list[str]]
    spent: dict[int, float]
    rounds: Sequence[str]
    """Each round's betting, with `r` for a bet or a raise, `c` for a check or a call, and `f` for a fold."""
    board: Sequence[str] = ()
    stacks: dict[int, float] = field(default_factory=dict)
    """What each has left to bet, where that is limited."""
    won: dict[int, float] = field(default_factory=dict)
    """What each has won or lost, once the hand is over, if the view says."""
    number: int = 0
    """In a match of several hands, counted from 1."""
    totals: dict[int, float] = field(default_factory=dict)
    """What each seat has won in all those hands."""

    @property
    def seats(self) -> list[int]:
        """All the seats of the match, with any that have lost their chips."""
        return list(self.totals or self.cards)


def kuhn_hand(view: View) -> Hand:
    """The whole text is like `0 2 pb`, and a seat's information state like `2pb`."""
    seats, text = range(1, view.options["players"] + 1), view.information_state if view.seat else view.text
    dealt = [kuhn_card(int(number), view) for number in re.findall(r"\d+", text)]
    if view.seat:
        cards = _own_cards(view.seat, dealt, seats)
    else:
        cards = {seat: dealt[seat - 1 : seat] for seat in seats}
    spent, betting = dict.fromkeys(seats, 1.0), ""
    for bet in view.bets:
        is_bet = bet["move"] == "Bet"
        spent[bet["seat"]] += is_bet
        betting += ("c" if is_bet else "f") if "r" in betting else ("r" if is_bet else "c")
    hand = Hand(cards, spent, [betting])
    showing = [seat for seat in seats if spent[seat] == max(spent.values())]
    if not view.is_over or (view.seat and len(showing) > 1):
        return hand
    winner = max(showing, key=lambda seat: _RANKS.find(cards[seat][0]))
    return replace(hand, won={seat: sum(spent.values()) * (seat == winner) - spent[seat] for seat in seats})


def kuhn_card(number: int, view: View) -> str:
    """There is one rank more than there are players, and the highest is the king."""
    return _RANKS[-view.options["players"] - 1 :][number]


def leduc_hand(view: View) -> Hand:
    seats = range(1, view.options["players"] + 1)
    if view.seat:
        facts = _bracketed(view.information_state)
        cards = _own_cards(view.seat, _leduc_cards(facts["Private"].split(), view), seats)
        board, money = facts.get("Public", ""), facts["Money"]
        rounds = [facts["Round1"], facts["Round2"]]
    else:
        _, _, _, money, all_cards, *rounds = (line.partition(":")[2] for line in view.text.splitlines())
        board, *private = all_cards.split()
        cards = {seat: _leduc_cards([private[seat - 1]], view) for seat in seats}
    gains = {seat: amount - _LEDUC_MONEY for seat, amount in _by_seat(money, seats).items()}
    return Hand(
        cards,
        spent={seat: 0 if view.is_over else -gain for seat, gain in gains.items()},
        rounds=["".join(_LEDUC_LETTERS[move] for move in re.findall(r"\w+", moves)) for moves in rounds],
        board=_leduc_cards(board.split(), view),
        won=gains if view.is_over else {},
    )


def leduc_card(number: int, view: View) -> str:
    if view.options["suit_isomorphism"]:
        return kuhn_card(number, view)
    return kuhn_card(number // 2, view) + "sh"[number % 2]


def _leduc_cards(numbers: Sequence[str], view: View) -> list[str]:
    """A card that is not dealt yet has a negative number."""
    return [leduc_card(int(number), view) for number in numbers if int(number) >= 0]


def universal_hand(view: View) -> Hand:
    seats = range(1, view.options["numPlayers"] + 1)
    if view.seat:
        return _seats_hand(view, seats)
    spent = _by_seat(" ".join(re.findall(r"P\d+: (\d+)", view.text)), seats)
    stacks = _by_seat(view.options["stack"], seats) if view.options["betting"] == "nolimit" else {}
    return Hand(
        dict(zip(seats, map(_cards, re.findall(r"P\d+ Cards:(.*)", view.text)), strict=True)),
        spent,
        rounds=re.findall(r"STATE:\d+:([^:]*)", view.text)[0].split("/"),
        board=_cards(re.findall(r"BoardCards(.*)", view.text)[0]),
        stacks={seat: stack - spent[seat] for seat, stack in stacks.items()},
        won=_by_seat(" ".join(re.findall(r"Reward: (\S+)", view.text)), seats),
    )


def repeated_hand(view: View) -> Hand:
    if not view.seat:
        return _whole_repeated_hand(json.loads(view.text), view)
    facts = _bracketed(view.information_state)
    all_seats = range(1, view.options["numPlayers"] + 1)
    number, totals = int(facts["Hand"]) + 1, _by_seat(facts["Won"], all_seats)
    if "Money" not in facts:  # a seat that has lost its chips sees no more of the play
        return Hand({}, {}, [], number=number, totals=totals)
    seats = _still_in(_by_seat(facts["Stacks"], all_seats), len(facts["Money"].split()))
    return replace(_seats_hand(view, seats), number=number, totals=totals)


def _whole_repeated_hand(match: Json, view: View) -> Hand:
    """OpenSpiel goes straight on to the next hand. Until a card of it is dealt, the last one is shown."""
    hand, returns = json.loads(match["current_universal_poker_json"]), match["hand_returns"]
    stacks = dict(enumerate(match["stacks"], 1))
    totals = {seat: sum(won[seat - 1] for won in returns) for seat in stacks}
    won: dict[int, float] = {}
    if view.is_over or (len(returns) > 1 and not any(hand["player_hands"])):
        hand = json.loads(match["prev_universal_poker_json"])
        one_is_left = sum(stack >= match["big_blind"] for stack in stacks.values()) == 1
        if not view.is_over or (one_is_left and not any(returns[-1])):
            returns = returns[:-1]
        won = dict(enumerate(returns[-1], 1))
    seats = _still_in({seat: stacks[seat] - won.get(seat, 0) for seat in stacks}, len(hand["player_hands"]))
    spent = dict(zip(seats, hand["player_contributions"], strict=True))
    at_start = (
        zip(seats, hand["starting_stacks"], strict=True) if view.options["betting"] == "nolimit" else ()
    )
    return Hand(
        dict(zip(seats, map(_cards, hand["player_hands"]), strict=True)),
        spent,
        hand["betting_history"].split("/"),
        _cards(hand["board_cards"]),
        stacks={seat: stack - spent[seat] for seat, stack in at_start},
        won={seat: won[seat] for seat in seats if won},
        number=len(returns),
        totals=totals,
    )


def _still_in(stacks: dict[int, float], count: int) -> list[int]:
    """Those who cannot pay the big blind are out, so the seats of a hand are the richest."""
    return sorted(sorted(stacks, key=lambda seat: -stacks[seat])[:count])


def _seats_hand(view: View, seats: Sequence[int]) -> Hand:
    facts = _bracketed(view.text + view.information_state)
    return Hand(
        _own_cards(view.seat, _cards(facts["Private"]), seats),
        _by_seat(facts["PlayerContribution"], seats),
        facts["Sequences"].split("|"),
        _cards(facts["Public"]),
        stacks=_by_seat(facts["Money"], seats) if view.options["betting"] == "nolimit" else {},
    )


def _own_cards(viewer: int, own: list[str], seats: Sequence[int]) -> dict[int, list[str]]:
    return {seat: own if seat == viewer else [""] * len(own) for seat in seats}


def _bracketed(text: str) -> dict[str, str]:
    """The facts of a text such as `[Round 1][Money: 99 97]`."""
    return dict(re.findall(r"\[(\w+):? ?([^\]]*)\]", text))


def _by_seat(amounts: str, seats: Sequence[int]) -> dict[int, float]:
    return dict(zip(seats, map(float, amounts.split()), strict=False))


def _cards(text: str) -> list[str]:
    return re.findall(r"[2-9TJQKA][cdhs]", text)
