"""An outage of the package index is told from a wrong dependency, with the real package managers."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest

from referee.build.index_probes import CARGO_PROBE, GO_PROBE, NPM_PROBE, PIP_PROBE
from referee.build.sources import named_source
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.runtime.fetcher import FetchError, OutageError
from tests.support.commands import COMMAND, referee
from tests.support.folders import quick_bot, results, tournament
from tests.support.machine import needs, needs_namespaces
from tests.support.package_index import GO_MODULE, dead_address, package_index, use_index

CRATE = '[package]\nname = "bot"\nversion = "0.1.0"\n[lib]\npath = "bot.py"\n[dependencies]\n'
FILES = {
    "pip": ("requirements.txt", "tiny\n"),
    "npm": ("package.json", '{"dependencies": {"tiny": "^1.0.0"}}'),
    "cargo": ("Cargo.toml", CRATE + 'tiny = "1"\n'),
    "go": ("go.mod", f"module bot\ngo 1.17\nrequire {GO_MODULE} v1.0.0\n"),
}
MANAGERS = ["pip", *(pytest.param(name, marks=needs(name)) for name in ("npm", "cargo", "go"))]


@pytest.fixture
def index(monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(Path("cache").resolve()))
    with package_index(monkeypatch) as index:
        yield index


def needy(manager, text=None):
    file, usual = FILES[manager]
    Path(quick_bot("needy", dependencies=file), file).write_text(text or usual)
    return "needy"


def build(bot, build_s=120):
    async def work():
        async with BotRuntime() as runtime:
            return await Builder(runtime, Limits(), build_s).build(named_source(bot))

    return asyncio.run(work())


@pytest.mark.long
@pytest.mark.parametrize("manager", MANAGERS)
@pytest.mark.parametrize("failure", [503, 429, "cut", "packages 503", "silent", "refused"])
def test_an_outage_is_the_machines_failure(manager, failure, index, monkeypatch):
    index.failure = failure
    with dead_address() as dead, pytest.raises(OutageError, match="needy cannot be built for now"):
        if failure == "refused":
            use_index(monkeypatch, dead)
        if failure == "silent":  # Go alone has no time limit of its own
            for key, value in (
                ("PIP_TIMEOUT", 1),
                ("NPM_CONFIG_FETCH_TIMEOUT", 1000),
                ("CARGO_HTTP_TIMEOUT", 1),
            ):
                monkeypatch.setenv(key, str(value))
        build(needy(manager), 5 if (manager, failure) == ("go", "silent") else 120)


@pytest.mark.long
@needs_namespaces
@pytest.mark.parametrize("manager", MANAGERS)
def test_an_index_whose_name_cannot_be_looked_up_is_an_outage(manager, index, monkeypatch):
    use_index(monkeypatch, "https://index.invalid")
    without_network = ["unshare", "-rn", *COMMAND, "check", needy(manager)]
    done = subprocess.run(without_network, capture_output=True, text=True)
    assert (done.returncode, "the package index is down" in done.stderr) == (3, True), done


@pytest.mark.long
@pytest.mark.parametrize("manager", MANAGERS)
def test_an_outage_that_ends_before_the_probe_costs_nothing(manager, index):
    index.failure, index.failures_left = 502, 1
    assert build(needy(manager)).built.is_dir()


@pytest.mark.long
@pytest.mark.parametrize(
    ("manager", "text"),
    [
        ("pip", "absent"),
        ("pip", "tiny==503"),
        ("pip", "--index-url DEAD\ntiny"),
        ("pip", "tiny @ DEAD/tiny-1.0.0-py3-none-any.whl"),
        ("pip", "absent\nCould not fetch URL http://127.0.0.1/: 503 Server Error"),
        *(
            pytest.param(manager, text, marks=needs(manager))
            for manager, text in [
                ("npm", '{"dependencies": {"absent": "1"}}'),
                ("npm", '{"dependencies": {"tiny": "1", "other": "DEAD/other.tgz"}}'),
                ("npm", "npm error code E503"),
                ("cargo", CRATE + 'absent = "1"'),
                ("cargo", CRATE + 'tiny = "1"\nother = { git = "DEAD/other" }'),
                ("cargo", "warning: spurious network error"),
                ("go", "module bot\ngo 1.17\nrequire example.test/absent v1.0.0"),
                ("go", 'a.b/c@v1: Get "http://127.0.0.1/": dial tcp'),
            ]
        ),
    ],
)
def test_a_wrong_dependency_a_dead_address_or_a_forged_message_is_the_bots_fault(manager, text, index):
    with dead_address() as dead, pytest.raises(FetchError, match="fetching its dependencies failed"):
        build(needy(manager, text.replace("DEAD", dead)))


def test_a_run_during_an_outage_ends_with_status_3_and_later_enters_the_bot(index):
    index.failure = 503
    cup = tournament(bots=[needy("pip"), quick_bot("plain")], seed=None, deals=1, options={"max_turns": 1})
    assert "503" in referee("run", cup, status=3).stderr
    assert not Path("results").exists()
    index.failure = None
    referee("run", cup)
    assert {row["bot"]: row["matches"] for row in results()["standings"]} == {"needy": 2, "plain": 2}


def test_a_probe_has_the_names_and_versions_of_the_packages_and_no_address():
    texts = {
        "requirements.txt": "-i http://own\na>=1, <2  # why\nb @ http://b\n-r more.txt\n-r ../outside",
        "more.txt": "c[x]==1 ; os_name == 'nt' \\\n  --hash=sha256:0\n-r requirements.txt",
        "../outside": "secret",
        "package.json": '{"dependencies": {"@a/a": "^1", "b": "own/b", "c": "http://own", "d": 1}}',
        "Cargo.toml": '[dependencies]\na = "1"\nb = { git = "x", version = "1" }\n'
        'c = { package = "d", version = "2" }',
        "go.mod": "require (\n\ta.b/a v1.0.0 // indirect\n\ta.b/b v0.0.0\n)\nreplace a.b/b => ./b",
    }
    (folder := Path("bot")).mkdir()
    for name, text in texts.items():
        (folder / name).write_text(text)
    assert PIP_PROBE.files(folder) == {"requirements.txt": "a>=1, <2\nc[x]==1 ; os_name == 'nt'"}
    assert json.loads(NPM_PROBE.files(folder)["package.json"]) == {"dependencies": {"@a/a": "^1"}}
    assert CARGO_PROBE.files(folder)["Cargo.toml"].endswith('[dependencies]\n"a" = "1"\n"d" = "2"\n')
    assert GO_PROBE.files(folder)["go.mod"] == "module probe\ngo 1.17\nrequire a.b/a v1.0.0\n"


@needs("go")
def test_the_probe_of_go_tries_no_modules_own_address(monkeypatch):
    monkeypatch.setenv("GOPROXY", "http://127.0.0.1/go,direct")
    assert GO_PROBE.variables() == {"GOPROXY": "http://127.0.0.1/go"}
