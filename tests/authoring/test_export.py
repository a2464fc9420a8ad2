"""`referee export`."""

import csv
import gc
import json
import shlex
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.export_memory import fill_store
from referee.authoring.export import export_to
from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.record_file import write_record
from referee.match.scheduled import BotId
from referee.report.exports.decisions import DecisionRow, outcome_of
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.store.tournament_state import FolderKind, TournamentState
from tests.support.annotated import AWKWARD_NOTE, annotated
from tests.support.commands import ROOT, referee, refused
from tests.support.folders import matches, quick_bot
from tests.support.matches import play_out, random_record, scheduled_match
from tests.support.pages import code_blocks
from tests.support.played import played

SHORT = {"max_turns": 2}
PAGE = ROOT / "docs/authors/export.md"


def exported(path, *flags):
    referee("export", path, "--to", "rows.jsonl", *flags)
    return [json.loads(line) for line in Path("rows.jsonl").read_bytes().splitlines()]


def saved(record, name="match.json"):
    Path(name).write_text(write_record(record), encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("game", "options"),
    [
        pytest.param("epervier", ["-o", "max_turns=3"]),
        pytest.param("strategie", ["-o", "mode=quick", "-o", "quiet_turns=5"], marks=pytest.mark.long),
        pytest.param("connect-four", [], marks=pytest.mark.long),
        pytest.param("openspiel:kuhn_poker", [], marks=pytest.mark.long),
    ],
)
def test_each_row_has_the_turn_that_a_real_bot_received(game, options):
    bot = quick_bot("last", "moves[-1], depth=turn['id']", games=[game])
    flags = ["--move-ms", 20_000, "--record", "match.json", "--traffic", "traffic.txt"]
    referee("match", game, bot, bot, *options, *flags)
    lines = Path("traffic.txt").read_text(encoding="utf-8").splitlines()
    messages = [json.loads(line[line.index("{") :]) for line in lines if '{"turn"' in line]
    rows = exported("match.json")
    assert len(rows) == json.loads(Path("match.json").read_text(encoding="utf-8"))["decisions"] > 0
    for row, message in zip(rows, messages, strict=True):
        turn = message["turn"]
        for key in "view", "events", "moves", "time_left_ms":
            assert row[key] == turn[key]
        assert (row["move"], row["depth"]) == (turn["moves"][-1], turn["id"])


def test_a_fault_has_a_row_with_no_move_and_a_failed_start_has_none():
    match = Match(scheduled_match(seats=3, options=SHORT, tolerated_faults=1))
    match.fault_start(3, Violation(FaultReason.NO_START, "silent"))
    seat = match.advance()
    step = len(match.history) + 1
    match.fault_answer(Violation(FaultReason.TIMEOUT, "late"), 1500)
    record = play_out(match)
    first, *rest = exported(saved(record))
    assert [first[key] for key in ("step", "seat", "move", "fault", "ms")] == [
        step,
        seat,
        None,
        "timeout",
        1500,
    ]
    assert len(rest) == record.result.decisions - 1
    for row in rest:
        assert (row["move"], row["fault"], row["ms"]) == (record.history[row["step"] - 1].text, None, 1.0)


@pytest.mark.parametrize(
    ("ranks", "sides", "outcomes"),
    [
        ((1, 2), (1, 2), "win loss"),
        ((1, 1, 3), (1, 2, 3), "draw draw loss"),
        ((1, 3, 1, 3), (1, 2, 1, 2), "win loss win loss"),
        ((2, 2), (1, 2), "loss loss"),
    ],
)
def test_allies_win_together_and_opponents_draw(ranks, sides, outcomes):
    result = replace(random_record(options=SHORT).result, ranks=ranks)
    assert [outcome_of(result, sides, seat) for seat in range(1, len(ranks) + 1)] == outcomes.split()


def test_a_folder_is_filtered_by_bot_and_by_outcome():
    folder = played(["Zoé", "=1+1", "c"], options=SHORT)
    rows = exported(folder)
    assert Counter(row["match"] for row in rows) == {match["id"]: match["decisions"] for match in matches()}
    assert {row["outcome"] for row in rows} == {"win", "draw", "loss"}
    assert {(row["bot"], row["outcome"], row["forfeited"]) for row in rows if row["fault"]} == {
        ("=1+1", "loss", True)
    }
    due = [row for row in rows if row["bot"] in ("Zoé", "=1+1") and row["outcome"] != "draw"]
    assert exported(folder, "--bot", "zoe", "--bot", "=1+1", "--outcome", "WIN", "--outcome", "loss") == due
    done = referee("export", folder, "--to", "new/folder/rows.CSV")
    assert f"Wrote {len(rows)} decisions from 12 matches" in done.stdout
    assert "12 of 12 matches read" in done.stderr
    assert '--bot: "d" is not known; use one of: ' in refused("export", folder, "--to", "x.csv", "--bot", "d")
    assert "own files" in refused("export", folder, "--to", folder / "matches.jsonl")


def test_an_arena_gives_its_published_matches_even_of_bots_that_have_left():
    folder = played(["a", "b", "gone"], options=SHORT)
    with open_store(folder) as store:
        state, public = TournamentState.load(store), list(store.records())[1:]
        replace(state, kind=FolderKind.ARENA, bots=state.bots[:2]).save(store)
        PublishedMatches(store).add(record.scheduled.key for record in public)
        store.cut_schedule(1)
    assert list(dict.fromkeys(row["match"] for row in exported(folder))) == [r.result.id for r in public]
    assert {row["bot"] for row in exported(folder, "--bot", "gone")} == {"gone"}


