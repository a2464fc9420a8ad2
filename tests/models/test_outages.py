"""An endpoint's failure costs no bot anything, and a wrong setting is found before any match."""

import socket
import time
from email.utils import formatdate
from pathlib import Path

import pytest

from referee.inputs.errors import InputError, MachineError
from referee.models.failures import failure_of_status
from referee.models.keys import Key
from tests.support.commands import referee, refused
from tests.support.folders import matches, results, stored
from tests.support.model_endpoint import Response, fails, plays, says
from tests.support.models import KUHN, model_cup, self_play

OUTAGES = {
    "rate limit": fails(429),
    "server error": fails(500),
    "gateway's page": Response(502, "<html>Bad gateway</html>"),
    "dropped": Response(None),
    "cut short": Response(body='{"choices": [', headers={"Content-Length": 999}),
    "error with status 200": Response(body={"error": {"message": "Bet"}}),
    "page with status 200": Response(body="FINAL ANSWER: Bet"),
    "no choices": Response(body={"choices": []}),
    "provider's ending": lambda request: says(request, '{"move": "Bet"}', "error"),
    "filter": lambda request: says(request, "", "content_filter"),
    "provider's own word": lambda request: says(request, "Please try again", "network_error"),
    "nothing generated": Response(
        body={
            "choices": [{"message": {"content": ""}, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 0, "completion_tokens": 0},
        }
    ),
}


def test_a_passing_outage_of_any_kind_is_neither_a_fault_nor_a_retry(endpoint):
    undisturbed = self_play(endpoint.bot("attempts=20"))
    endpoint.first(*OUTAGES.values())
    asked = len(endpoint.asked)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.models.caller.FIRST_PAUSE_S", 0)
        record = self_play(endpoint.bot("attempts=20"))
    assert record.result.to_json() == undisturbed.result.to_json()
    assert len(endpoint.asked) == 2 * asked + len(OUTAGES)


def test_a_timeout_is_an_outage(endpoint):
    endpoint.script = endpoint.trial_script = lambda request: endpoint.closing.wait() and Response(None)
    with pytest.raises(MachineError, match=r"no reply within 0\.1 s \(attempt 2\)"):
        self_play(endpoint.bot("timeout_s=0.1", "attempts=2"))


def test_retry_after_is_honoured(endpoint):
    times = []
    endpoint.first(
        lambda request: times.append(time.monotonic()) or fails(503, retry_after=1),
        lambda request: times.append(time.monotonic()) or plays(request),
    )
    self_play(endpoint.bot())
    assert times[1] - times[0] >= 1


@pytest.mark.long
def test_a_request_that_waited_for_the_budget_honours_retry_after_too(endpoint):
    times = []

    def script(request):
        times.append(time.monotonic())
        return fails(429, retry_after=1) if len(times) == 1 else plays(request)

    endpoint.script = script
    cup = model_cup(endpoint, "max_tokens=500000", game=KUHN, deals=1)  # the budget has room for one request
    Path(cup).write_text(Path(cup).read_text().replace("llm:two", "llm:one"))
    referee("run", cup, "--jobs", 2)
    assert times[1] - times[0] >= 1


@pytest.mark.parametrize("proxy", ["socks://me:hunter2@127.0.0.1:1", "http://me:hunter2@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_a_clear_error(endpoint, monkeypatch, proxy):
    monkeypatch.setattr("referee.models.endpoint._is_this_machine", lambda url: False)
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", proxy)
    with pytest.raises(InputError, match="ALL_PROXY") as error:
        self_play(endpoint.bot())
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("date", 600), ("soon", 0), ("nan", 0)])
def test_retry_after_may_be_seconds_or_a_date(header, seconds):
    header = formatdate(time.time() + seconds, usegmt=True) if header == "date" else header
    failure = failure_of_status(429, {"retry-after": header}, "", Key())
    assert failure.retry_after_s == pytest.approx(seconds, rel=0.2)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (fails(429, code="insufficient_quota"), "no quota left"),
        (fails(402), "no quota left"),
        (fails(429, retry_after=7200), "a wait of 120 minutes"),
        (fails(400, "the context is too long"), "the context is too long"),
        (fails(401), "wants a key"),
    ],
)
def test_what_waiting_cannot_mend_stops_the_match_at_once(endpoint, response, cause):
    endpoint.script = lambda request: response
    with pytest.raises(MachineError, match=cause):
        self_play(endpoint.bot())
    assert len(endpoint.asked) == 1


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (fails(401), "wants a key; name its variable in key_env"),
        (fails(404, "unknown model"), "has no such model.*unknown model"),
        (fails(400, "no response_format here"), "add answer=marked"),
        (Response(body="<html>Welcome</html>"), "other than a model's reply.*Check url"),
    ],
)
def test_a_wrong_setting_is_an_error_before_any_match(endpoint, response, cause):
    endpoint.trial_script = lambda request: response
    with pytest.raises(InputError, match=cause):
        self_play(endpoint.bot())
    assert len(endpoint.requests) == 1


def test_a_wrong_address_stops_a_run_before_any_match(endpoint):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        other = f"llm:gone,url=http://127.0.0.1:{closed.getsockname()[1]}/v1"
        assert "cannot be reached" in refused("run", model_cup(endpoint, others=[other]))
    assert not stored() and not endpoint.asked


def test_the_newer_name_of_the_token_limit_is_used_where_it_is_wanted(endpoint):
    def script(request):
        return fails(400, "use 'max_completion_tokens'") if "max_tokens" in request.body else plays(request)

    endpoint.script = endpoint.trial_script = script
    self_play(endpoint.bot("max_tokens=50"))
    assert {request.body["max_completion_tokens"] for request in endpoint.asked} == {50}


def test_a_lasting_outage_stops_a_run_with_status_3_and_nothing_is_paid_for_twice(endpoint):
    cup = model_cup(endpoint, "attempts=2", game=KUHN, deals=6)
    endpoint.script = lambda request: plays(request) if len(endpoint.asked) < 12 else fails(500)
    assert "No bot lost" in referee("run", cup, "--jobs", 2, status=3).stderr
    assert 0 < len(matches()) < 12 and len(matches()) % 2 == 0
    endpoint.script = plays
    referee("run", cup)
    paid = [request for request, _ in endpoint.answered if not request.is_trial]
    assert len(paid) == sum(match["decisions"] for match in matches())
    assert [row["faults"] for row in results()["standings"]] == [0, 0] and results()["complete"]
    assert sum(request.is_trial for request in endpoint.requests) == 2
    assert "verified 12 matches" in referee("verify", Path("results/cup")).stdout
