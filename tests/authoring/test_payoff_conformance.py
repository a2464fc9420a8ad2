"""`referee games --test` finds payoffs that are not what the game declares."""

import math

import pytest

from referee.authoring.conformance import ConformanceError, payoffs_are_as_declared
from referee.game import Outcome, Payoffs
from referee.game.registry import find_game
from referee.games.openspiel.state import OpenSpielState


@pytest.fixture
def dilemma():
    """Rules of the test's own, which pay 0, 1, 5 or 10."""
    return find_game("openspiel:matrix_pd").rules.configure({})


@pytest.mark.parametrize(
    ("declared", "problem"),
    [
        (None, "must declare its `payoffs`"),
        (Payoffs(0, math.inf), "must be a finite range"),
        (Payoffs(10, 0), "must be a finite range"),
        (Payoffs(0, 9), "are not all from 0 to 9"),
        (Payoffs(1, 10), "are not all from 1 to 10"),
        (Payoffs(0, 10, "constant-sum"), "add up to both"),
        (Payoffs(0, 10, "cooperative"), "differ"),
        (Payoffs(0, 10, "zero-sum"), "`kind`"),
    ],
)
def test_a_false_declaration_is_found(dilemma, declared, problem):
    payoffs_are_as_declared(dilemma)
    dilemma.payoffs = declared
    with pytest.raises(ConformanceError, match=problem):
        payoffs_are_as_declared(dilemma)


@pytest.mark.parametrize(
    ("paid", "problem"), [(None, "one for each seat"), ([1], "one for each seat"), ([math.nan, 1], "not all")]
)
def test_an_outcome_without_a_number_for_each_seat_is_found(dilemma, monkeypatch, paid, problem):
    monkeypatch.setattr(OpenSpielState, "outcome", lambda state: Outcome([1, 2], payoffs=paid))
    with pytest.raises(ConformanceError, match=problem):
        payoffs_are_as_declared(dilemma)
