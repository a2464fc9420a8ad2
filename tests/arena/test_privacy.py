"""A secret is planted in every private place of an arena, and looked for in all that the arena tells."""

import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from referee.match.dice import deal_seed
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants, Version
from referee.store.opening import open_store
from referee.store.tournament_state import TournamentState
from tests.support.arenas import invite_class, serving
from tests.support.commands import referee, wait_for
from tests.support.folders import matches, quick_bot, stored, toml
from tests.support.outlets import everything_told, places_that_tell
from tests.support.web_client import Client
from tests.support.zips import write_files, zip_bytes

IN_CLASS_LIST = ["Secretname", "secretmail@example.org", "secret20270042", "secretremark"]
CLASS = f"Name,Email,Student number,Remarks\nAnn {','.join(IN_CLASS_LIST)}\nBob,b@example.org,7,\n"
"""Ann has the secrets, and Bob looks for them."""
IN_FAULTS = ["secretmove", "secretline", "secretcrash"]
IN_MATCHES = ["secretlog", "secretnote", "secmark", *IN_FAULTS]
IN_REFUSED_UPLOAD, IN_LEFT_OUT_BOT, IN_SOURCE = "secretrefusal", "secretbuild", "secretsource"
IN_ORGANISERS_BOTS = ["secrethouse", "secretprogram"]
UPLOAD_ID = "0123456789abcdef"

LEAKY_BOT = """
import json, pathlib, sys, time  # secretsource
folder = pathlib.Path(sys.argv[1])
print(json.dumps({"hello": {}}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if (start := message.get("match_start")) and (folder / "arena/finals").exists():
        (folder / f"seat{start['seat']}").touch()
    if turn := message.get("turn"):
        while len([*folder.glob("seat?")]) == 2 and not (folder / "go").exists():
            time.sleep(0.05)
        print("secretlog", file=sys.stderr, flush=True)
        answer = {"id": turn["id"], "move": turn["moves"][0], "note": "secretnote", "marks": ["secmark"]}
        if (folder / "turns").exists():
            with (folder / "turns").open("a") as turns:
                turns.write(".")
                number = turns.tell() % 4
            if number == 1:
                answer["move"] = "secretmove"
            elif number == 2:
                print("secretline", flush=True)
                continue
            elif number == 3:
                sys.exit("secretcrash")
        print(json.dumps({"answer": answer}), flush=True)
"""
"""Once there is a file `turns`, it makes each kind of fault in turn.

In a final, it plays one seat, and then waits in the other until there is a file `go`.
"""


def failing_build(output):
    manifest = {"run": "{python} bot.py", "build": "{python} -S build.py"}
    return {"bot.toml": toml(manifest), "build.py": f"raise SystemExit({output!r})"}


def enter_bot_that_no_longer_builds(token):
    write_files("arena", {"submissions/gamma.zip": zip_bytes(failing_build(IN_LEFT_OUT_BOT))})
    with open_store(Path("arena")) as store:
        version = Version("gamma", 1, "0" * 64, "submissions/gamma.zip", datetime.now(UTC))
        Entrants(store).add(Entrants(store).entrant(token), "gamma", version)


def seed_of(folder):
    with open_store(Path(folder)) as store:
        return TournamentState.load(store).seed.value


def unplayed_ladder_seeds():
    seed = seed_of("arena")
    with open_store(Path("arena")) as store:
        played, state = next(store.records()).scheduled, ArenaState(store)
        assert played.seed == deal_seed(seed, played.deal)
        return [seed, deal_seed(seed, state.next_deal + 10_000).hex()]


def matches_with_secrets(folder):
    """The ids of a few of Bob's published matches that have every kind of Ann's faults, or None."""
    lines = Path(folder, "matches.jsonl").read_text().splitlines(keepends=True)
    bobs = [line for line in lines if '"beta"' in line and line.endswith("\n")]
    found = [next((line for line in bobs if secret in line), None) for secret in IN_FAULTS]
    return sorted({json.loads(line)["id"] for line in found}) if all(found) else None


def search(arena, token, secrets, ids):
    told = everything_told(arena, token, [*ids, UPLOAD_ID], "alpha")
    assert places_that_tell(told, secrets) == []
    return told


