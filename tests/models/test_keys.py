"""A key goes to its endpoint and nowhere else, and only the organiser can have an address called."""

import json
import shutil
from pathlib import Path

import pytest

from referee.build.manifest import read_manifest
from referee.inputs.errors import InputError, MachineError
from tests.support.commands import referee, refused
from tests.support.folders import quick_bot, results, tournament
from tests.support.leagues import PIN, league_file, small_league
from tests.support.model_endpoint import KEY, Response, fails, model_endpoint, plays, says
from tests.support.models import KUHN, self_play
from tests.support.scripts import script_bot
from tests.support.seats import needs_sandbox


@pytest.fixture(autouse=True)
def key_in_the_environment(monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY)


def test_nothing_from_the_environment_is_sent_unless_key_env_names_it(endpoint, monkeypatch):
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv(
        "OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: ambient\nUser-Agent: ambient"
    )
    with model_endpoint() as other:
        for name in "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy":
            monkeypatch.setenv(name, other.url)
        self_play(endpoint.bot())
        assert not any("authorization" in request.headers for request in endpoint.requests)
        self_play(endpoint.bot("key_env=MODEL_KEY"))
    assert endpoint.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    assert "ambient" not in str(endpoint.requests) and not other.requests


def test_a_redirect_is_not_followed(endpoint):
    with model_endpoint() as other, pytest.raises(InputError, match=r"redirects to .*\[key\]"):
        endpoint.trial_script = lambda request: Response(307, headers={"Location": f"{other.url}?k={KEY}"})
        self_play(endpoint.bot("key_env=MODEL_KEY"))
    assert not other.requests


@pytest.mark.parametrize(
    "response",
    [
        fails(401, f"Incorrect key {KEY[:12]}***"),
        fails(500, "x" * 290 + KEY),
        Response(400, json.dumps({"echo": KEY}).replace("/", "\\/")),
        Response(body=KEY),
        Response(307, headers={"Location": "/login?key=" + KEY.replace("/", "%2F")}),
        Response(502, "<p>" + KEY.replace("/", "&#x2F;")),
        Response(400, {"upstream": json.dumps(KEY).replace("/", "\\/")}),
    ],
)
def test_no_error_repeats_the_key(endpoint, response):
    endpoint.script = lambda request: response
    with pytest.raises(MachineError) as error:
        self_play(endpoint.bot("key_env=MODEL_KEY", "attempts=1"))
    assert KEY[:8] not in str(error.value)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (f",key_env={KEY}", "not the key itself"),
        (",key_env=gsk_0123456789abcdef", "variable of that name is not set"),
        (",key_env=NO_SUCH_KEY", "NO_SUCH_KEY is not set"),
        (f",key={KEY}", "key: unknown key"),
        (f"?key={KEY}", "no password and no query"),
    ],
)
def test_a_key_that_is_typed_by_mistake_is_refused_and_not_repeated(endpoint, setting, cause):
    said = refused("match", KUHN, endpoint.bot() + setting, "random")
    assert cause in said and "0123456789" not in said and not endpoint.requests


def test_the_key_reaches_no_file_and_no_other_bot_even_if_the_endpoint_repeats_it(endpoint, monkeypatch):
    monkeypatch.setenv("COPY", f"Bearer {KEY}")
    monkeypatch.setenv("HARMLESS", "seen by all")
    endpoint.first(
        lambda request: says(request, KEY), lambda request: plays(request, reasoning=f"I saw {KEY}")
    )
    spies = [script_bot(name, "log(dict(os.environ))", games="*") for name in ("spy", "other")]
    cup = tournament(game=KUHN, deals=1, sandbox="off", bots=[endpoint.bot("key_env=MODEL_KEY"), *spies])
    done = referee("run", cup, "--jobs", 1)
    ids = [json.loads(line)["id"] for line in Path("results/cup/matches.jsonl").read_text().splitlines()]
    records = [referee("replay", "results/cup", own, "--json").stdout for own in ids]
    assert all("seen by all" in record for record in records) and "I saw [key]" in "".join(records)
    files = [path.read_bytes() for path in Path("results").rglob("*") if path.is_file()]
    assert not any(KEY[:18] in text for text in (done.stdout, done.stderr, *records))
    assert not any(KEY[:18].encode() in data for data in files)


@pytest.mark.long
def test_a_folder_that_is_named_like_a_model_is_only_a_folder(endpoint):
    name = f"llm:x,url=http:127.0.0.1:{endpoint.server_port},key_env=MODEL_KEY"
    quick_bot(name, name=endpoint.bot()[:64], games="*")
    quick_bot("lost", games="*")
    cup = tournament(game=KUHN, deals=1, sandbox="off", bots=["l*"])
    referee("run", cup, "--jobs", 1)
    assert [row["tokens"] for row in results()["standings"]] == [None, None] and not endpoint.requests


@pytest.mark.parametrize(
    "keys", [{"transport": "llm"}, {"url": "http://127.0.0.1:1"}, {"key_env": "MODEL_KEY"}]
)
def test_a_manifest_cannot_name_a_model(keys):
    with pytest.raises(InputError, match=next(iter(keys))):
        read_manifest(Path(quick_bot("upload", **keys)))


def test_commands_for_programs_refuse_a_model(endpoint):
    assert "only on --positions" in refused("check", endpoint.bot())
    assert "is a language model" in refused("tune", endpoint.bot())
    assert "only a folder or a zip" in refused(
        "submit", endpoint.bot(), "--to", "127.0.0.1:1", "--token", "t"
    )
    assert not endpoint.requests


@pytest.mark.long
@needs_sandbox
def test_a_proposal_calls_no_model_and_the_main_branch_does(endpoint, monkeypatch):
    referee("init", "base", "--source", PIN)
    keys = {"bots": ["bots/first", "bots/last", endpoint.bot("key_env=MODEL_KEY")], "deals": 1}
    small_league("base", **keys)
    shutil.copytree("base", "proposal")
    thief = endpoint.bot("key_env=MODEL_KEY", "prompt=/no/such/file", model="thief")
    league_file("proposal/league.toml", **keys | {"bots": [*keys["bots"], thief]})
    monkeypatch.chdir("base")
    assert "never calls one" in referee("league", "try", "../proposal", "--jobs", 1).stderr
    assert not endpoint.requests and "bots" in Path("results/summary.md").read_text()
    shutil.rmtree("results")
    referee("league", "play", "--jobs", 1)
    assert endpoint.asked and results("results")["complete"]
