"""Schedules, with results made up in this process: a bot with a lower number always wins."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations
from pathlib import Path

import pytest

from referee.game.ranking import rank
from referee.match.scheduled import BotId
from referee.store.tournament_state import ScheduleOptions
from referee.tournament import pairings
from referee.tournament.formats import EXTRA_DEALS, FORMATS
from referee.tournament.schedule import Scheduler, Table, seating_cycle
from tests.support.commands import ROOT
from tests.support.matches import random_record, scheduled_match

SIZES = [2, 3, 4, 5]


def field(size):
    return [BotId(f"{number:02}", "") for number in range(size)]


def play(name, seats, bots, seed="1", strength=lambda name: -int(name), **plan):
    scheduler = Scheduler(scheduled_match(seats=seats).config, seed)
    layout, sample = (
        FORMATS[name](ScheduleOptions(name, 1, **plan), scheduler, field(bots)),
        random_record(seats=seats).result,
    )
    played, stages = {}, []

    class Results:
        result = played.__getitem__
        faults = played.get

    for stage in layout.stages(Results):
        stages.append([tuple(int(bot.name) for bot in table.bots) for table in stage])
        for due in (due for table in stage for due in scheduler.matches(table)):
            assert due.key not in played
            names = tuple(bot.name for bot in due.bots)
            played[due.key] = replace(
                sample, bots=names, ranks=tuple(rank([*map(strength, names)])), deal=due.deal
            )
    assert len(played) <= layout.most_matches()
    return stages, layout.placings


@pytest.mark.parametrize("players", range(3, 11))
def test_two_seats_play_in_bergers_order(players):
    rounds = json.loads(Path(ROOT, "tests/stats/reference.json").read_text())["berger"][
        str(players + players % 2)
    ]
    expected = [tuple(int(n) - 1 for n in pair.split("-")) for pairs in rounds for pair in pairs.split(", ")]
    assert play("round-robin", 2, players)[0] == [[pair for pair in expected if players not in pair]]


@pytest.mark.parametrize("size", range(2, 11))
def test_each_deal_rotates_the_seats_and_the_deals_balance_who_sits_left_of_whom(size):
    cycle = seating_cycle(size, False)
    for seatings in cycle:
        assert all(sorted(takers) == list(range(size)) for takers in zip(*seatings, strict=True))
    left = Counter(
        (order[place - 1], order[place]) for deal in cycle for order in deal for place in range(size)
    )
    assert left.keys() == set(permutations(range(size), 2))
    assert len(set(left.values())) == 1


@pytest.mark.parametrize("size", SIZES)
def test_blocks_hold_every_match_once_and_no_deal_twice(size):
    scheduler, table = (
        Scheduler(scheduled_match(seats=size).config, "1"),
        Table(tuple(field(size)), range(3, 40)),
    )
    blocks = list(scheduler.blocks(table, lambda key: True, 4))
    assert sorted(f.key for block in blocks for f in block) == sorted(f.key for f in scheduler.matches(table))
    for block in blocks:
        assert len({f.bots for f in block}) == 1
        assert len({f.deal for f in block}) == len(block) <= 4


@pytest.mark.parametrize(
    ("players", "size", "tables", "spread"),
    [(7, 3, 7, 0), (9, 3, 12, 0), (13, 4, 30, 2), (20, 5, 57, 2), (8, 2, 12, 1), (6, 3, 19, 1)],
)
def test_a_balanced_design_has_pairs_meet_evenly(players, size, tables, spread):
    design = pairings.groups(players, size, tables)
    assert len(set(design)) == tables
    met, turns = (
        Counter(p for table in design for p in pairings.pairs_in(table)),
        Counter(p for t in design for p in t),
    )
    meetings = [met[pair] for pair in combinations(range(players), 2)]
    assert max(meetings) - min(meetings) <= spread
    assert max(turns.values()) - min(turns.values()) <= 1


@pytest.mark.parametrize("size", SIZES)
def test_a_gauntlet_puts_one_challenger_at_every_table(size):
    (tables,), _ = play("gauntlet", size, 7, challengers=["02", "05"])
    assert len(tables) == 2 * math.comb(5, size - 1)
    assert all(len({2, 5} & set(table)) == 1 for table in tables)


@pytest.mark.parametrize("size", SIZES)
def test_a_swiss_shares_out_the_byes_and_the_best_bot_wins(size):
    stages, points = play("swiss", size, 11, rounds=5)
    rests = Counter(bot for tables in stages for bot in set(range(11)).difference(*tables))
    assert max(rests.values()) <= math.ceil(5 * (11 % size) / 11)
    assert max(points, key=points.get) == "00"


def test_a_swiss_for_two_has_no_rematch_while_one_can_be_avoided():
    stages, _ = play("swiss", 2, 8, rounds=5)
    assert len({frozenset(table) for tables in stages for table in tables}) == 20


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("bots", [5, 6, 8, 13])
def test_a_knockout_ends_with_the_best_two_on_top(size, bots):
    _, placings = play("knockout", size, bots)
    first, second, third = sorted((placings.get(bot.name, 0) for bot in field(bots)), reverse=True)[:3]
    assert (placings["00"], placings["01"]) == (first, second)
    assert first > second > third


def test_a_tied_knockout_gets_extra_deals_and_then_a_seeded_lot():
    def winner(seed):
        stages, placings = play("knockout", 2, 2, seed, strength=lambda name: 0)
        assert len(stages) == 1 + EXTRA_DEALS
        return max(placings, key=placings.get)

    winners = [winner(str(seed)) for seed in range(8)]
    assert set(winners) == {"00", "01"}
    assert winners == [winner(str(seed)) for seed in range(8)]
