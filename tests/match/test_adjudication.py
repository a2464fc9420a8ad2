import json
import random
from dataclasses import replace

import pytest

from referee.inputs.errors import InputError
from referee.match.adjudication import Adjudication, Adjudicator, Claim, DrawRule, ResignRule
from referee.match.annotation import Annotation
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.record_file import read_record, write_record
from referee.match.replay import MismatchError, verify
from referee.match.start import Start
from referee.store.stored_match import pack, unpack
from referee.tournament.match_settings import read_match_config
from referee.tournament.public_view import public_record
from tests.support.matches import scheduled_match

WIN = Adjudication(resign=ResignRule(moves=2, score=600))
ONE_SIDED = Adjudication(resign=ResignRule(moves=2, score=600, two_sided=False))
DRAW = Adjudication(draw=DrawRule(from_move=0, moves=2, score=7))
KNIGHTS = ["Nf3", "Nf6", "Nc3", "Nc6", "Nb5", "Nb4", "Ng5", "Ng4"]


def play(adjudication, scores, moves=KNIGHTS, start=None):
    """A game of chess, with a score for each move, until it ends or the scores do."""
    match = Match(scheduled_match("openspiel:chess", adjudication=adjudication, start=start))
    annotations = {}
    for move, score in zip(moves, scores, strict=False):
        if not match.advance():
            break
        annotations[len(match.history)] = said = Annotation(score, depth=1)
        assert match.try_answer(move, 1.0, match.claim_of(said)) is None
    return None if match.advance() else replace(match.record(), annotations=annotations)


def end_of(record):
    return record and (len(record.history), record.result.ending)


@pytest.mark.parametrize(
    ("adjudication", "scores", "end"),
    [
        (WIN, [6, -6, 6, -6, 6], (4, "win by adjudication")),
        (WIN, [0, -6, 6, -6, 6, -6, 6], (6, "win by adjudication")),  # only after the loser's move
        (WIN, [6, -6, 5.99, -6, 6, -6], None),
        (WIN, [6, -6, None, -6, 6, -6], None),
        (WIN, [9997, 0] * 4, None),
        (WIN, [9997, None] * 4, None),
        (WIN, [9, 9] * 4, None),
        (WIN, [-9, -9] * 4, None),
        (WIN, [0, -9] * 4, None),
        (ONE_SIDED, [0, -9] * 4, (4, "win by adjudication")),
        (ONE_SIDED, [9, 0] * 4, None),
        (DRAW, [0.07, -0.07, 0, 0, 0], (4, "draw by adjudication")),
        (DRAW, [0.08, 0, 0, 0, 0, 0], (5, "draw by adjudication")),
        (DRAW, [0, 1] * 4, None),
        (DRAW, [0, None] * 4, None),
        (Adjudication(draw=DrawRule(3, 1, 0)), [0] * 8, (6, "draw by adjudication")),
        (Adjudication(max_moves=3), [None] * 8, (6, "draw by adjudication")),
    ],
)
def test_scores_end_a_game_on_the_right_move(adjudication, scores, end):
    assert end_of(play(adjudication, scores)) == end


def test_the_bot_that_says_it_is_losing_loses():
    result = play(WIN, [6, -6] * 2).result  # White is seat 2
    assert (result.ranks, result.payoffs, result.forfeits) == ((2, 1), (-1, 1), ())
    assert play(DRAW, [0] * 4).result.payoffs == (0, 0)


def test_a_pawn_move_starts_the_count_for_a_draw_again():
    assert end_of(play(DRAW, [0] * 7, ["Nf3", "Nf6", "a3", "Nc6", "Nc3", "Nb8", "Nb1"]))[0] == 6


def test_the_move_number_includes_the_opening_and_the_most_moves_do_not():
    opening = Start(("e4", "e5", "d4", "d5"))
    assert end_of(play(Adjudication(draw=DrawRule(4, 1, 0)), [0] * 8, start=opening))[0] == 4
    assert end_of(play(Adjudication(max_moves=3), [0] * 8, start=opening))[0] == 6


def test_checkmate_comes_before_adjudication():
    assert play(Adjudication(max_moves=2), [0] * 4, ["f3", "e5", "g4", "Qh4#"]).result.ranks == (1, 2)


def test_a_forced_move_is_asked_for_only_when_its_score_is_needed():
    moves = ["e4", "f5", "Qh5+", "g6"]
    scored = Match(scheduled_match("openspiel:chess", adjudication=WIN, start=Start(tuple(moves[:3]))))
    assert (scored.advance(), list(scored.moves)) == (1, ["g6"])
    assert play(Adjudication(max_moves=2), [0] * 3, moves).history[-1].by is PlayedBy.RULES


def test_a_bot_that_moves_many_times_in_a_row_cannot_claim_a_draw_alone():
    adjudicator, state = Adjudicator(DRAW), scheduled_match("strategie").config.new_state()
    assert not any(adjudicator.after_move(1, Claim.LEVEL, state) for _ in range(10))


def test_an_adjudicated_match_of_strategie_has_its_usual_details():
    match = Match(scheduled_match("strategie", options={"mode": "quick"}, adjudication=WIN))
    lots = random.Random(1)
    while seat := match.advance():
        match.try_answer(lots.choice(match.moves), 1.0, Claim.WINNING if seat == 1 else Claim.LOSING)
    details = verify(match.record()).result.details
    assert (details["winners"], details["ending"]) == ([1], "adjudication")


def test_a_public_record_hides_the_scores_and_is_still_verified():
    record = play(WIN, [6.125, -6.125] * 2)
    public = write_record(public_record(record))
    assert "6.125" not in public
    assert read_record(public).result == record.result
    assert unpack(pack(record), record.scheduled.config) == record


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('"evaluation": -7', '"evaluation": -1'),
        (', "claim": "winning"', ""),
        ('"claim": "losing"', '"claim": "level"'),
        ('"ranks": [2, 1]', '"ranks": [1, 2]'),
        ('"win by adjudication"', '"checkmate"'),
        ('"score": 600', '"score": 100'),
    ],
)
def test_a_forged_adjudication_is_refused(true, false):
    text = write_record(play(WIN, [7, -7] * 2))
    assert true in text
    with pytest.raises(MismatchError):
        read_record(text.replace(true, false))


def test_a_match_that_was_stopped_too_soon_is_refused_even_with_a_fresh_digest():
    record = public_record(play(WIN, [7, -7] * 2))
    with pytest.raises(MismatchError, match="before the match is over"):
        read_record(write_record(replace(record, history=record.history[:2])))


@pytest.mark.parametrize(
    ("game", "seats", "adjudication", "cause"),
    [
        ("epervier", 2, {"maxmoves": 9}, "played for points or payoffs"),
        ("openspiel:leduc_poker", 2, {"maxmoves": 9}, "played for points or payoffs"),
        ("epervier", 3, {"maxmoves": 9}, "2 seats"),
        ("openspiel:chess", 2, {"resign": {"score": 5}, "draw": {"score": 5}}, "must be above"),
        ("openspiel:chess", 2, {"resign": {"movecount": 3}}, "score"),
    ],
)
def test_adjudication_is_refused_where_it_makes_no_sense(game, seats, adjudication, cause):
    with pytest.raises(InputError, match=cause):
        read_match_config(game, seats, {"adjudication": adjudication})


def test_only_a_rule_that_is_set_enters_the_id():
    config = read_match_config("openspiel:chess", 2, {"adjudication": {}})
    assert "adjudication" not in json.dumps(config.to_json())
    assert read_match_config("openspiel:chess", 2, {"adjudication": {"maxmoves": 9}}).digest != config.digest
