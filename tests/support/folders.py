"""Tournament files, bot folders and results, in the test's own folder."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from textwrap import dedent, indent


def toml(table):
    def value(item):
        if isinstance(item, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {value(v)}" for key, v in item.items()) + "}"
        if isinstance(item, list):
            return "[" + ", ".join(map(value, item)) + "]"
        return json.dumps(item)

    return "".join(f"{key} = {value(item)}\n" for key, item in table.items() if item is not None)


def tournament(path="cup.toml", *, for_a_release=False, **keys):
    """The clock is wide, so that a busy machine fails no test. No match is analysed unless `site` asks."""
    usual = {"game": "epervier", "deals": 2, "seed": 1, "bots": ["greedy", "random"]}
    site = keys.setdefault("site", {"replays": 2})
    if isinstance(site, dict) and not for_a_release:  # release 0.1.0 refuses the key
        keys["site"] = {"analysis_s": 0} | site
    Path(path).write_text(toml(usual | {"clock": {"move_ms": 20_000, "start_ms": 60_000}} | keys))
    return path


def sdk_bot(folder, choose="return turn.moves[0]", **manifest):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bot.toml").write_text(toml({"run": "{python} bot.py"} | manifest))
    (folder / "bot.py").write_text(
        "import os, sys, time\nfrom referee.sdk import Bot\n"
        f"class Mine(Bot):\n    def choose(self, turn):\n{indent(dedent(choose), ' ' * 8)}\nMine().run()\n"
    )
    return folder.as_posix()


def quick_bot(folder, choice="moves[0]", **manifest):
    """Over stdio and without the SDK, so it starts at once."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bot.toml").write_text(toml({"run": "{python} -S bot.py", "transport": "stdio"} | manifest))
    (folder / "bot.py").write_text(
        "import json, os, sys\n"
        "print(json.dumps({'hello': {}}), flush=True)\n"
        "for line in sys.stdin:\n"
        "    if turn := json.loads(line).get('turn'):\n"
        "        moves = turn['moves']\n"
        f"        print(json.dumps(dict(answer=dict(id=turn['id'], move={choice}))), flush=True)\n"
    )
    return folder.as_posix()


def results(folder="results/cup"):
    return json.loads(Path(folder, "results.json").read_text())


def matches(folder="results/cup"):
    return [json.loads(line) for line in Path(folder, "matches.jsonl").read_text().splitlines()]


def stored(folder="results/cup"):
    """How many matches were ever played there."""
    try:
        with closing(sqlite3.connect(f"file:{folder}/arena.db?mode=ro", uri=True)) as db:
            return db.execute("SELECT count(*) FROM matches").fetchone()[0]
    except sqlite3.OperationalError:
        return 0
