import http.server
import io
import os
import random
import stat
import subprocess
import threading
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from referee.build.archives import unzip, zip_folder
from referee.build.content import list_files
from referee.inputs.errors import InputError
from tests.support.commands import referee, referee_json, refused
from tests.support.folders import matches, quick_bot, results, sdk_bot, tournament
from tests.support.seats import play


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def said(bot):
    (record,) = play(bot, None)
    assert not record.result.faults
    return record.logs[0].text.splitlines()[0]


def test_a_build_runs_once_for_each_content_and_outside_the_authors_folder():
    stamp = ["{python}", "-c", "import os; open('stamp', 'w').write(os.urandom(8).hex())"]
    bot = Path(sdk_bot("mine", "print(open('stamp').read()); return turn.moves[0]", build=stamp))
    first = said("mine")
    for clutter in "target/x", ".venv/x", "debug.log", ".git/HEAD":
        (bot / clutter).parent.mkdir(exist_ok=True)
        (bot / clutter).write_text("x")
    assert said("mine") == first
    (bot / "weights.bin").write_text("1")
    assert said("mine") != first
    assert not (bot / "stamp").exists()
    (bot / ".botignore").write_text("*\n!*.py\n")
    assert list_files(bot) == [".botignore", "bot.py", "bot.toml"]


@pytest.mark.long
def test_one_students_mistake_never_stops_the_class():
    sdk_bot("bots/alice", name="bot")
    sdk_bot("bots/broken", run=None)
    sdk_bot("bots/failing", build=["{python}", "-c", "exit('line 3: oops')"])
    sdk_bot("bots/slow", build=["{python}", "-c", "import time; time.sleep(60)"])
    sdk_bot("bots/other", games=["strategie"])
    Path("bots/bob.zip").write_bytes(zip_folder(Path("bots/alice")))
    source = Path("bots/alice/bot.py").read_text()
    inside = {"projet/bot.toml": 'run = "{python} bot.py"', "projet/bot.py": source, "__MACOSX/._x": ""}
    zipped("bots/Zoé.ZIP", inside)
    sdk_bot("bots/odd", build="mkfifo pipe")
    Path("bots/eve.rar").touch()
    Path("bots/torn.zip").write_text("PK")
    Path("bots/README.md").write_text("not a bot")
    shown = referee("run", tournament(bots=["bots/*"], deals=1, limits={"build_s": 5}))
    assert {row["bot"] for row in results()["standings"]} == {"bot (alice)", "bot (bob)", "Zoé"}
    assert not any(match["faults"] for match in matches())
    causes = {entry["bot"]: entry["cause"] for entry in results()["not_entered"]}
    expected = {"broken": "run: is missing", "failing": "line 3: oops", "slow": "more than 5 s"}
    expected |= {
        "torn": "not a zip",
        "other": "does not play epervier",
        "odd": "left pipe",
        "eve.rar": "or a zip",
    }
    assert causes.keys() == expected.keys()
    assert all(cause in causes[bot] and cause in shown.stdout for bot, cause in expected.items())


def test_a_variant_has_other_arguments_environment_or_git_revision():
    def git(*words):
        subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words], check=True)

    sdk_bot("bots/mine", "print('old'); return turn.moves[0]")
    for words in ("init", "-q"), ("add", "."), ("commit", "-qm", "First"):
        git(*words)
    sdk_bot("bots/mine", "print(sys.argv[1:], os.environ.get('MOOD')); return turn.moves[0]")
    assert said("bots/mine,args=--depth 3,env.MOOD=bold,calm") == "['--depth', '3'] bold,calm"
    assert said("bots/mine,rev=HEAD") == "old"
    result = referee_json(
        "match", "epervier", "bots/mine,rev=HEAD", "bots/mine,args=-x,name=new", "--in-order"
    )
    assert result["bots"] == ["mine @HEAD", "new"]
    assert 'git cannot give bots/mine at "v9"' in refused("check", "bots/mine,rev=v9")


def test_dependencies_are_fetched_once_with_the_network_before_the_build(monkeypatch):
    info = {
        "METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\n",
        "RECORD": "",
    }
    Path("index/tiny").mkdir(parents=True)
    zipped(
        "index/tiny/tiny-1-py3-none-any.whl",
        {"tiny.py": "WORD = 'fetched'"} | {f"tiny-1.dist-info/{k}": v for k, v in info.items()},
    )
    choose = "import tiny; print(tiny.WORD); return turn.moves[0]"
    bot = Path(sdk_bot("needy", choose, dependencies="requirements.txt", build="{python} -c 'import tiny'"))
    (bot / "requirements.txt").write_text("tiny\n")
    handler = partial(http.server.SimpleHTTPRequestHandler, directory="index")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as index:
        threading.Thread(target=index.serve_forever, daemon=True).start()
        for key in [key for key in os.environ if key.startswith("PIP_")]:
            monkeypatch.delenv(key)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{index.server_port}")
        assert said("needy") == "fetched"
        index.shutdown()
    (bot / "notes.txt").write_text("a new version, with the same dependencies")
    assert said("needy") == "fetched"


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../escape": ""}, "escapes its folder"),
        ({"/absolute": ""}, "escapes its folder"),
        ({"a\\..\\..\\b": ""}, "escapes its folder"),
        ({"C:/b": ""}, "escapes its folder"),
        ({link("pointer"): "elsewhere"}, "holds a link"),
        ({"bomb": "0" * (2 << 20)}, "expands to more than the limit of 1 MB"),
        ({"a": "", "a/b": ""}, "needs a folder"),
        ({"n" * 300: ""}, "longer than the limit"),
    ],
)
def test_a_dangerous_archive_is_refused_before_anything_is_written(files, cause):
    with pytest.raises(InputError, match=cause):
        unzip(Path(zipped("bot.zip", {"fine": "x"} | files)), Path("out"), 1 << 20)
    assert not Path("out").exists()


def test_a_damaged_archive_is_unpacked_or_refused_but_never_a_crash():
    whole, lots, unpacked = zip_folder(Path(sdk_bot("mine"))), random.Random(1), 0
    for attempt in range(600):
        data = bytearray(whole)
        for _ in range(3):
            data[lots.randrange(len(data))] = lots.randrange(256)
        with suppress(InputError):
            unzip(io.BytesIO(data), Path(f"out/{attempt}"))
            unpacked += 1
    assert 0 < unpacked < 600


def test_a_build_that_writes_many_files_is_stopped_before_it_fills_the_disk():
    """The files are sparse, so they take no real room."""
    bot = quick_bot("greedy-build", build="{python} build.py")
    Path(bot, "build.py").write_text(
        "import time\nfor name in 'abc':\n    open(name, 'w').truncate(2 << 30)\ntime.sleep(100)\n"
    )
    assert "it wrote more than 4096 MB" in refused("match", "epervier", bot, "random")
