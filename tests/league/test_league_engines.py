"""A league of engines, with a book of openings."""

import shutil
from pathlib import Path

import pytest

from referee.store.opening import open_store
from tests.support.commands import referee
from tests.support.engines import CHESS, fools_mate
from tests.support.folders import matches, toml
from tests.support.leagues import PIN, league_file
from tests.support.seats import needs_sandbox

pytest.importorskip("pyspiel")


@pytest.fixture(autouse=True)
def league(own_folder, monkeypatch):
    referee("init", "base", "--source", PIN)
    monkeypatch.chdir("base")
    shutil.rmtree("bots")
    for name in "ann", "bob":
        Path("bots", name).mkdir(parents=True)
        fools_mate(f"bots/{name}/fool.py", f"pass # {name}")
        Path("bots", name, "bot.toml").write_text(toml({"run": "{python} -S fool.py", "transport": "uci"}))
    Path("book.pgn").write_text("1. f3 *\n\n1. f3 e5 *\n")
    write_league()
    shutil.copytree(".", "../proposal")


def write_league(path="league.toml", **keys):
    usual = {"game": CHESS, "options": {}, "bots": ["bots/*,depth=2"], "openings": "book.pgn", "deals": 2}
    league_file(path, **usual | keys)


def played():
    referee("league", "play", "--jobs", 1)
    return {match["id"]: match["opening"] for match in matches("results")}


@pytest.mark.long
@needs_sandbox
def test_a_league_keeps_its_deals_until_their_openings_change():
    write_league(deals=1)
    first = played()
    write_league(deals=2)
    second = played()
    assert first.items() < second.items()
    assert sorted(second.values()) == ["book.pgn:1"] * 2 + ["book.pgn:3"] * 2
    assert played() == second
    referee("verify", "results")

    seed = Path("results/dice.json").read_text()
    Path("book.pgn").write_text("1. f3 e5 2. g4 *\n")
    assert not played().keys() & second.keys()
    assert Path("results/dice.json").read_text() != seed


@pytest.mark.long
@needs_sandbox
def test_both_versions_of_a_proposed_engine_play_the_openings_under_their_own_limits():
    needs_both = "assert words == ['depth', '2'] and played, words # "
    for folder in ".", "../proposal":
        fools_mate(f"{folder}/bots/ann/fool.py", needs_both + folder)
    referee("league", "try", "../proposal", "--jobs", 1)
    with open_store(Path("results")) as store:
        assert store.db.execute("SELECT count(*), sum(faults) FROM matches").fetchone() == (12, 0)


@pytest.mark.long
@needs_sandbox
@pytest.mark.parametrize("keys", [{"bots": ["bots/*,depth=3"]}, {"opening_plies": 1}], ids=str)
def test_the_gates_apply_to_an_engine_whose_limits_or_openings_a_proposal_changes(keys):
    for folder in ".", "../proposal":
        fools_mate(f"{folder}/bots/ann/fool.py", "sys.exit(3)")
        write_league(f"{folder}/league.toml", **{} if folder == "." else keys)
    referee("league", "try", "../proposal", "--jobs", 1, status=1)
    summary = Path("results/summary.md").read_text()
    assert "made 4 faults" in summary
    assert "It is the same bot" not in summary


@pytest.mark.parametrize(
    "keys",
    [
        {"bots": ["random", "uci:cat ../secret.pgn"]},
        {"bots": ["random", "uci:cat --file=link.pgn"]},
        {"bots": ["random", "uci:cat .git/config"]},
        {"bots": ["random", "bots/ann,option.Book=SECRET"]},
        {"openings": "../secret.pgn"},
        {"openings": "link.pgn"},
    ],
)
def test_a_proposal_cannot_have_a_file_of_the_machine_read(keys):
    secret = Path("../secret.pgn").resolve()
    secret.write_text("1. e4 *")
    Path("../proposal/link.pgn").symlink_to(secret)
    Path("../proposal/.git").mkdir(exist_ok=True)
    Path("../proposal/.git/config").touch()
    write_league(file := Path("../proposal/league.toml"), **keys)
    file.write_text(file.read_text().replace("SECRET", secret.as_posix()))
    referee("league", "try", "../proposal", status=1)
    assert "a league may name no others" in Path("results/summary.md").read_text()