@pytest.mark.long
def test_a_comparison_is_exported():
    flags = ["--max-pairs", 2, "--jobs", 1, "-o", "max_turns=2", "--move-ms", 20_000, "--out", "duel"]
    referee("compare", "greedy", "random", *flags, status=None)
    assert len(exported("duel")) == sum(match["decisions"] for match in matches("duel")) > 0


def awkward_record():
    scheduled = scheduled_match(options=SHORT)
    bots = (BotId("=cmd()", "0"), BotId("@Zoé\u202e", "0"))
    return saved(annotated(play_out(Match(replace(scheduled, bots=bots))), AWKWARD_NOTE))


def test_names_and_notes_stay_text_in_a_csv():
    rows = exported(awkward_record())
    referee("export", "match.json", "--to", "rows.csv")
    with Path("rows.csv").open(encoding="utf-8", newline="") as file:
        cells = list(csv.DictReader(file))
    assert {row["bot"] for row in cells} == {"'=cmd()", "'@Zoé\\u202e"}
    for row, exact in zip(cells, rows, strict=True):
        assert (exact["note"], exact["depth"]) == (AWKWARD_NOTE, exact["step"])
        assert (row["note"], row["evaluation"]) == ('\'=1+1 </script><b>é</b>\\x1b[2J\\x9b\\n"end"', "-0.5")
        for key in "view", "events", "moves", "marks", "bots", "details":
            assert json.loads(row[key]) == exact[key]


def test_parquet_has_the_same_rows_however_many_groups_they_fill(monkeypatch):
    import pyarrow.parquet as pq

    monkeypatch.setattr("referee.authoring.export._PART_DECISIONS", 2)
    monkeypatch.setattr("referee.report.exports.parquet._ROW_GROUP_BYTES", 3000)
    fill_store(Path(), 3)
    for source, row_groups in (".", 3), (awkward_record(), 1):
        rows = exported(source)
        referee("export", source, "--to", "rows.parquet")
        assert pq.read_metadata("rows.parquet").num_row_groups == row_groups
        assert [
            row | {key: json.loads(row[key]) for key in ("view", "events", "details", "options")}
            for row in pq.read_table("rows.parquet").to_pylist()
        ] == rows
    absent = next(word for word in ("win", "draw") if word not in {row["outcome"] for row in rows})
    referee("export", "match.json", "--to", "rows.parquet", "--outcome", absent)
    assert pq.read_table("rows.parquet").shape == (0, len(DecisionRow._fields))


def test_bad_input_is_named_and_changes_no_file(monkeypatch):
    record = saved(random_record(options=SHORT), "record.jsonl")
    Path("good.csv").write_text("good")
    Path("empty").mkdir()
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    for words, cause in [
        ((record, "--to", "rows.xlsx"), "must end in .jsonl, .csv or .parquet, or in .npz"),
        ((record, "--to", "rows.parquet"), "pip install '.[parquet]'"),
        ((record, "--to", record), "is the record to export"),
        ((record, "--to", "good.csv/rows.csv"), "good.csv is not a folder"),
        ((record, "--to", "good.csv", "--bot", "bot 3"), "did you mean bot"),
        ((record, "--to", "good.csv", "--outcome", "tie"), "'win', 'draw', 'loss'"),
        (("empty", "--to", "good.csv"), "is not a results folder"),
        (("missing.json", "--to", "good.csv"), "missing.json"),
    ]:
        assert cause in refused("export", *words)
    assert sorted(path.name for path in Path().iterdir()) == ["empty", "good.csv", record]
    assert Path("good.csv").read_text() == "good"


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv", "rows.parquet"])
def test_an_export_that_stops_halfway_leaves_the_old_file(name):
    fill_store(Path(), 3)
    Path("out").mkdir()
    (target := Path("out", name)).write_text("good")

    def interrupt(done, _):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_to(Path(), target, (), (), interrupt)
    with closing(sqlite3.connect("arena.db")) as db, db:
        db.execute("UPDATE matches SET answers = x'00' WHERE deal = 3")
    assert "is damaged" in refused("export", ".", "--to", target)
    assert [path.read_text() for path in Path("out").iterdir()] == ["good"]


@pytest.mark.long
@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv", "rows.parquet"])
def test_more_matches_take_no_more_memory(name, monkeypatch):
    monkeypatch.setattr("referee.authoring.export._PART_DECISIONS", 16)
    monkeypatch.setattr("referee.report.exports.parquet._ROW_GROUP_BYTES", 50_000)
    fill_store(Path(), 150)
    blocks = []

    def count_blocks(done, _):
        if done in (49, 149):
            gc.collect()
            blocks.append(sys.getallocatedblocks())

    export_to(Path(), Path(name), (), (), count_blocks, jobs=1)
    # Keeping only the result of each of those hundred matches would add thousands.
    assert blocks[1] - blocks[0] < 1000


def test_the_docs_list_every_column_and_their_examples_run():
    assert [name for name in DecisionRow._fields if f"`{name}`" not in PAGE.read_text(encoding="utf-8")] == []
    played(["greedy", "random"], deals=4, options={"max_turns": 20})
    for command in code_blocks(PAGE, "sh")[0].splitlines():
        referee(*shlex.split(command)[1:])
    names = {}
    exec("\n".join(code_blocks(PAGE, "python")), names)
    total = sum(match["decisions"] for match in matches())
    assert names["by_bot"]["decisions"].sum() == len(names["views"]) == total
    assert list(names["from_json"]["match"]) == list(names["decisions"]["match"])
    losses = names["decisions"].query("bot == 'greedy' and outcome == 'loss'")
    assert list(names["from_csv"]["move"]) == list(losses["move"]) != []
