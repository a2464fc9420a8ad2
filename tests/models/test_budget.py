"""A run spends no more than its budget, and pays for nothing twice."""

import re
import threading
from collections import Counter
from pathlib import Path

import pytest

from tests.support.arenas import serving, wait_for_final
from tests.support.commands import referee, referee_json, refused, running, wait_for
from tests.support.folders import matches, quick_bot, results, tournament
from tests.support.model_endpoint import Response, fails, plays
from tests.support.models import KUHN, TIC_TAC_TOE, model_cup

PRICES = ("input_price=2", "output_price=10")


def paid_for(endpoint):
    return [request for request, _ in endpoint.answered if not request.is_trial]


def charging(tokens):
    def script(request):
        response = plays(request)
        response.body["usage"] = {"prompt_tokens": tokens - 1, "completion_tokens": 1}
        return response

    return script


@pytest.mark.long
def test_the_cap_holds_with_many_jobs_stops_on_whole_deals_and_can_be_raised(endpoint):
    others = [quick_bot("first", games="*"), quick_bot("last", "moves[-1]", games="*")]
    cup = tournament(game=KUHN, deals=3, bots=[endpoint.bot(), *others], budget={"tokens": 8000})
    assert "The budget of 8,000 tokens is reached" in referee("run", cup, "--jobs", 32).stderr
    assert endpoint.tokens <= 8000 and not results()["complete"]
    assert set(Counter(match["deal"] for match in matches()).values()) == {6}
    requests = len(endpoint.requests)
    referee("run", cup)
    assert len(endpoint.requests) == requests
    referee("run", cup, "--budget-tokens", 100_000)
    (row,) = (row for row in results()["standings"] if row["tokens"])
    assert results()["complete"] and row["tokens"] == sum(n for r, n in endpoint.answered if not r.is_trial)


def test_there_is_a_cap_by_default_even_if_the_endpoint_charges_more_than_it_should(endpoint):
    endpoint.script = endpoint.trial_script = charging(30_000)
    referee("run", model_cup(endpoint, deals=50), "--jobs", 64)
    assert 900_000 < endpoint.tokens <= 1_000_000 and len(matches()) in (2, 4)


@pytest.mark.long
def test_money_is_capped_if_every_model_has_prices(endpoint):
    assert "needs prices" in refused("run", model_cup(endpoint, budget={"cost": 0.05}))
    assert not endpoint.requests
    referee("run", model_cup(endpoint, *PRICES, "max_tokens=100", deals=50, budget={"cost": 0.05}))
    spent = sum(2 * (tokens - 20) + 10 * 20 for _, tokens in endpoint.answered) / 1e6
    assert 0.02 < sum(row["cost"] for row in results()["standings"]) <= spent <= 0.05


def test_a_request_whose_bill_is_unknown_counts_at_its_worst(endpoint):
    endpoint.script = lambda request: Response(None)
    bot = endpoint.bot("attempts=100")
    said = referee("match", KUHN, bot, bot, "--budget-tokens", 20_000, status=3).stderr
    assert "budget of 20,000 tokens is reached" in said and 1 < len(endpoint.asked) < 10


@pytest.mark.long
def test_many_matches_wait_at_once(endpoint):
    together = threading.Barrier(24)
    endpoint.first(*[lambda request: plays(request) if together.wait(60) >= 0 else None] * 24)
    referee("run", model_cup(endpoint, game=KUHN, deals=12), "--jobs", 24)
    assert not together.broken and results()["matches"] == 24


@pytest.mark.long
def test_a_dry_run_estimates_the_tokens_and_calls_nobody(endpoint):
    cup = model_cup(endpoint, *PRICES, "key_env=NO_SUCH_KEY", deals=5, budget={"tokens": 10_000})
    said = referee("run", cup, "--dry-run").stdout
    assert not endpoint.requests and "would stop the run" in said
    estimate = sum(
        int(n.replace(",", "")) for n in re.findall(r"([\d,]+) tokens \(cost \S+ with replies", said)
    )
    referee("run", model_cup(endpoint, deals=5))
    assert endpoint.tokens < estimate < 3 * endpoint.tokens


@pytest.mark.long
def test_two_prompts_are_compared_and_the_comparison_goes_on_past_its_budget(endpoint):
    Path("short.txt").write_text("Your moves, one on each line:\n{moves}")
    words = ("compare", endpoint.bot("prompt=short.txt"), endpoint.bot(), "--game", KUHN, "--max-pairs", 12)
    stopped = referee_json(*words, "--budget-tokens", 9000, status=1)
    assert (stopped["new"], stopped["verdict"]) == ("tiny short", "inconclusive")
    assert 0 < stopped["pairs"] < 12 and endpoint.tokens <= 9000
    assert referee_json(*words, status=1)["pairs"] == 12
    (folder,) = Path("results").iterdir()
    assert len(paid_for(endpoint)) == sum(match["decisions"] for match in matches(folder))


@pytest.mark.long
def test_after_sigkill_no_reply_is_paid_for_again_though_the_opponent_does_not_repeat_itself(endpoint):
    fickle = quick_bot("fickle", "moves[int.from_bytes(os.urandom(4)) % len(moves)]")
    cup = tournament(deals=2, seed=None, options={"max_turns": 4}, bots=[endpoint.bot(), fickle])
    count = iter(range(1000))
    endpoint.script = lambda r: plays(r) if next(count) < 18 else endpoint.closing.wait() and Response(None)
    with running("run", cup):
        wait_for(lambda: len(endpoint.asked) == 18 + 4, seconds=120)  # all four matches wait for a reply
    endpoint.script = plays
    referee("run", cup)
    assert results()["complete"] and not any(row["faults"] for row in results()["standings"])
    assert len(paid_for(endpoint)) == results()["timings"]["tiny"]["decisions"] > 18


@pytest.mark.long
def test_an_opponents_fault_stands_when_its_match_is_resumed(endpoint):
    """Without the fault the match would take another course, and the later replies would be lost."""
    Path("broken").touch()
    choice = f"1 / 0 if os.path.exists({str(Path('broken').resolve())!r}) else moves[0]"
    bots = [endpoint.bot("attempts=1"), quick_bot("mended", choice, games="*")]
    cup = tournament(game=TIC_TAC_TOE, deals=1, sandbox="off", bots=bots)
    endpoint.script = lambda request: fails(500)  # so only the match that the bot opens gets anywhere
    referee("run", cup, "--jobs", 1, status=3)
    Path("broken").unlink()
    endpoint.script = plays
    referee("run", cup)
    assert {row["bot"]: row["faults"] for row in results()["standings"]} == {"tiny": 0, "mended": 1}


@pytest.mark.long
def test_an_arena_plays_its_model_through_an_outage_and_goes_on_without_it_at_the_budget(endpoint):
    endpoint.first(plays, fails(500))
    bots = [
        endpoint.bot("attempts=1"),
        quick_bot("first", games="*"),
        quick_bot("last", "moves[-1]", games="*"),
    ]
    with serving(game=TIC_TAC_TOE, options={}, bots=bots, budget={"tokens": 20_000}) as arena:
        wait_for(lambda: "plays no more" in Path("arena.log").read_text(), seconds=120)
        assert arena.wait_for_matches("tiny", 2)["tokens"] <= endpoint.tokens <= 20_000
        arena.wait_for_matches("first", arena.standings()["first"]["matches"] + 2)
        referee("close", "--out", "arena", "--final")
        wait_for_final()
        assert arena.standings()["tiny"]["matches"] == 4
    assert "A model's table cannot be played" in Path("arena.log").read_text()
