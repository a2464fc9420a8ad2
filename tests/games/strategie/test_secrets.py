"""Two matches that differ only in what a viewer may not know must look the same to it, byte for byte."""

import json
import random
from collections import Counter

import pytest

from referee.game.contract import OMNISCIENT, SPECTATOR
from referee.games.strategie.rules import observations
from referee.games.strategie.rules.board import NAME
from referee.games.strategie.rules.options import MODES
from referee.games.strategie.wire import StrategieEncoder
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.protocol.messages import SeatMessages
from referee.v1.referee_pb2 import PlayResponse
from tests.support.matches import scheduled_match


class Watched:
    """A match, with all that one viewer is sent before its end."""

    def __init__(self, mode, viewer, **options):
        self.match = Match(scheduled_match("strategie", options={"mode": mode, **options}))
        self.viewer, self.sent, self.turns = viewer, [], 0
        if viewer != SPECTATOR:
            self.messages = SeatMessages(self.match, viewer)
            self.send(self.messages.match_start())
        self.advance()

    def send(self, message):
        self.sent.append((json.dumps(message), PlayResponse(**message).SerializeToString()))

    def advance(self):
        self.seat = self.match.advance()
        if self.seat and self.seat == self.viewer:
            self.turns += 1
            self.send(self.messages.turn(self.turns))
            self.sent.append(self.match.check_answer("a1xa9", 0) or self.match.check_answer("nonsense", 0))
        elif self.seat and self.viewer == SPECTATOR:
            view, events = self.match.observe(SPECTATOR)
            frame = json.dumps(
                [StrategieEncoder().view(view), len(events), [*map(StrategieEncoder().event, events[-12:])]]
            )
            if self.sent[-1:] != [frame]:
                self.sent.append(frame)

    def play(self, move):
        self.match.answer(move, 1)
        self.advance()

    @property
    def position(self):
        return self.match.observe(OMNISCIENT).view


def play_randomly(watched, lots, decisions):
    while watched.seat and len(watched.match.history) < decisions:
        moves = watched.match.moves
        moves = [move for move in moves if "?" not in move or lots.random() < 0.2] or moves
        attacks = [move for move in moves if "x" in move]
        watched.play(lots.choice(attacks if attacks and lots.random() < 0.5 else moves))


def other_secrets(first, lots):
    """Its deployment in another order, with other kinds wherever nothing that was seen says otherwise."""
    position = first.position
    kinds = {
        event.square: event
        for event in first.match.observe(OMNISCIENT).events
        if type(event) is observations.Placed
    }
    kinds = {square: (event.seat, event.kind) for square, event in kinds.items()}
    secret = [
        piece for piece in position.pieces.values() if not piece.revealed and piece.seat != first.viewer
    ]
    for _ in range(60):
        one, other = lots.choice(secret), lots.choice(secret)
        (seat, kind), (other_seat, other_kind) = kinds[one.start], kinds[other.start]
        army = position.options.mode.armies[seat - 1]
        if seat != other_seat:
            continue
        if kind in army.most and lots.random() < 0.5:
            held = Counter(k for s, k in kinds.values() if s == seat)
            special = lots.choice(list(army.most))
            if held[special] < army.most[special] and not observations.ruled_out(one, (special,)):
                kinds[one.start] = (seat, special)
        elif not observations.ruled_out(one, (other_kind,)) and not observations.ruled_out(other, (kind,)):
            kinds[one.start], kinds[other.start] = kinds[other.start], kinds[one.start]
    order = list(kinds)
    order.sort(key=lambda s: (kinds[s][0], 0 if kinds[s][0] == first.viewer else lots.random()))
    return [f"{kinds[square][1]}@{NAME[square]}" for square in order]


def follow(first, second, placements):
    """Make the second match take the first one's actions, saying `end` wherever its own pieces need it."""

    def ended(watched):
        return sum(
            type(event) is observations.TurnEnded for event in watched.match.observe(OMNISCIENT).events
        )

    for move in placements:
        if move in second.match.moves:
            second.play(move)
    turns = 0
    for event in first.match.observe(OMNISCIENT).events:
        match event:
            case observations.Stepped(_, origin, target, False):
                move = f"{NAME[origin]}-{NAME[target]}"
            case observations.Attacked(_, origin, target):
                move = f"{NAME[origin]}x{NAME[target]}"
            case observations.Sacrificed(_, square, kind):
                move = f"{NAME[square]}?{kind}"
            case observations.TurnEnded():
                turns += 1
                move = "end" if ended(second) < turns else None
            case _:
                move = None
        if move:
            assert move in second.match.moves
            second.play(move)


@pytest.mark.parametrize("mode", MODES)
def test_nothing_that_a_viewer_is_sent_depends_on_what_it_may_not_know(mode):
    other_endings = 0
    for seed, viewer in enumerate([SPECTATOR, *MODES[mode].seats]):
        lots = random.Random(f"{mode} {seed}")
        options = {"winner_advances": seed == 1, "chain_mines": seed == 2}
        first, second = Watched(mode, viewer, **options), Watched(mode, viewer, **options)
        play_randomly(first, lots, 240)
        while not first.seat:  # the end shows everything, so draw another match
            play_randomly(first := Watched(mode, viewer, **options), lots, 240)
        while first.seat and first.position.turn:
            first.play("end")
        follow(first, second, other_secrets(first, lots))
        assert first.position.pieces != second.position.pieces
        assert len(first.sent) > 20
        assert first.sent == second.sent
        choices = [
            [s.text for s in w.match.history if s.by is PlayedBy.BOT and "@" not in s.text]
            for w in (first, second)
        ]
        other_endings += choices[0] != choices[1]
    assert other_endings, "no pair of matches differed in whether a turn ended by choice"


def test_only_the_acting_seat_sees_a_turn_before_it_is_over():
    watched, lots, seen_within_turns = Watched("teams", SPECTATOR), random.Random(1), 0
    match = watched.match
    while watched.seat and len(match.history) < 200:
        others = [viewer for viewer in (SPECTATOR, *match.seats) if viewer != watched.seat]
        before = [match.observe(viewer) for viewer in others]
        watched.play(lots.choice(match.moves))
        if watched.position.turn:
            seen_within_turns += 1
            assert [match.observe(viewer) for viewer in others] == before
    assert seen_within_turns > 20


def test_allies_do_not_know_each_others_kinds_and_the_end_shows_all():
    watched = Watched("teams", 1, quiet_turns=2)
    play_randomly(watched, random.Random(2), 60)
    assert {piece.seat for piece in watched.match.observe(1).view.pieces.values() if piece.kind} == {1}
    play_randomly(watched, random.Random(2), 10_000)
    assert all(piece.kind for piece in watched.match.observe(SPECTATOR).view.pieces.values())
