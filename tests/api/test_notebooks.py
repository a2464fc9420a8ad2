"""Bots that are Python objects, wrong arguments, and results as a notebook shows them."""

import importlib
import inspect
import json
import site
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from referee import api
from referee.api._bots import bot_text, bot_texts
from referee.build.sources import named_source
from referee.sdk import Bot
from tests.support.folders import stored

SHORT = {"options": {"max_turns": 2}, "clock": {"move_ms": 20_000, "start_ms": 60_000}}
HOSTILE = "<img src=x onerror=alert(1)>"


def picker(index, **keys):
    """A class that exists only here, with a closure over an array."""
    weights = np.array([index])

    class Picker(Bot):
        manifest = keys

        def choose(self, turn):
            print(f"turn {turn.id}")
            self.annotate(evaluation=weights[0], note=HOSTILE)
            return turn.moves[weights[0]]

    return Picker


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    bots = [picker(0, name=HOSTILE), {"bot": picker(-1)(), "name": "last"}]
    config = {"game": "epervier", "bots": bots, "deals": 1, "site": {"analysis_s": 0}, **SHORT}
    return api.run_tournament(config, tmp_path_factory.mktemp("cup"), jobs=np.int64(1))


def test_a_record_gives_the_logs_annotations_and_views_of_each_step(played):
    record = played.record(played.matches()[0].id)
    api.export(played.folder, "rows.jsonl")
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    rows = [row for row in rows if row["match"] == record.id]
    assert not record.faults and len(rows) == len(record.moves) > 4
    assert [record.view(move.seat, move.step) for move in record.moves] == [row["view"] for row in rows]
    assert record.view(1) == record.view(1, record.steps + 1) != record.view(1, record.steps)
    assert [(said.step, said.note) for said in record.annotations] == [(row["step"], HOSTILE) for row in rows]
    assert record.logs[0] == api.Log(record.moves[0].step, record.moves[0].seat, "turn 1\n")
    assert rows[0]["options"]["max_turns"] == 2
    for path in played.folder, "rows.jsonl/match.json":
        with pytest.raises(api.InputError, match="a folder"):
            record.save(path)


def test_matches_make_a_data_frame(played):
    matches = played.matches()
    frame = pd.DataFrame(matches)
    assert list(frame["id"]) == [match.id for match in matches]
    seats = frame.explode(["bots", "ranks"])
    assert set(seats["bots"]) == {HOSTILE, "last"}
    for match in matches:
        assert match.winner == {(1, 2): match.bots[0], (2, 1): match.bots[1], (1, 1): None}[match.ranks]
    assert list(pd.DataFrame(played.standings)["bot"]) == [row.bot for row in played.standings]


def test_a_notebook_shows_tables_in_which_a_bots_text_stays_text(played):
    summary = played.matches()[0]
    for shown in played, played.standings, summary, played.record(summary.id):
        html = shown._repr_html_()
        assert "<td>&lt;img src=x" in html and "<img" not in html


def test_an_object_names_its_rows_and_can_be_sent_its_match_again(played):
    bot, match = picker(0, name=HOSTILE), played.matches()[0]
    assert api.export(played.folder, "own.csv", bots=bot) == api.export(played.folder, "o.csv", bots=HOSTILE)
    assert api.rerun(played.folder, match.id, bot=bot) == api.Rerun(match.bots.index(HOSTILE) + 1, ())


def test_two_objects_of_one_class_get_numbers():
    folders = bot_texts([picker(0)(), picker(-1)()])
    assert [named_source(folder).name for folder in folders] == ["Picker 1", "Picker 2"]


SCRIPT = """
import functools, helper
from random import choice
from referee.api._bots import bot_text
from referee.sdk import Bot

@functools.cache
def index(depth):
    return index(depth - 1) if depth else helper.index()

class Mine(Bot):
    @functools.cached_property
    def place(self):
        return index(2)

    seen = also_seen = set("abcdefgh")

    def choose(self, turn):
        assert self.seen is self.also_seen and len(self.seen) == 8
        return choice([turn.moves[self.place]]) if turn.moves[0] not in {"p", "q", "r", "s"} else ""

print(bot_text(Mine))
"""


def test_a_script_gives_the_same_bot_until_a_module_that_it_uses_is_edited():
    def folder(index):
        Path("helper.py").write_text(f"def index():\n    return {index}\n")
        return subprocess.check_output([sys.executable, "-B", "-c", SCRIPT], text=True).strip()

    first, again, edited = folder(0), folder(0), folder(-1)
    assert first == again != edited
    Path("helper.py").unlink()
    assert not api.play_match("epervier", [edited, "random"], **SHORT).faults


