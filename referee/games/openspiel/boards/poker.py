"""The table and the words of the four pokers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from referee.game.contract import Json
from referee.game.scene import Caption, Scene, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, NameOf, View
from referee.games.openspiel.boards.poker_hands import Hand

_SEATS_A_ROW = 3
_ROW_HEIGHT = 3
"""A row of seats has their cards, and their chips on the side of the board."""
_NARROWEST = 8


class _SeatPlace(NamedTuple):
    column: float
    cards_row: float
    chips_row: float


class _Table:
    """Where things lie. The viewer and half the seats are below the board, and the others are above it."""

    def __init__(self, view: View, seats: Sequence[int]) -> None:
        first = seats.index(view.seat or 1)
        clockwise = [*seats[first:], *seats[:first]]
        near_count = len(seats) // 2
        self._near = _in_rows(clockwise[:near_count][::-1])
        self._far = _in_rows(clockwise[near_count:])
        seats_width = len(self._far[0]) * (view.options.get("numHoleCards", 1) + 1.5)
        board_cards = sum(map(int, view.options.get("numBoardCards", "1").split()))
        self.columns: int = max(ceil(seats_width), board_cards + 1, _NARROWEST)
        self.board_row = _ROW_HEIGHT * len(self._near) + 1
        self.rows = self.board_row + _ROW_HEIGHT * len(self._far)

    def places(self) -> Iterator[tuple[int, _SeatPlace]]:
        for seat_rows, outwards in (self._near, -1), (self._far, 1):
            for index, seats in enumerate(seat_rows):
                cards_row = self.board_row + outwards * (_ROW_HEIGHT * (index + 1) - 0.3)
                for order, seat in enumerate(seats):
                    column = 0.5 + self.columns * (order + 0.5) / len(seats)
                    yield seat, _SeatPlace(column, cards_row, cards_row - outwards * 1.3)


def _in_rows(seats: Sequence[int]) -> list[Sequence[int]]:
    return [seats[first : first + _SEATS_A_ROW] for first in range(0, len(seats), _SEATS_A_ROW)]


@dataclass(frozen=True)
class Poker(Board):
    read_hand: Callable[[View], Hand]
    numbered_card: Callable[[int, View], str] | None = None
    """For a game that numbers its cards, the card that a number stands for."""

    table = "poker"

    def scene(self, view: View) -> Scene:
        hand = self.read_hand(view)
        table = _Table(view, hand.seats)
        pieces = list(_cards_in_a_row(hand.board, (table.columns + 1) / 2, table.board_row))
        for seat, place in table.places():
            pieces += _seat_pieces(seat, place, hand, view)
        captions = [Caption("hand", [hand.number])] if hand.number else []
        if hand.spent and not hand.won:
            captions.append(Caption("pot", [sum(hand.spent.values())]))
        if hand.cards and (hand.won or view.is_over):
            still_in = hand.cards.keys() - _folded(hand, view)
            captions.append(Caption("showdown" if len(still_in) > 1 else "folds"))
        players = [ScenePlayer(captions=list(_seat_captions(seat, hand, view))) for seat in hand.seats]
        return Scene(table.columns, table.rows, pieces, board="table", players=players, captions=captions)

    def text(self, view: View) -> str:
        hand = self.read_hand(view)
        lines = [f"Hand {hand.number}"] if hand.number else []
        for seat in hand.seats:
            lines.append(
                f"Seat {seat}{' (you)' * (seat == view.seat)}: {', '.join(_facts(seat, hand, view))}"
            )
        moves = [f"seat {bet['seat']} {_action(bet['move'])}" for bet in _bets(hand, view)]
        lines.append(f"Board: {' '.join(hand.board) or 'no cards'}")
        for number, betting in enumerate(hand.rounds, 1):
            amounts = re.findall(r"[a-z](\d*)", betting)
            told = [moves.pop(0) + f" (to {amount})" * bool(amount) for amount in amounts]
            if told:
                lines.append(f"Round {number}: {', '.join(told)}")
        return "\n".join(lines)

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        hand, action = self.read_hand(before), _action(move)
        mover = re.match(r"player=(\d+)", move)
        if mover:
            owed = max(hand.spent.values()) - hand.spent[int(mover[1]) + 1]
        else:
            owed = "r" in hand.rounds[bool(hand.board)]
        if before.game == "kuhn_poker":
            action = {"Pass": "Fold", "Bet": "Call"}[action] if owed else action
        if before.game == "leduc_poker" and action == "Raise" and not owed:
            action = "Bet"
        if amount := re.search(r"\d+", action):
            return ShownMove(words["labels"]["raise_to"].format(amount[0]))
        if action == "Bet" and mover:
            action = "Pot" if before.options["betting"] == "nolimit" else "Raise"
        return ShownMove(words["labels"]["Check" if action in ("Call", "Pass") and not owed else action])

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        hand = self.read_hand(after)
        played = [betting for betting in hand.rounds if betting]
        if not played:  # the next hand has begun
            return str(words["folds" if _action(move) == "Fold" else "stays"])
        *earlier, letter = re.findall("[a-z]", played[-1])
        has_blinds = len(played) == 1 and len(set(after.options.get("blind", "").split())) > 1
        faces_bet = "r" in earlier or has_blinds
        if letter == "f":
            key = "folds"
        elif letter == "c":
            key = "calls" if faces_bet else "checks"
        elif hand.stacks.get(seat) == 0:
            key = "all_in"
        else:
            key = "raises" if faces_bet else "bets"
        return str(words[key]).format(f"{hand.spent[seat]:.0f}")

    def tell_chance(self, outcome: str, after: View, words: Json, name_of: NameOf) -> str:
        hand = self.read_hand(after)
        if self.numbered_card:
            card = self.numbered_card(int(outcome.partition(":")[2]), after)
        elif named := re.search(r"Deal (\w\w)", outcome):
            card = named[1]
        else:
            return str(words["dealt_all"])
        name = _card_name(card, words)
        if card in hand.board or after.seat:  # a seat is told of no other card
            return str(words["board"]).format(name)
        seat = max(seat for seat, cards in hand.cards.items() if cards)
        return str(words["dealt"]).format(name_of(seat), name)

    def tell_change(self, before: View, after: View, words: Json, name_of: NameOf) -> Iterator[str]:
        """A seat's own cards have no event, and nor has the end of a hand that another follows."""
        old, new = self.read_hand(before), self.read_hand(after)
        for card in new.cards.get(after.seat, ()):
            if card not in old.cards.get(after.seat, ()):
                yield words["dealt"].format(name_of(after.seat), _card_name(card, words))
        if new.totals and _hands_finished(new, after) > _hands_finished(old, before):
            gains = {seat: total - old.totals[seat] for seat, total in new.totals.items()}
            winners = [seat for seat, gain in gains.items() if gain > 0]
            for seat in winners:
                yield words["wins_hand"].format(name_of(seat), f"{gains[seat]:.0f}", old.number)
            if not winners:
                yield words["level_hand"].format(old.number)


