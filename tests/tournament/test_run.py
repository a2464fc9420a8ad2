import signal
from collections import Counter
from pathlib import Path

import psutil
import pytest

from tests.support.commands import ROOT, alive, referee, referee_json, running, wait_for
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament


def test_a_round_robin_plays_every_table_deal_and_rotation_once_and_shows_the_books_grid():
    weak = quick_bot("weak")
    cup = tournament(
        seats=3,
        bots=["greedy", weak, weak, quick_bot("other", "moves[1]")],
        deals=1,
        options={"max_turns": 12},
    )
    shown = referee("run", cup).stdout
    for part in "Attacker total", "Round 3", " X ", "Best attacker: ", "Best hawk: ":
        assert part in shown
    played = matches()
    assert len({match["id"] for match in played}) == len(played) == 4 * 3
    assert set(Counter(place for match in played for place in enumerate(match["bots"])).values()) == {3}
    assert not any(match["faults"] for match in played)
    standings = results()["standings"]
    assert standings[0]["bot"] == "greedy"
    assert {row["bot"] for row in standings[1:]} == {"weak", "weak (2)", "other"}
    assert sum(row["score"] for row in standings) == pytest.approx(2)
    assert "verified 12 matches" in referee("verify", "results/cup").stdout
    assert "is the hawk" in referee("replay", "results/cup", played[0]["id"][:6]).stdout


def test_a_second_run_plays_only_what_is_missing():
    referee("run", tournament(seed=None))
    before = matches()
    assert "4 of 4" in next(
        line for line in referee("run", "cup.toml").stderr.splitlines() if "played" in line
    )
    referee("run", tournament(seed=None, deals=3))
    assert matches()[:4] == before
    assert stored() == 6


def test_a_bot_that_forfeits_starts_afresh_for_its_next_match():
    bot = sdk_bot("frail", "print('last words', file=sys.stderr); os._exit(7)")
    shown = referee("run", tournament(bots=["random", bot])).stdout
    assert "exited with status 7" in shown
    for match in matches():
        (fault,) = match["faults"]
        assert (fault["bot"], fault["reason"], fault["stderr"]) == ("frail", "crash", "last words\n")
        assert match["ranks"][fault["seat"] - 1] == 2


@pytest.mark.long
def test_ctrl_c_keeps_what_was_played_and_leaves_no_process():
    with running("run", tournament(deals=5000)) as run:
        wait_for(lambda: stored() > 4)
        tree = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 130
        assert "matches are kept" in run.stderr.read()
    assert tree
    assert not alive(tree)
    assert 4 < len(matches()) == stored() < 10_000


def test_one_match_gives_the_same_json_for_the_same_seed():
    words = ("match", "Épervier", "greedy", "random", "--seed", 5, "--in-order", "--move-ms", 20_000)
    result = referee_json(*words, "-o", "finish_points=1,1,1,9,9,1,1,1", "--record", "match.json")
    assert result == referee_json(*words, "-o", "finish_points=[1,1,1,9,9,1,1,1]")
    assert (result["version"], result["bots"], result["ranks"]) == (1, ["greedy", "random"], [1, 2])
    assert [row.index(None) for row in result["details"]["grid"]] == [0, 1]
    referee("verify", "match.json")


def test_a_file_saved_on_windows_in_a_folder_with_spaces_just_works():
    sdk_bot("mon été/le bot")
    text = 'Name = "Noël"\r\ngame = "ÉPERVIER"\r\ndeals = 1\r\nbots = ["Greedy", \'.\\le bot\']\r\n'
    Path("mon été/coupe.toml").write_bytes((text + "[clock]\r\nmove-ms = 20000\r\n").encode("utf-8-sig"))
    referee("run", "mon été/coupe.toml", "--out", "ré sultats")
    assert results("ré sultats")["name"] == "Noël"
    assert {row["bot"] for row in results("ré sultats")["standings"]} == {"greedy", "le bot"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("tournaments/*.toml")), ids=lambda path: path.stem)
def test_the_ready_tournament_files_are_valid(path):
    shown = referee("run", path, "--dry-run").stdout
    assert "matches between" in shown
    assert "Not entered" not in shown
