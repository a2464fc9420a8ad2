"""Work that is spread over the cores gives what one core gives."""

import asyncio
import os
import sqlite3
import traceback
import zipfile
from contextlib import closing
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil
import pytest

from referee import api
from referee.api._records import write_outputs_again
from referee.match.replay import MismatchError
from referee.report.verify_outputs import verify_path
from referee.workers import helper_pool
from referee.workers.helper_process import HelperLostError
from tests.support.commands import alive, wait_for
from tests.support.folders import matches
from tests.support.played import played


def spin(helpers):
    """The beginning of some work that would repay the helpers' start."""
    busy = "import time\nend = time.thread_time() + 0.05\nwhile time.thread_time() < end: pass"
    return list(helpers.map(exec, [(busy,)] * 3, 1000))


def start(helpers):
    """Wait until the helpers do the work."""
    spin(helpers)
    wait_for(lambda: os.getpid() not in helpers.map(os.getpid, [()], 1))
    return helpers


def test_little_work_or_one_job_starts_no_helper():
    before = psutil.Process().children()
    with helper_pool.HelperPool(2) as two, helper_pool.HelperPool(1) as one:
        assert list(two.map(abs, [(-n,) for n in range(50)], 50)) == list(range(50))
        assert spin(one) == [None] * 3
        assert set(psutil.Process().children()) <= set(before)


def test_helpers_keep_the_order_read_only_a_little_ahead_and_end_with_the_block_even_in_a_notebook():
    async def as_in_a_notebook():
        with helper_pool.HelperPool(2) as helpers:
            numbers = count()
            results = start(helpers).map(abs, ((-n,) for n in numbers), 1 << 30)
            assert list(islice(results, 5000)) == list(range(5000))
            assert next(numbers) < 8000

            results = helpers.map(Path.read_text, [(Path(__file__),), (Path("missing"),)], 2)
            assert next(results).startswith('"""Work')
            with pytest.raises(FileNotFoundError) as raised:
                next(results)
            assert "read_text" in [frame.name for frame in traceback.extract_tb(raised.tb)]
            return [psutil.Process(pid) for pid in helpers.map(os.getpid, [()] * 5, 5)]

    processes = asyncio.run(as_in_a_notebook())
    wait_for(lambda: not alive(processes))


def test_a_dead_helper_is_named_and_spoils_no_later_work():
    with helper_pool.HelperPool(2) as helpers:
        with pytest.raises(HelperLostError, match=r"status 7.*--jobs"):
            list(start(helpers).map(os._exit, [(7,)], 1))
        assert list(helpers.map(abs, [(-1,)] * 9, 9)) == [1] * 9


@pytest.mark.long
def test_helpers_verify_export_and_draw_exactly_as_one_core_does(monkeypatch):
    cup = played(["greedy", "random"], deals=6, options={"max_turns": 20})
    chess = played(["one", "two"], "chess", game="openspiel:chess", deals=1)
    go = played(["one", "two"], "go", game="openspiel:go", deals=1, options={"board_size": 5})
    monkeypatch.setattr("referee.authoring.export._PART_DECISIONS", 50)
    exports = {"a.jsonl": cup, "a.csv": cup, "a.parquet": cup, "a.npz": cup, "a.pgn": chess, "a.sgf": go}

    def outputs():
        assert [verify_path(folder, jobs=1) for folder in (cup, chess)] == [12, 2]
        sizes = {name: api.export(folder, name, jobs=1) for name, folder in exports.items()}
        write_outputs_again(cup, print, jobs=1)
        return sizes, [
            path.read_bytes() for path in (*map(Path, exports), *sorted(cup.glob("site/replays/*")))
        ]

    sizes, files = outputs()
    assert zipfile.ZipFile("a.npz").testzip() is None
    assert len(np.load("a.npz")["observations"]) == sizes["a.npz"].decisions > 200
    with helper_pool.HelperPool(2) as helpers:
        started_map = start(helpers).map
        monkeypatch.setattr(helper_pool.HelperPool, "map", lambda _, *arguments: started_map(*arguments))
        with monkeypatch.context() as patch:
            patch.setattr(helper_pool, "starmap", lambda *_: pytest.fail("a helper could not do its work"))
            assert outputs() == (sizes, files)
        with closing(sqlite3.connect(cup / "arena.db")) as db, db:
            db.execute("UPDATE matches SET answers = x'00' WHERE deal > 3")
        with pytest.raises(MismatchError, match=matches()[6]["id"]):
            verify_path(cup)