def _hands_finished(hand: Hand, view: View) -> int:
    return hand.number if hand.won or view.is_over else hand.number - 1


def _card_name(card: str, words: Json) -> str:
    rank = words["ranks"].get(card[0]) or words["number"].format(card[0])
    return str(words["suits"][card[1]].format(rank) if card[1:] else rank)


def _action(move: str) -> str:
    """Universal poker writes `Call` as `player=0 move=Call`."""
    return move.rpartition("=")[2]


def _bets(hand: Hand, view: View) -> Sequence[Json]:
    """Until a card of the next hand is dealt, a view still has the moves of the last."""
    return view.bets if any(hand.rounds) else ()


def _folded(hand: Hand, view: View) -> set[int]:
    letters = re.sub(r"\d", "", "".join(hand.rounds))
    return {bet["seat"] for bet, letter in zip(view.bets, letters, strict=False) if letter == "f"}


def _cards_in_a_row(
    cards: Sequence[str], centre: float, row: float, faded: bool = False
) -> Iterator[ScenePiece]:
    for index, card in enumerate(cards):
        yield ScenePiece(centre + index - (len(cards) - 1) / 2, row, text=card, shape="card", faded=faded)


def _seat_pieces(seat: int, place: _SeatPlace, hand: Hand, view: View) -> Iterator[ScenePiece]:
    """Its token, its cards, and the chips that it has bet or, at the end, has won."""
    centre, row, chips_row = place
    is_last = [bet["seat"] for bet in _bets(hand, view)[-1:]] == [seat]
    token_column = centre - view.options.get("numHoleCards", 1) / 2 - 0.1
    is_out = seat not in hand.cards
    yield ScenePiece(token_column, row, seat, str(seat), highlighted=is_last, faded=is_out)
    yield from _cards_in_a_row(hand.cards.get(seat, []), centre + 0.5, row, seat in _folded(hand, view))
    chips = (hand.won or hand.spent).get(seat, 0)
    if chips > 0:
        yield ScenePiece(centre, chips_row, text=f"{'+' * bool(hand.won)}{chips:.0f}", shape="chips")


def _seat_captions(seat: int, hand: Hand, view: View) -> Iterator[Caption]:
    if seat in _folded(hand, view):
        yield Caption("folded")
    if won := hand.won.get(seat):
        yield Caption("wins" if won > 0 else "loses", [abs(round(won, 2))])
    elif seat in hand.stacks and not hand.won:
        yield Caption("stack", [hand.stacks[seat]])
    if hand.totals:
        yield Caption("total", [round(hand.totals[seat], 2)])


def _facts(seat: int, hand: Hand, view: View) -> Iterator[str]:
    if seat in hand.cards:
        yield " ".join(card or "??" for card in hand.cards[seat]) or "no cards"
    if seat in _folded(hand, view):
        yield "folded"
    if seat in hand.won:
        yield f"{hand.won[seat]:+.10g} in this hand"
    elif seat in hand.spent:
        yield f"{hand.spent[seat]:.10g} in the pot"
        if seat in hand.stacks:
            yield f"{hand.stacks[seat]:.10g} left"
    if hand.totals:
        yield f"{hand.totals[seat]:+.10g} in the match"
