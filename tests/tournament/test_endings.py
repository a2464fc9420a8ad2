"""Resignation, adjudication and a bot's own limits, with real bots, from the commands that users run."""

import json
from pathlib import Path

from tests.support.commands import referee, referee_json, refused
from tests.support.folders import matches, results, sdk_bot, tournament

GAME = "openspiel:tic_tac_toe"


def test_resignations_are_counted_as_endings_and_not_as_faults():
    resign = "return self.resign()"
    bots = [sdk_bot(name, resign, transport=name, games=[GAME]) for name in ("grpc", "stdio")]
    limited = "random,move_ms=19000,name=slow"
    said = referee("run", tournament(game=GAME, deals=1, bots=[*bots, limited], language="fr")).stdout
    assert results()["endings"] == {"resignation": 6}
    assert all(match["ranks"][match["resigned"][0] - 1] == 2 for match in matches())
    best, *_ = rows = results()["standings"]
    assert (best["bot"], best["wins"], best["limits"]) == ("slow", 4, {"move_ms": 19000})
    assert not any(row["faults"] for row in rows)
    assert "Endings: resignation 6" in said
    assert "slow (move_ms=19000)" in said
    page = Path("results/cup/site/index.html").read_text(encoding="utf-8")
    assert "Abandon" in page
    assert "move_ms=19000" in page
    referee("verify", "results/cup")

    Path("results/cup/results.json").write_text(json.dumps(results() | {"endings": {"rules": 6}}))
    done = referee("verify", "results/cup", status=1)
    assert "endings" in done.stdout + done.stderr


def test_flags_adjudicate_a_match_on_the_scores_of_both_bots():
    choose = "self.annotate(evaluation=7 if self.match.seat == 1 else -7)\nreturn turn.moves[0]"
    bot = sdk_bot("scorer", choose, transport="stdio", games=[GAME])
    clock = ("--move-ms", 20_000, "--start-ms", 60_000)
    played = referee_json(
        "match", GAME, bot, bot, *clock, "--resign", "movecount=2 score = 700", "--record", "r.json"
    )
    assert (played["ending"], played["ranks"], played["decisions"]) == ("win by adjudication", [1, 2], 4)
    referee("verify", "r.json")
    assert "KEY=VALUE" in refused("match", GAME, bot, bot, "--resign", "600")
