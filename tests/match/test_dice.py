import random
from collections import Counter

from referee.game.contract import Chance
from referee.games.epervier.rules.dice import DICE_OF, roll_named
from referee.match import dice
from referee.match.match import Match
from referee.match.record import PlayedBy
from tests.support.matches import scheduled_match


def roll(seed, name):
    return DICE_OF[dice.draw_outcome(seed, roll_named(name))]


def named_rolls(answers_seed):
    state, lots, rolls = scheduled_match(seats=3).config.rules.start(), random.Random(answers_seed), []
    while state.seat:
        if chance := state.chance:
            rolls.append(chance.name)
            state.resolve(dice.draw_outcome(b"seed", chance))
        state.play(lots.choice(state.moves()))
    return rolls


def test_no_roll_is_used_twice_in_a_match():
    names = named_rolls(1)
    assert len(set(names)) == len(names) > 50


def test_one_players_choices_never_shift_anothers_rolls():
    def first_rolls(answers_seed):
        match, lots = Match(scheduled_match(seats=3)), random.Random(answers_seed)
        while match.advance():
            match.answer(lots.choice(match.moves), 0)
        return [
            [s.text for s in match.history if s.by is PlayedBy.CHANCE and s.seat == n][:3]
            for n in match.seats
        ]

    assert first_rolls(1) == first_rolls(2)


def test_the_36_rolls_are_equally_likely():
    counts = Counter(roll(b"seed", str(number)) for number in range(36_000))
    assert len(counts) == 36
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 66.6  # chi-squared at 0.1%


def test_weighted_outcomes_come_in_proportion_and_a_repeated_name_is_drawn_afresh():
    chance = Chance("weather", ["never", "sun", "rain", "nor this"], [0, 0.3, 0.1, 0])
    counts = Counter(dice.draw_outcome(b"seed", chance, repeat) for repeat in range(8000))
    assert counts.keys() == {"sun", "rain"}
    assert abs(counts["sun"] - 6000) < 130  # 3.3 standard deviations


def test_the_dice_of_a_seed_never_change_since_stored_records_rely_on_them():
    seed = dice.deal_seed("1", 1)
    assert (roll(seed, "round 1 seat 2 turn 1"), dice.bot_seed(seed, 1)) == ((4, 3), 453678491)
