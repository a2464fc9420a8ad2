"""`referee positions`, and `referee moves` on what a bot receives."""

import io
import json
from random import Random

import pytest

from referee.authoring.legal_moves import answer_lines
from referee.authoring.position_cases import draw_cases
from referee.game.registry import DEFAULT_GAMES, find_game
from referee.games.strategie.rules.options import MODES
from referee.match.match import Match
from referee.protocol.messages import SeatMessages
from tests.support.commands import ROOT, referee, refused
from tests.support.matches import scheduled_match
from tests.support.pages import code_blocks


def ask(*lines):
    text = "\n".join(map(json.dumps, lines))
    return list(answer_lines(io.BufferedReader(io.BytesIO(text.encode()))))


def printed(game, *flags):
    return [json.loads(line) for line in referee("positions", game, *flags).stdout.splitlines()]


def depends_on(case, option):
    """Whether the case's answer changes when the option is turned on or off."""
    options = case["position"].get("options", {})
    flipped = case["position"] | {"options": options | {option: not options.get(option)}}
    return ask(case | {"position": flipped}) != ask(case)


def is_on(case, option):
    return bool(case["position"].get("options", {}).get(option))


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_cases_are_seeded_and_shaped_like_the_worked_ones(game):
    cases = printed(game, "--count", 32, "--seed", 5)
    assert len({case["name"] for case in cases}) == 32
    assert printed(game, "--count", 1, "--seed", 5) == cases[:1] != printed(game, "--count", 1)
    assert ask(*cases) == [{"moves": case["moves"], "after": case["after"]} for case in cases]
    worked = [*map(json.loads, (ROOT / f"tests/games/cases/{game}.jsonl").read_text().splitlines())]

    def keys(some):
        played = [case for case in some if "after" in case]
        return {(*case, *sorted(case["position"].keys() - {"options"}), *case["after"]) for case in played}

    assert keys(cases) <= keys(worked)


def test_a_short_count_is_told_what_it_misses_and_another_game_is_refused():
    assert "--count 24 or more" in referee("positions", "epervier", "--count", 1).stderr
    pytest.importorskip("pyspiel")
    assert "no written positions" in refused("positions", "openspiel:tic_tac_toe")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_24_cases_cover_the_rare_rules_of_epervier(seed):
    """The rules are recognised from each case's text, and not by the tests that chose it."""
    seen = set()
    for case in draw_cases(find_game("epervier"), 24, seed):
        before, play, after = case["position"], case["play"], case["after"]
        side = "hawk" if before["to_move"] == before["hawk_seat"] else "pawn"
        pawns, left = (sum(map(len, part["attackers"].values())) for part in (before, after))
        origin, _, rest = play.partition("-")
        target, _, pips = rest.partition("x")[0].partition(":")
        shown = {
            "pass": play == "pass",
            "one die": pips and int(pips) < sum(before["dice"]) and not after["dice"],
            f"blockout by {side}": pawns - left > play.count("x"),
            "sprint": pips == "12" and target == origin[0] + "13" and int(origin[1:]) % 2 == 0,
            f"{side} stays": origin == target,
            "three captures": play.count("x") >= 3,
            "second half": before["moved"],
            "finish with half": (after["moved"] or "").endswith("13"),
            f"{side} ends the round": after["round_over"],
        }
        for option in "wait_on_line", "sprint_jumps":
            shown[f"{option} {is_on(case, option)}"] = depends_on(case, option)
        seen |= {rule for rule, is_shown in shown.items() if is_shown}
    assert len(seen) == 16, sorted(
        seen
    )  # nine kinds, three of them for both sides, and two options both ways


