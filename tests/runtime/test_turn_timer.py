"""What a turn costs a player, on a fake clock."""

import math
from dataclasses import dataclass

import pytest

from referee.match.clock import SeatClock, TimeControl
from referee.runtime.seats.turn_timer import TurnTimer
from referee.runtime.stopwatch import Stopwatch

CLOCK = SeatClock(TimeControl(move_ms=100, margin_ms=20))
BANK = SeatClock(TimeControl(move_ms=0, bank_ms=1000))


@dataclass
class FakePlayer:
    waited_for_a_core_ms: float = 0
    computed_ms: float = 0
    longest_turn_factor: float = 40

    def start_discount(self):
        return lambda ms: max(ms - self.waited_for_a_core_ms, 0)

    def read_cpu(self, real_ms):
        pass

    def busy_ms(self, since_real_ms):
        return self.computed_ms


class Turn:
    """A turn that has just been sent. Time passes only when the test says so."""

    def __init__(self, blocking_ms=0, **player):
        self.real_ms = 0.0
        self.stopwatch = Stopwatch(lambda: self.real_ms, timer_step_ms=0)
        self.timer = TurnTimer(self.stopwatch, FakePlayer(**player))
        self.timer.before_sending()
        self.timer.start(blocking_ms)

    def run(self, ms):
        for _ in range(ms):
            self.real_ms += 1
            self.stopwatch.tick()
        self.timer.start_discount()
        return self

    def stall(self, ms):
        """The stopwatch stops once its next tick is overdue, which is after 4 ms."""
        self.real_ms += ms
        return self

    def answer(self, clock=CLOCK):
        return self.timer.charge_for_answer(self.stopwatch.now_ms(), clock)


def test_an_answer_is_charged_its_time():
    turn = Turn().run(60)
    assert (turn.answer(), turn.timer.had_stall) == (60, False)


def test_a_quick_answer_is_charged_to_a_tenth_of_a_millisecond():
    turn = Turn(blocking_ms=4)
    turn.real_ms += 1.234
    assert turn.timer.is_still_quick
    assert turn.timer.quick_charge() == 1.2
    turn.real_ms += 3
    assert not turn.timer.is_still_quick
    assert turn.timer.quick_charge() is None


def test_waiting_for_a_core_is_taken_off_wherever_the_exact_time_matters():
    assert Turn(waited_for_a_core_ms=70).run(150).answer() == 80
    assert Turn(waited_for_a_core_ms=30).run(50).answer(BANK) == 20
    assert Turn(waited_for_a_core_ms=30).run(50).answer() == 50  # it is in time either way


@pytest.mark.parametrize(("computed_ms", "charged_ms"), [(0, 14), (300, 300), (9999, 510)])
def test_a_stall_is_charged_only_as_far_as_the_player_computed_during_it(computed_ms, charged_ms):
    turn = Turn(computed_ms=computed_ms).run(10).stall(500)
    assert turn.answer() == charged_ms
    assert turn.timer.had_stall


def test_a_stall_is_reported_only_if_it_could_hide_a_late_answer():
    in_time, late = Turn().run(10).stall(50), Turn().run(200).stall(50)
    assert (in_time.answer(), late.answer()) == (14, 204)
    assert not in_time.timer.had_stall and not late.timer.had_stall


def test_cpu_time_is_too_coarse_to_judge_a_short_stall():
    assert Turn(computed_ms=30).run(10).stall(15).answer() == 14


def test_a_stall_means_nothing_to_an_untimed_player():
    turn = Turn(longest_turn_factor=math.inf, computed_ms=300).run(10).stall(500)
    assert (turn.answer(), turn.timer.had_stall) == (14, False)


def test_the_wait_grows_by_the_time_that_was_not_the_players_own():
    turn = Turn(waited_for_a_core_ms=70).run(5)
    assert turn.timer.wait_until_ms(100) == 100
    assert turn.run(95).timer.wait_until_ms(100) == 170
    assert turn.run(70).timer.wait_until_ms(100) is None


def test_a_player_that_is_never_charged_is_still_not_waited_for_without_end():
    turn = Turn(waited_for_a_core_ms=math.inf).run(400)
    assert turn.timer.wait_until_ms(10) is not None
    assert turn.run(1).timer.wait_until_ms(10) is None


def test_a_long_answer_is_remembered_and_fades():
    turn = Turn().run(1000)
    turn.answer()
    recent = []
    for _ in range(60):
        turn.timer.before_sending()
        recent.append(turn.timer.recent_ms)
    assert recent[0] == 900 and recent[-1] < 3


def test_only_under_a_very_long_limit_is_a_slow_player_waited_for_on_the_spot():
    slow, untimed = Turn().run(10), SeatClock(TimeControl(move_ms=60_000))
    for clock in (untimed, timed := SeatClock(TimeControl()), bank := SeatClock(TimeControl(bank_ms=90_000))):
        clock.charge(slow.answer(clock))
    assert [slow.timer.blocking_ms(clock) for clock in (untimed, timed, bank)] == [50, 0, 0]
    assert Turn().timer.blocking_ms(SeatClock(TimeControl(move_ms=60_000))) == 4
