"""The last days of a term: the queue, the deadline, extensions, and finals that stay as they were."""

import csv
import io
import json
from contextlib import ExitStack
from pathlib import Path
from urllib.request import urlopen

import pytest

from referee.inputs.times import read_time
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrants
from referee.store.opening import open_store
from referee.store.uploads import Uploads
from referee.workers.helper_process import default_jobs
from tests.support.arenas import invite, serving
from tests.support.commands import referee, refused, running, wait_for
from tests.support.folders import matches, quick_bot, results, tournament
from tests.support.machine import lacking

pytestmark = pytest.mark.long
PASSED = {"deadline": "2020-01-01 12:00 +01:00", "final_at_deadline": True}


def waiting_bot(folder, text):
    """Its build lasts until the file `go` exists."""
    go = Path("go").resolve()
    Path(quick_bot(folder, build=["{python}", "-S", "build.py"]), "build.py").write_text(
        f"import os, time  # {text}\nwhile not os.path.exists({str(go)!r}): time.sleep(0.1)\n"
    )
    return folder


def bot_that_holds_up_a_final(folder):
    """Once a final has begun, it starts only when the file `go` exists."""
    finals, go = (str(Path(name).resolve()) for name in ("arena/finals", "go"))
    script = Path(quick_bot(folder), "bot.py")
    waiting = f"while os.path.exists({finals!r}) and not os.path.exists({go!r}): time.sleep(0.1)"
    script.write_text(f"import os, time\n{waiting}\n{script.read_text()}")
    return folder


def pending():
    with open_store(Path("arena")) as store:
        return len(Uploads(store).pending())


def logged(text):
    return Path("arena.log").read_text().count(text)


@lacking(not 2 <= default_jobs() <= 8 and "it fills the cores with checks, and needs from 2 to 8")
def test_a_slow_build_holds_up_nobody_and_the_queue_outlasts_a_kill():
    cores = default_jobs()
    *slow, ann = (invite(f"student {number}") for number in range(cores + 1))
    with serving(sandbox="off") as arena, ExitStack() as stack:

        def send(bot, token):
            count = pending()
            sender = stack.enter_context(running("submit", bot, "--to", arena.address, "--token", token))
            wait_for(lambda: pending() > count)
            return sender

        for number, token in enumerate(slow[1:]):
            send(waiting_bot(f"slow{number}", number), token)
        assert "It is entered for student" in arena.submit(quick_bot("mine"), ann)
        send(waiting_bot("last", "last"), slow[0])
        told = send(quick_bot("mine", "moves[-1]"), ann).stderr
        assert "Submitting for student" in told.readline()
        assert "number 1 in the queue" in told.readline()
    Path("go").touch()
    with serving(sandbox="off", arena=PASSED) as arena:
        wait_for(lambda: logged("The final is over"), 120)
    assert len(results("arena/final")["standings"]) == cores + 2
    assert f"student {cores},mine,2," in Path("arena/finals/1/grades.csv").read_text()


def test_the_final_waits_for_an_extension_survives_a_revocation_and_is_never_replaced():
    ann, bob = invite("Ann"), invite("Bob")
    settings = {"sandbox": "off", "clock": {"move_ms": 200_000, "start_ms": 60_000}}
    with serving(**settings) as arena:
        for bot, token in (quick_bot("old"), ann), (quick_bot("new"), ann), (quick_bot("gone"), bob):
            arena.submit(bot, token)
        assert "no bot of yours" in refused("withdraw", "new", "--from", arena.address, "--token", bob)
        referee("withdraw", "gone", "--from", arena.address, "--token", bob)
    referee("extend", "bob", "--out", "arena", "--hours", 1)

    with serving(arena=PASSED, deals=4, **settings) as arena:
        assert "since the deadline was 2020-01-01 12:00" in arena.submit("old", ann, status=2)
        assert "submissions are closed" in refused("withdraw", "new", "--from", arena.address, "--token", ann)
        arena.submit(bot_that_holds_up_a_final("late"), bob)
        arena.wait_for_matches("late")
        with open_store(Path("arena")) as store:
            assert ArenaState(store).final_number is None
            Deadlines(store).extend(Entrants(store).named("Bob"), read_time("2020-01-03 12:00 +01:00"))
        assert "since your extension ended on 2020-01-03 12:00" in arena.submit("late", bob, status=2)
        wait_for(lambda: logged("The final begins"))
        wait_for(lambda: json.load(urlopen(arena.url + "live.json"))["final"] == 1)
    assert not Path("arena/final").exists()
    referee("invite", "Bob", "--out", "arena", "--revoke")
    Path("go").touch()

    with serving(arena=PASSED, deals=1, **settings) as arena:
        wait_for(lambda: logged("The final is over"), 120)
        first = results("arena/final")
        assert {row["bot"]: row["matches"] for row in first["standings"]} == {
            "house": 16,
            "new": 16,
            "late": 16,
        }
        referee("close", "--out", "arena", "--final", "--again")
        wait_for(lambda: logged("The final is over") == 2)
        assert urlopen(arena.url).url == arena.url + "finals/2/"
        old_id = matches("arena/finals/1")[0]["id"]
        assert b"showReplay" in urlopen(f"{arena.url}final/replays/{old_id}.js").read()
    assert results("arena/finals/1") == first
    assert results("arena/final") == results("arena/finals/2") != first
    for number, bots in (1, ["new", "late"]), (2, ["new", ""]):
        referee("verify", f"arena/finals/{number}")
        graded = csv.DictReader(io.StringIO(referee("grades", "--out", "arena", "--final", number).stdout))
        assert [row["bot"] for row in graded] == bots


def test_another_seat_count_begins_a_season_and_another_game_is_refused():
    bots = [quick_bot(name) for name in "abc"]
    with serving(bots=bots) as arena:
        arena.wait_for_matches("a")
    assert "invite --from arena" in refused("serve", tournament(game="strategie"), "--out", "arena")
    with serving(bots=bots, seats=3) as arena:
        assert logged("Season 2 begins, since the file has changed (seats)")
        arena.wait_for_matches("a")
        assert b"Season 2" in urlopen(arena.url + "status.json").read()
        arena.process.terminate()
        arena.process.wait(60)
    assert {len(match["bots"]) for match in matches("arena")} == {3}


def test_a_trial_final_with_nobody_invited_leaves_an_arena_that_a_later_deadline_opens():
    with serving(bots=[quick_bot("a"), quick_bot("b")], arena=PASSED):
        wait_for(lambda: logged("The final is over"), 120)
    ann = invite("Ann")
    with serving(bots=["a"], arena=PASSED | {"deadline": "2999-01-01 12:00 UTC"}) as arena:
        assert "Accepted: b (Ann) plays" in arena.submit("b", ann)
        arena.submit(quick_bot("mine"), ann)
    assert "is the name of a bot of Ann" in refused("serve", tournament(bots=["a", "mine"]), "--out", "arena")