@pytest.mark.parametrize("seed", [1, 2])
def test_30_cases_cover_the_rare_rules_of_strategie(seed):
    seen = set()
    for case in draw_cases(find_game("strategie"), 30, seed):
        before, play, after = case["position"], case["play"], case["after"]
        pieces, mode = before["pieces"], before["mode"]
        actor, target = (pieces.get(square, "") for square in play.partition("x")[::2])
        flags, flags_left = (str(part["pieces"]).count("flag") for part in (before, after))
        following = before["to_move"] % len(MODES[mode].seats) + 1
        shown = {
            f"flag in {mode}": flags_left < flags,
            "blast": "mine" in target and len(pieces) - len(after["pieces"]) > 2,
            "own mine": "sniper" in actor and target[:1] == actor[0],
            "found": "?" in play and set(after["revealed"]) - set(before["revealed"]),
            "end": play == "end",
            "fourth action": before["turn"] and before["turn"]["actions"] == 3,
            "after an attack": before["turn"] and before["turn"]["attacked"],
            "skip": after["to_move"] not in (None, following, before["to_move"]),
            "no takers": after["winners"] is not None and flags_left == flags,
            "board": is_on(case, "board"),
        }
        for option in "chain_mines", "winner_advances":
            shown[option] = is_on(case, option) and depends_on(case, option)
        seen |= {rule for rule, is_shown in shown.items() if is_shown}
    assert seen == {*shown, *(f"flag in {mode}" for mode in MODES)}


def received(game, seats, options):
    """The match_start and the turns of a random match, as they are sent."""
    match, random = Match(scheduled_match(game, seats, 1, options)), Random(1)
    messages = {seat: SeatMessages(match, seat) for seat in range(1, match.config.rules.seats + 1)}
    turns = []
    while seat := match.advance():
        turns.append(messages[seat].turn(len(turns) + 1))
        match.answer(random.choice(match.moves), 1.0)
    return json.loads(json.dumps([messages[1].match_start(), *turns]))


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("epervier", 2, {"max_turns": 8}),
        ("epervier", 4, {"max_turns": 4, "wait_on_line": True, "colours": ["ab", "cd", "ef", "gh"]}),
        *(("strategie", None, {"mode": mode, "quiet_turns": 8}) for mode in ("quick", "three", "teams")),
    ],
)
def test_every_turn_of_a_match_gets_its_own_moves_in_every_form(game, seats, options):
    start, *turns = received(game, seats, options)
    expected = [{"moves": sorted(line["turn"]["moves"])} for line in turns]
    assert ask(start, *turns)[1:] == expected
    given = {"options": start["match_start"]["options"]}
    for line, answer in zip(turns[::20], expected[::20], strict=True):
        view = line["turn"]["view"]
        forms = [line, line["turn"], view, view[game], {"view": view}, {"view": view[game]}]
        assert ask(*(form | given for form in forms)) == [answer] * len(forms)


def test_a_view_that_does_not_determine_the_answer_is_refused():
    turn = received("strategie", None, {"mode": "quick", "quiet_turns": 2})[-1]["turn"]
    view = turn["view"]["strategie"]
    assert ask(view) == [{"moves": sorted(turn["moves"])}]
    causes = {
        "hides pieces": view | {"play": turn["moves"][0]},
        "not the view of seat": view | {"to_move": 3 - view["to_move"]},
        "another board or mode": view | {"options": {"mode": "duel"}},
        "may be teams or first-flag or survivor": received(
            "strategie", 4, {"mode": "teams", "quiet_turns": 1}
        )[1],
        "give a view of Épervier or Stratégie": {"view": {"plain": {}}},
    }
    for cause, line in causes.items():
        assert cause in ask(line)[0]["error"]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_no_wrong_value_in_a_view_stops_the_command(game):
    _, *turns = received(game, None, find_game(game).rules.brief)
    for view in turns[1]["turn"]["view"][game], turns[-1]["turn"]["view"][game]:
        wrong = [None, -1, "z", [[]], [{"seat": [], "square": {}}], {"mode": []}]
        lines = [view | {key: value} for key in (*view, "options", "seats") for value in wrong]
        assert len(ask(*lines)) == len(lines)


def test_a_move_can_be_played_in_a_view_of_epervier():
    (line,) = map(json.loads, code_blocks(ROOT / "docs/authors/positions.md", "json"))
    assert ask(line)[0]["after"]["attackers"] == {"2": ["a1"]}
    assert "not a legal move" in ask(line | {"options": {}})[0]["error"]
    pick = {"phase": "colour", "hawk_seat": 1, "hawk": "d13", "to_move": 2, "play": "bg", "seats": 3}
    assert ask(pick)[0]["after"]["attackers"] == {"2": ["b1", "g1"], "3": []}
    last_turn = {"view": line["view"] | {"to_move": 1, "hawk_turns": 99}, "play": "d13-d11:2"}
    assert ask(last_turn)[0]["after"]["round_over"]
