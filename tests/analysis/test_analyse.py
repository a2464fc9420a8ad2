"""`referee analyse`, and the evaluator in a bot."""

import shlex
import sqlite3
import subprocess
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

from referee.game import OMNISCIENT
from referee.game.registry import find_game
from referee.games.epervier.expert.evaluator import EpervierEvaluator
from referee.match.replay import states
from referee.store.record_lookup import load_record
from tests.support.commands import COMMAND, referee, referee_json, refused
from tests.support.folders import matches, sdk_bot
from tests.support.played import AWKWARD, played
from tests.support.seats import needs_sandbox

SHORT = {"options": {"max_turns": 5}}
WIDE_CLOCK = ("--move-ms", 20_000, "--start-ms", 60_000)


def test_a_bot_that_plays_the_sdks_best_move_loses_nothing():
    bot = sdk_bot(
        "mine",
        """
        from referee.sdk import move_values
        values = move_values(self.match, turn)
        return max(values, key=values.get)
        """,
    )
    referee(
        "match",
        "epervier",
        bot,
        "random",
        "--in-order",
        "--seed",
        1,
        "--record",
        "my match.json",
        *WIDE_CLOCK,
    )
    (match,) = referee_json("analyse", "my match.json")["matches"]
    assert match["lost"][0] == 0 < match["lost"][1]
    assert {mistake["seat"] for mistake in match["mistakes"]} == {2}
    assert [m["cost"] for m in match["mistakes"]] == sorted(
        (m["cost"] for m in match["mistakes"]), reverse=True
    )

    text = referee("analyse", "my match.json", "--bot", "Random").stdout
    margin, luck = (match[key][1] - match[key][0] for key in ("points", "luck"))
    assert text.endswith(f"{margin - luck:+z.1f} from skill and {luck:+z.1f} from luck.\n")
    worst = match["mistakes"][0]
    board, command = text.split("1. random lost")[1].split("Played:")[0], text.split("\nreferee ")[1]
    assert f"Better: {worst['best']}" in text
    replay = referee(*shlex.split(command.splitlines()[0])).stdout
    assert (
        f"Before step {worst['step']}:\n{board.partition(chr(10))[2]}\nStep {worst['step']}: {worst['move']}"
        in replay
    )
    assert "this match has" in refused("replay", "my match.json", "--step", 9999)


def test_a_folder_gives_one_bots_losses_by_role_and_phase_and_its_worst_moves():
    folder = played(["a", "b", "c"], **SHORT)
    everyone, found = (
        referee_json("analyse", folder, "--jobs", 2),
        referee_json("analyse", folder, "--bot", "b"),
    )
    assert [match["id"] for match in everyone["matches"]] == [match["id"] for match in matches()]
    assert found["matches"] == [match for match in everyone["matches"] if "b" in match["bots"]]
    assert found["bots"] == {"b": everyone["bots"]["b"]}
    first = everyone["matches"][0]
    assert referee_json("analyse", folder, first["id"])["matches"] == [first]

    losses = found["bots"]["b"]["lost"]
    assert {(row["role"], row["phase"]) for row in losses} >= {("attacker", "walk"), ("hawk", "walk")}
    own = [m for match in found["matches"] for m in match["mistakes"] if match["bots"][m["seat"] - 1] == "b"]
    assert sum(row["lost"] for row in losses) == pytest.approx(sum(mistake["cost"] for mistake in own))
    assert [move["cost"] for move in found["worst"]] == sorted((m["cost"] for m in own), reverse=True)[:5]
    worst = found["worst"][0]
    assert f"Step {worst['step']}: {worst['move']}" in referee(*shlex.split(worst["command"])[1:]).stdout


def test_a_folders_analysis_is_kept_until_the_evaluator_changes(monkeypatch):
    folder = played(["a", "b"], **SHORT)
    first, second = referee("analyse", folder), referee("analyse", folder)
    assert "4 of 4 matches analysed" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")
    with closing(sqlite3.connect(folder / "analysis.db")) as db, db:
        db.execute("DELETE FROM analyses_1 WHERE match = ?", (matches()[0]["id"],))
    assert "1 of 1 matches analysed" in referee("analyse", folder).stderr
    (folder / "analysis.db").write_bytes(b"damaged" * 999)
    assert referee("analyse", folder).stdout == first.stdout
    monkeypatch.setattr(EpervierEvaluator, "version", EpervierEvaluator.version + 1)
    assert "4 of 4 matches analysed" in referee("analyse", folder).stderr


@needs_sandbox
def test_a_read_only_folder_is_analysed():
    folder = played(["a", "b"], deals=1, **SHORT)
    command = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", folder, folder, *COMMAND, "analyse", folder]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Épervier, 2 matches" in done.stdout, done.stderr


def test_strategie_is_judged_in_estimates_and_shown_as_the_seat_saw_it():
    folder = played(["a", "b"], game="strategie", deals=1, options={"mode": "quick", "quiet_turns": 10})
    found = referee_json("analyse", folder, "--worst", 1)
    assert all(match["luck"] == [0, 0] and match["mistakes"] for match in found["matches"])
    (worst,) = found["worst"]
    game, record = find_game("strategie"), load_record(folder, worst["id"])
    _, state = next(islice(states(record), worst["step"] - 1, None))
    own, full = (
        game.board_text(game.encoder.view(state.observe(viewer).view))
        for viewer in (worst["seat"], OMNISCIENT)
    )
    assert worst["board"] == own != full
    assert "The figures are estimates" in referee("analyse", folder).stdout


def test_names_stay_text_and_a_forfeit_is_mentioned():
    folder = played(AWKWARD[:3] + AWKWARD[-1:], deals=1, options={"max_turns": 2})
    text = referee("analyse", folder, "--jobs", 1).stdout
    assert "[/red]" in text
    assert "\x07" not in text
    forfeited = next(match for match in matches() if match["forfeits"])
    assert "which forfeited" in referee("analyse", folder, forfeited["id"]).stdout


def test_what_cannot_be_analysed_is_refused_with_the_reason():
    folder = played(["alpha", "beta"], deals=1, **SHORT)
    assert "alpha" in refused("analyse", folder, "--bot", "alpah")
    assert "no match has the id" in refused("analyse", folder, "zz")
    assert "is not a results folder" in refused("analyse", Path())
    other = played(["a", "b"], "other", game="connect-four", deals=1)
    assert "Connect Four has no evaluator" in refused("analyse", other)
    assert "has no evaluator" in refused(
        "compare", "random", "greedy", "--game", "connect-four", "--by", "points"
    )