def test_a_class_from_an_installed_package_is_another_bot_once_that_is_edited(monkeypatch):
    Path("site/policies").mkdir(parents=True)
    source = Path("site/policies/__init__.py")
    source.write_text("from referee.sdk import Bot\nclass Policy(Bot):\n    def choose(self, turn): ...\n")
    monkeypatch.syspath_prepend("site")
    monkeypatch.setattr(site, "getusersitepackages", lambda: str(Path("site").resolve()))
    policy = importlib.import_module("policies").Policy
    before = bot_text(policy)
    assert bot_text(policy) == before
    source.write_text(source.read_text().replace("...", "return turn.moves[0]"))
    assert bot_text(policy) != before
    del sys.modules["policies"]


def test_a_file_name_that_is_too_long_is_bad_input(played):
    record, name = played.record(played.matches()[0].id), "x" * 5000
    for call in api.open_results, api.open_record, api.analyse, record.save:
        with pytest.raises(api.InputError):
            call(name)
    with pytest.raises(api.InputError, match="too long"):
        api.export(played.folder, f"{name}.csv")


def test_an_object_whose_weights_change_is_another_bot():
    bot = picker(0)()
    bot.weights = np.zeros(3)
    before = bot_text(bot)
    assert bot_text(bot) == before
    bot.weights[1] = 1e-9
    assert bot_text(bot) != before


@pytest.mark.long
def test_an_edited_object_plays_its_matches_again_and_an_unchanged_one_does_not():
    for index, total in (0, 2), (0, 2), (-1, 4):
        config = {"game": "epervier", "bots": [picker(index), "random"], "deals": 1, **SHORT}
        api.run_tournament(config | {"site": {"analysis_s": 0}}, "out", jobs=1)
        assert stored("out") == total


@pytest.mark.long
def test_a_class_is_checked_tuned_and_compared():
    bot = picker(0, parameters={"risk": {"value": 1.0, "min": 0.0, "max": 2.0}})
    assert api.check(bot, game="epervier", **SHORT).passed
    assert api.tune(bot, pairs=1, by="wins", jobs=1, out="out", **SHORT).parameters == {"risk": 1.0}
    assert api.compare_bots(bot, "random", max_pairs=1, jobs=1, **SHORT).pairs == 1


class NeedsWeights(picker(0)):
    def __init__(self, weights):
        self.weights = weights


@pytest.mark.parametrize(
    ("bot", "problem"),
    [
        (Bot, r"Bot: needs a method choose\(\)"),
        (NeedsWeights, r"give an object, as in NeedsWeights\(…\)"),
        (NeedsWeights(threading.Lock()), "NeedsWeights: cannot be copied to a process of its own: .*lock"),
        (picker(0, gmes="*"), "Picker: manifest: gmes: unknown key"),
        (lambda turn: turn.moves[0], "bots: must be text, a path or a referee.sdk.Bot, not <function"),
    ],
)
def test_an_object_that_cannot_play_is_refused(bot, problem):
    with pytest.raises(api.InputError, match=problem):
        api.play_match("epervier", [bot, "random"])


def test_every_argument_of_every_call_refuses_a_wrong_type(played):
    record = played.record(played.matches()[0].id)
    calls = [getattr(api, name) for name in api.__all__ if name.islower()]
    for call in *calls, played.record, record.view, record.save:
        names = [name for name in inspect.signature(call).parameters if name != "keys"]
        with pytest.raises(api.InputError) as refusal:
            call(**dict.fromkeys(names, object()))
        assert [problem.partition(": must be ")[0] for problem in refusal.value.problems] == names
        with pytest.raises(api.InputError, match="missing a required argument"):
            call()


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"seed": 1.5}, "seed: must be a whole number, text or None, not 1.5"),
        ({"clock": 100}, "clock: must be a dict, not 100"),
        ({"on_notice": lambda: None}, "on_notice: must be a function that takes 1 argument"),
        ({"traffic": "log.txt"}, "traffic: must be a file that is open for writing text or None"),
        ({"clock": {1: 2}}, "clock.1: unknown key"),
        ({"start": "a\0b"}, "start: must be text, a path or None"),
    ],
)
def test_a_wrong_type_is_explained(arguments, problem):
    with pytest.raises(api.InputError, match=problem):
        api.play_match("epervier", ["greedy", "random"], **arguments)