def test_no_secret_reaches_a_stranger_or_another_entrant_and_each_reaches_its_owner():
    ann_token, bob_token = invite_class(CLASS)
    teacher_token = referee("invite", "--organiser", "--out", "arena").stdout.strip()
    enter_bot_that_no_longer_builds(ann_token)
    write_files("bots/broken", failing_build("secrethouse"))
    write_files("bots/lost", {"bot.toml": 'run = "secretprogram"'})
    manifest = {"run": ["{python}", "-S", "bot.py", str(Path.cwd())], "transport": "stdio"}
    write_files("Secretname_tp1", {"bot.toml": toml(manifest), "bot.py": LEAKY_BOT})
    settings = {
        "bots": ["bots/*"],
        "sandbox": "off",  # so that the bot sees the test's files
        "tolerated_faults": 3,
        "deals": 2,
        "clock": {"move_ms": 200_000, "start_ms": 60_000},
        "arena": {"bots_in_final": 2},
        "site": {"logs": True},
        "marks": {"entered": 1, "rank": 1000},
    }
    with serving("--jobs", 1, **settings) as arena:
        ann, teacher = Client(arena, ann_token), Client(arena, teacher_token)
        refused = zip_bytes(failing_build(IN_REFUSED_UPLOAD))
        ann.request(f"/submit?id={UPLOAD_ID}&name=delta", refused, Authorization=f"Bearer {ann_token}")
        assert "Accepted: alpha plays" in arena.submit("Secretname_tp1", ann_token, "--name", "alpha")
        Path("turns").touch()
        arena.submit(quick_bot("beta"), bob_token)
        ids = wait_for(lambda: matches_with_secrets("arena"), seconds=120)
        referee("close", "--out", "arena", "--final")

        secrets = [*IN_CLASS_LIST, *IN_MATCHES, IN_REFUSED_UPLOAD, IN_LEFT_OUT_BOT, IN_SOURCE]
        secrets += [*IN_ORGANISERS_BOTS, *unplayed_ladder_seeds(), ann.cookie.partition("=")[2]]
        secrets += [token.partition(".")[0] for token in (ann_token, teacher_token)]

        # The final has begun, and waits for Ann's bot. Its other tables will play the same deals.
        wait_for(lambda: stored("arena/finals/1"), seconds=120)
        with open_store(Path("arena/finals/1")) as store:
            early = next(store.records())
        finals_seeds = [seed_of("arena/finals/1"), early.scheduled.seed.hex()]
        told = search(arena, bob_token, [*secrets, *finals_seeds], [*ids, early.result.id])
        assert told[f"/replays/{early.result.id}.js"].startswith("404")
        assert json.loads(told["standings --json"])["format"] == "ladder"
        assert '"history"' in told[f"GetRecord {{'id': '{ids[0]}'}}"]

        Path("go").touch()
        wait_for(lambda: "The final is over" in Path("arena.log").read_text(), seconds=120)
        final_ids = [match["id"] for match in matches("arena/finals/1") if "alpha" in match["bots"]]
        search(arena, bob_token, secrets, [*ids, *final_ids])
        told = search(arena, None, secrets, [*ids, *final_ids])
        assert not any(row.get("mark") for row in json.loads(told["standings --json"])["standings"])
        marked = [bot for bot, row in arena.standings("--token", bob_token).items() if row.get("mark")]
        assert marked == ["beta"]
        assert json.loads(told["standings --json"])["not_entered"] == [
            {"bot": bot, "cause": "the cause is not public"} for bot in ("broken", "lost", "gamma")
        ]
        assert "gamma</strong> · the cause is not public" in told["/finals/1/index.html"]
        for detail in "… is not one of the legal moves", "exited with status 1", "in UTF-8: …":
            assert detail in told["/finals/1/bots/alpha.html"]

        for own_ids, planted in (ids, IN_FAULTS), (final_ids, IN_MATCHES):
            records = "".join(ann.request(f"/me/records/{own}.json").text for own in own_ids)
            assert [secret for secret in planted if secret not in records] == []
        anns_page, teachers_page = ann.request("/me").text, teacher.request("/organiser").text
        assert IN_REFUSED_UPLOAD in anns_page
        assert IN_LEFT_OUT_BOT in anns_page
        assert IN_LEFT_OUT_BOT in referee("standings", "--from", arena.address, "--token", ann_token).stdout
        assert not any(secret in anns_page for secret in IN_ORGANISERS_BOTS)
        assert all(secret in teachers_page for secret in (IN_LEFT_OUT_BOT, *IN_ORGANISERS_BOTS))
        grades = teacher.request("/organiser/grades.csv?final=1").text
        assert all(secret in grades for secret in IN_CLASS_LIST)
        (archive,) = Path("arena/submissions").glob("*/secretname*/1.zip")
        assert IN_SOURCE in zipfile.Path(archive, "bot.py").read_text()
