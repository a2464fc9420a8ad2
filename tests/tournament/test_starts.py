"""Matches and checks that begin at a given position."""

import json
from pathlib import Path

import pytest

from referee.api import open_record
from referee.game.registry import find_game
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.config import MatchConfig
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.record_file import read_record, write_record
from referee.match.replay import MismatchError, states
from referee.match.scheduled import BotId, ScheduledMatch
from referee.tournament.position_files import position_line
from referee.tournament.starts import read_starts
from tests.support.commands import ROOT, referee, referee_json, refused
from tests.support.folders import quick_bot

CASES = ROOT / "tests" / "games" / "cases"
WIDE = ("--move-ms", 20_000)
CAPTURE = {
    "game": "epervier",
    "seats": 2,
    "hawk_seat": 2,
    "hawk": "d7",
    "attackers": {"1": ["d5", "a13"]},
    "to_move": 2,
    "dice": [1, 1],
}


def played(config, seed="1"):
    """A match in which every seat plays its last legal move."""
    bots = tuple(BotId(f"bot {seat}", "") for seat in range(config.rules.seats))
    match = Match(ScheduledMatch(config, 1, dice.deal_seed(seed, 1), bots))
    while match.advance():
        match.answer(match.moves[-1], 0.0)
    return match.record()


def saved_match(game="epervier", **options):
    record = played(MatchConfig(find_game(game).rules.configure(options or {"max_turns": 4})))
    Path("match.json").write_text(write_record(record))
    return record


def starts(typed, notices=None, **options):
    return read_starts(typed, options, [].append if notices is None else notices.append)


def lines(*items):
    Path("positions.jsonl").write_text("".join(json.dumps(item) + "\n" for item in items))
    return "positions.jsonl"


@pytest.mark.parametrize(
    ("game", "options"), [("epervier", {}), ("strategie", {"mode": "quick", "quiet_turns": 6})]
)
def test_a_step_gives_each_seat_what_it_saw_before_that_step(game, options):
    record = saved_match(game, **options)
    for step, (_, before) in zip(range(1, len(record.history) + 1), states(record), strict=False):
        if step % 9 == 1:
            (named,) = starts(f"match.json:{step}")
            state = named.start.state(named.rules)
            assert all(repr(state.observe(s).events) == repr(before.observe(s).events) for s in (1, 2))
            assert (state.seat, state.chance) == (before.seat, before.chance)


def test_the_record_has_new_dice_verifies_and_can_be_started_from_again():
    original = saved_match()
    referee("match", "epervier", "random", "random", "--from", "match.json:7", "--record", "on.json", *WIDE)
    assert "verified 1 match" in referee("verify", "on.json").stdout
    record = read_record(Path("on.json").read_text())
    assert record.scheduled.config.start.steps == tuple(step.text for step in original.history[:6])
    assert record.scheduled.seed != original.scheduled.seed
    assert record.scheduled.config.rules.options["max_turns"] == 4
    (again,) = starts("on.json:3")
    assert len(again.start.steps) == 8
    assert "from skill" in referee("analyse", "on.json").stdout
    referee("replay", "on.json", "--html")


def test_a_record_whose_start_was_changed_does_not_verify():
    saved_match()
    (named,) = starts("match.json:2")
    data = json.loads(write_record(played(named.config(MatchConfig(named.rules)))))
    data["terms"]["start"]["steps"] = ["g13"]
    with pytest.raises(MismatchError):
        read_record(json.dumps(data))
    data["terms"]["start"]["steps"] = ["z99"]
    with pytest.raises(InputError, match='number 1, "z99", is not possible'):
        read_record(json.dumps(data))


@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_the_worked_cases_start_matches_with_their_own_moves(game):
    cases = [json.loads(line) for line in (CASES / f"{game}.jsonl").read_text().splitlines()][::12]
    found = starts(lines(*({**case, "name": str(number)} for number, case in enumerate(cases))))
    assert len(found) > len(cases) / 3
    for named in found:
        assert sorted(named.start.state(named.rules).moves()) == cases[int(named.name)]["moves"]
    for named in found[:3]:
        record = played(named.config(MatchConfig(named.rules)))
        assert read_record(write_record(record)).result.ranks == record.result.ranks


@pytest.mark.long
@pytest.mark.parametrize("bot", ["greedy", "search,args=--effort 1", "expert,args=--effort 1"])
@pytest.mark.parametrize("game", ["epervier", "strategie"])
def test_the_built_in_bots_answer_in_the_worked_cases(bot, game):
    Path("cases.jsonl").write_text("\n".join((CASES / f"{game}.jsonl").read_text().splitlines()[::12]))
    referee("check", bot, "--positions", "cases.jsonl", *WIDE)


