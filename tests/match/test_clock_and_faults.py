from referee.match.clock import SeatClock, TimeControl
from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.record import PlayedBy
from tests.support.matches import play_out, scheduled_match

CRASH = Violation(FaultReason.CRASH, "exited")


def started(**config):
    match = Match(scheduled_match(**config))
    match.advance()
    return match


def test_an_answer_may_take_the_limit_of_a_move_or_the_bank_whichever_is_less():
    clock = SeatClock(TimeControl(move_ms=100, bank_ms=150, increment_ms=10))
    assert clock.limit_ms == 100
    clock.charge(90)
    assert clock.limit_ms == 70


def test_the_margin_is_no_free_thinking_time_under_a_bank():
    clock = SeatClock(TimeControl(move_ms=0, bank_ms=10, margin_ms=20))
    clock.charge(25)
    assert clock.limit_ms == -15


def test_the_margin_forgives_and_a_timeout_states_its_overrun():
    match = started(clock=TimeControl(move_ms=100, margin_ms=20))
    assert match.check_answer(match.moves[0], 120) is None
    late = match.check_answer(match.moves[0], 121)
    assert (late.reason, late.overrun_ms) == (FaultReason.TIMEOUT, 21)


def test_an_illegal_answer_is_quoted():
    violation = started().check_answer("A13", 1)
    assert violation.reason is FaultReason.ILLEGAL
    assert '"A13"' in violation.detail


def test_tolerated_faults_get_a_drawn_move_and_the_next_one_forfeits():
    match = started(tolerated_faults=2)
    verdicts = []
    while len(verdicts) < 3:
        if match.advance() == 1:
            verdicts.append(match.fault_answer(CRASH, 0).forfeit)
        else:
            match.answer(match.moves[0], 0)
    assert verdicts == [False, False, True]
    assert {step.by for step in play_out(match).history if step.seat == 1} <= {
        PlayedBy.REFEREE,
        PlayedBy.RULES,
        PlayedBy.CHANCE,
    }


def test_a_forced_move_is_played_without_asking():
    record = play_out(started())
    assert [step.by for step in record.history[1:5]] == [
        PlayedBy.BOT,
        PlayedBy.BOT,
        PlayedBy.BOT,
        PlayedBy.RULES,
    ]
    assert record.result.decisions == sum(step.by is PlayedBy.BOT for step in record.history)
