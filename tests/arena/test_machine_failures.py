"""The machine fails at each step from an upload to its grade, and no student pays. One arena meets it all."""

import csv
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest

from referee.store.arena_state import ArenaState
from referee.store.opening import open_store
from tests.support.arenas import invite
from tests.support.commands import COMMAND, referee, referee_json, running, wait_for
from tests.support.folders import matches, quick_bot, results, tournament
from tests.support.package_index import package_index

pytestmark = [pytest.mark.long, pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")]

UNCHECKED = "an upload that arrived in time is not checked yet"
GATED_BUILD = "touch gate; while [ -f gate ]; do sleep 0.05; done; test -f bot.py"


class Course:
    """An arena, and the student whose turn it is. The log is read from a pipe, which no full disk stops."""

    def __init__(self, index):
        self.folder, self.index, self.log, self.student = Path.cwd(), index, "", None
        keys = {"deals": 1, "seed": None, "options": {"max_turns": 1}, "site": {"replays": 0}}
        tournament(bots=[quick_bot("house")], arena={"fetch_dependencies": True}, **keys)
        self.start()

    def start(self):
        flags = ("--out", "arena", "--listen", "127.0.0.1:0", "--allow-unsandboxed-uploads", "--jobs", "1")
        self.server = subprocess.Popen([*COMMAND, "serve", "cup.toml", *flags], stderr=subprocess.PIPE)
        self.log = ""
        self._reader = threading.Thread(target=self._read_log, daemon=True)
        self._reader.start()
        self.address, self.url = self.logs(r"(?s)connect to (\S+).*The site is at (\S+)\n").groups()

    def _read_log(self):
        for line in self.server.stderr:
            self.log += line.decode()

    def kill(self):
        self.server.kill()
        self.server.wait()
        self._reader.join(60)

    def enrol(self, student):
        if self.student:
            referee("invite", self.student, "--out", "arena", "--revoke")
        referee("close", "--out", "arena", "--reopen")
        self.student, self.token = student, invite(student)
        self.log, self.final, self.index.failure = "", None, None

    def bot(self, **manifest):
        Path(quick_bot(self.student, **manifest), "requirements.txt").write_text(f"tiny # {self.student}")
        return Path(self.student)

    @property
    def _submit(self):
        return "submit", self.student, "--to", self.address, "--token", self.token

    def submit(self, status=0):
        return referee(*self._submit, status=status).stderr

    def submitting(self):
        return running(*self._submit)

    def until(self, condition):
        """Every build is let through its gate meanwhile."""

        def holds():
            assert self.server.poll() is None, self.log
            for gate in self.gates():
                gate.unlink(missing_ok=True)
            return condition()

        return wait_for(holds, 120)

    def gates(self):
        with suppress(OSError):
            return list(Path("cache").glob("homes/*/*/work/bot/gate"))
        return []

    def logs(self, pattern):
        return self.until(lambda: re.search(pattern, self.log))

    def processes(self, module=""):
        found = []
        for process in psutil.Process(self.server.pid).children():
            with suppress(psutil.Error):
                found += [process] * (module in " ".join(process.cmdline()))
        return found

    @contextmanager
    def full_disk(self, room=0):
        """The server's writes fail past that size, and so do those of a report process that it starts."""

        def limit(processes, size):
            for process in processes:
                with suppress(psutil.Error):
                    process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

        limit([psutil.Process(self.server.pid)], room)
        try:
            yield
            assert urlopen(self.url).status == 200
        finally:
            limit([psutil.Process(self.server.pid)], psutil.RLIM_INFINITY)
            limit(self.processes(), psutil.RLIM_INFINITY)

    def lose_cache(self):
        shutil.rmtree(Path("cache").rename(f"lost cache of {self.student}"), ignore_errors=True)

    def call_final(self, *flags):
        referee("close", "--out", "arena", "--final", *flags)
        with open_store(Path("arena")) as store:
            self.final = Path("arena/finals", str(ArenaState(store).final_number))
        return self.final

    def next_final(self):
        with open_store(Path("arena")) as store:
            folder = Path("arena/finals", str((store.metadata("finals") or 0) + 1))
        folder.mkdir(parents=True)
        return folder

    def grade(self, *flags):
        rows = csv.DictReader(referee("grades", "--out", "arena", *flags).stdout.splitlines())
        return next(row for row in rows if row["entrant"] == self.student)

    def ladder_matches(self):
        rows = referee_json("standings", "--from", self.address)["standings"]
        return sum(row["matches"] for row in rows if row["bot"] == self.student)

    def expect_postponement(self):
        """The student is told, the grades say so, and the final waits."""
        assert "It is kept" in self.submit(status=3)
        final = self.call_final()
        self.logs(f"The final waits for the upload of {self.student}")
        assert self.grade("--ladder")["note"] == UNCHECKED
        assert not final.exists()


@contextmanager
def moved_away(path):
    kept = path.rename("moved away")
    yield
    kept.rename(path)


def receive(course):
    course.bot()
    with course.full_disk():
        assert "disk is full" in course.submit(status=3)
        with pytest.raises(HTTPError, match="503"):
            urlopen(f"{course.url}sign-in", f"token={course.token}".encode())
    course.submit()


def store(course):
    course.bot()
    with course.full_disk(room=2000):  # the zip fits, and its row in the store does not
        assert "disk is full" in course.submit(status=3)
    assert not list(Path("arena/waiting").iterdir())
    course.submit()


def unpack(course):
    (course.bot() / "weights").write_bytes(bytes(17 << 20))
    with course.full_disk(room=16 << 20):
        course.expect_postponement()


def fetch(course):
    course.bot(dependencies="requirements.txt")
    course.index.failure = 503
    course.expect_postponement()
    course.index.failure = None


def build(course):
    course.bot(build=["sh", "-c", GATED_BUILD])
    with course.submitting() as sender:
        wait_for(course.gates)
        course.call_final()
        course.lose_cache()
        course.logs("could not be checked")
        course.until(lambda: sender.poll() is not None)
        assert "Accepted" in sender.stdout.read()


def build_and_kill(course):
    course.bot(build=["sh", "-c", GATED_BUILD])
    with course.submitting():
        wait_for(course.gates)
        course.call_final()
        course.kill()
    assert course.grade("--ladder")["note"] == UNCHECKED
    (zipped,) = Path("arena/waiting").iterdir()
    zipped.rename(zipped.with_stem(zipped.stem.partition("-")[0]))  # as release 0.2.0 named it
    course.start()


def trial(course):
    script = course.bot(build=["sh", "-c", GATED_BUILD]) / "bot.py"
    script.write_text(
        "import os, time\nwhile os.path.exists('hold'): time.sleep(0.05)\nopen('bot.py')\n"
        + script.read_text()
    )
    with course.submitting():
        wait_for(course.gates)[0].rename(course.gates()[0].with_name("hold"))
        wait_for(lambda: list(Path("cache").glob("builds/*/*/bot/hold")))
        course.lose_cache()
        course.logs("could not be checked")


def accept(course):
    course.bot()
    Path("arena/submissions").mkdir(exist_ok=True)
    with moved_away(folder := Path("arena/submissions")):
        folder.touch()
        course.expect_postponement()
        folder.unlink()


def ladder_match(course):
    course.bot()
    course.submit()
    course.until(course.ladder_matches)
    course.lose_cache()
    for worker in course.processes("referee.workers.worker"):
        worker.kill()
    course.logs(f"The cache has lost {course.student}")
    played = course.ladder_matches()
    course.until(lambda: course.ladder_matches() > played + 2)


def store_a_match(course):
    course.bot()
    course.submit()
    with course.full_disk():
        course.logs("The arena cannot play")
        played = course.ladder_matches()
    course.until(lambda: course.ladder_matches() > played + 2)


def publish(course):
    course.bot()
    with moved_away(page := Path("arena/results.json")):
        page.mkdir()
        course.submit()
        course.logs("The pages cannot be written")
        page.rmdir()
    course.until(course.ladder_matches)


def close(course):
    """The arena is down when it is closed, and comes back without its cache or the package index."""
    course.bot(dependencies="requirements.txt")
    course.submit()
    course.until(course.ladder_matches)
    course.kill()
    course.call_final()
    course.lose_cache()
    course.index.failure = 429
    course.start()
    assert int(course.grade("--ladder")["matches"]) > 0
    course.logs("The final waits: .*package index is down")
    course.index.failure = None


def build_for_the_final(course):
    course.bot()
    course.submit()
    with moved_away(Path("arena/submissions")):
        course.lose_cache()
        course.call_final()
        course.logs("The final waits: .*cannot be read")


def matches_of_the_final(course):
    script = course.bot() / "bot.py"
    script.write_text(f"import time\ntime.sleep(2)\n{script.read_text()}")
    course.submit()
    course.call_final()
    course.logs("The final begins")
    with course.full_disk():
        course.logs("Trying again")


def publish_the_final(course):
    course.bot()
    course.submit()
    (page := course.next_final() / "results.json").mkdir()
    course.call_final()
    course.logs("The final waits: its pages could not be written")
    page.rmdir()


def grades(course):
    course.bot()
    course.submit()
    (sheet := course.next_final() / "grades.csv").mkdir()
    course.call_final()
    course.logs("The final waits: .*grades.csv")
    sheet.rmdir()


STEPS = [
    *(receive, store, unpack, fetch, build, build_and_kill, trial, accept),
    *(ladder_match, store_a_match, publish, close),
    *(build_for_the_final, matches_of_the_final, publish_the_final, grades),
]


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(tmp_path_factory.mktemp("course"))
        monkeypatch.setenv("REFEREE_CACHE", os.fspath(Path("cache").resolve()))
        with package_index(monkeypatch) as index:
            course = Course(index)
            yield course
            course.kill()


@pytest.fixture
def course(shared_course, monkeypatch):
    monkeypatch.chdir(shared_course.folder)
    return shared_course


@pytest.mark.parametrize("fail", STEPS)
def test_no_student_pays_for_a_failure_at(fail, course):
    course.enrol(student := fail.__name__.replace("_", ""))  # a nickname, which its bot may have too
    fail(course)
    final = course.final or course.call_final()
    course.logs("The final is over")
    grade = course.grade()
    assert (grade["bot"], grade["version"], grade["matches"], grade["note"]) == (student, "1", "2", "")
    assert student in (final / "grades.csv").read_text()
    assert [match["faults"] for match in matches(final)] == [[], []]
    assert not any(row["faults"] for row in results("arena")["standings"])
    assert "Traceback" not in course.log


def test_an_entrant_may_send_another_upload_and_the_organiser_may_stop_waiting(course):
    course.enrol("earlier")
    course.bot()
    course.submit()
    course.bot(dependencies="requirements.txt")
    course.index.failure = 503
    for _ in range(2):
        assert "It is kept" in course.submit(status=3)
    course.call_final("--no-wait")
    course.logs("The final is over")
    assert [course.grade()[key] for key in ("version", "matches", "note")] == ["1", "2", UNCHECKED]
    course.index.failure = None
    course.logs("earlier, version 3")