def test_a_file_gives_a_match_for_each_position_that_suits_the_bots():
    over = CAPTURE | {"attackers": {"1": ["a13"]}}
    file = lines(CAPTURE, {"position": CAPTURE | {"hawk": "d8"}}, CAPTURE | {"seats": 3}, over)
    done = referee(
        "match", "epervier", "random", "greedy", "--from", file, "--json", "--record", "m.json", *WIDE
    )
    assert [json.loads(line)["bots"] for line in done.stdout.splitlines()] == [["random", "greedy"]] * 2
    assert "line 4: position: its round is already over" in done.stderr
    assert "only those of epervier for 2 players" in done.stderr
    assert open_record("m-1.json").moves[0].move == "d7-d5:2xd5"
    assert open_record("m-1.json").details["grid"] == [[None, 0], [1, None]]
    assert open_record("m-2.json").id != open_record("m-1.json").id


def test_a_comparison_takes_the_positions_in_turn_and_its_folder_verifies():
    file = lines(CAPTURE, CAPTURE | {"hawk": "h12"})
    words = ("compare", "greedy", "random", "--from", file, "--max-pairs", 4, "--out", "out", "--jobs", 1)
    referee_json(*words, *WIDE, status=1)
    assert "verified 8 matches" in referee("verify", "out").stdout
    ids = [json.loads(line)["id"] for line in Path("out/matches.jsonl").read_text().splitlines()]
    hawks = [starts(f"out:{match_id}:1")[0].start.position["hawk"] for match_id in ids]
    assert hawks in (["d7", "d7", "h12", "h12"] * 2, ["h12", "h12", "d7", "d7"] * 2)  # their order is drawn


def test_a_mistake_becomes_a_test_that_the_expert_passes():
    saved_match()
    for _ in range(2):
        referee("analyse", "match.json", "--worst", 3, "--save-positions", "tests.jsonl")
    assert len(Path("tests.jsonl").read_text().splitlines()) == 3
    Path("match.json").unlink()
    bot = Path(quick_bot("last"))
    (bot / "bot.py").write_text(
        "import json, sys\n"
        "print(json.dumps({'hello': {}}), flush=True)\n"
        "for line in sys.stdin:\n"
        "    if turn := json.loads(line).get('turn'):\n"
        "        answer = {'id': turn['id'], 'move': turn['moves'][-1], 'note': 'the last'}\n"
        "        print(json.dumps({'answer': answer}), flush=True)\n"
    )
    failed = referee("check", bot, "--positions", "tests.jsonl", *WIDE, status=1).stdout
    assert "(the last); accepted: " in failed
    assert "in 0 of 3 positions" in failed
    assert (
        "in 3 of 3" in referee("check", "expert,args=--effort 1", "--positions", "tests.jsonl", *WIDE).stdout
    )


@pytest.mark.parametrize(
    "write",
    [json.dumps, lambda items: json.dumps(items, indent=2), lambda items: json.dumps(items[0], indent=2)],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_one_json_value_in_any_encoding(write, encoding):
    Path("p.json").write_text(write([CAPTURE]), encoding=encoding, newline="\r\n")
    assert [named.start.position for named in starts("p.json")] == [CAPTURE]


def test_a_line_may_name_a_step_and_options_override_its_own():
    saved_match()
    Path("p.txt").write_text('# from the final\nmatch.json:7\n\n{"from": "match.json:8", "accepted": "x"}\n')
    first, second = starts("p.txt", max_turns=9)
    assert (first.rules.options["max_turns"], second.accepted) == (9, ("x",))
    (copy,) = starts(lines(position_line(first.rules, first.start)))
    assert (copy.start.steps, copy.rules.options) == (first.start.steps, first.rules.options)


def test_wrong_positions_are_refused_with_their_cause():
    record = saved_match()
    roll = 1 + [step.by for step in record.history].index(PlayedBy.CHANCE)
    match = ("match", "epervier", "random", "random", "--from")
    assert "has steps 1 to" in refused(*match, "match.json:9999")
    assert "add the step to start at" in refused(*match, "match.json")
    assert "line 2: position: hawk: must be a square" in refused(
        *match, lines(CAPTURE, CAPTURE | {"hawk": "z"})
    )
    assert "has no position" in refused(*match, lines())
    assert "of epervier, not of strategie" in refused(
        "compare", "a", "b", "--game", "strategie", "--from", "match.json:3"
    )
    assert "for 3 players" in refused("match", "epervier", *["random"] * 3, "--from", "match.json:3")
    check = ("check", "random", "--positions")
    assert '"d7-d9" is not a legal move' in refused(
        *check, lines({"position": CAPTURE, "accepted": ["d7-d9"]})
    )
    assert "did you mean accepted" in refused(*check, lines({"from": "match.json:7", "accept": ["zz"]}))
    assert "a roll is due" in refused(*check, f"match.json:{roll}")
