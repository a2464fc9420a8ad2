import json
import os
import shutil
import signal
import threading
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from referee.arena.ladder.matchmaking import Matchmaker
from referee.build.archives import zip_folder
from referee.match.scheduled import BotId
from referee.stats.estimate import Estimate
from referee.v1.arena_pb2 import GetRecordRequest, ListMatchesRequest, SubmitRequest
from referee.v1.arena_pb2_grpc import ArenaServiceStub
from tests.support.arenas import invite, serving
from tests.support.commands import alive, referee, refused, running, wait_for
from tests.support.folders import matches, quick_bot, results, sdk_bot, stored, tournament


def talker(folder, word):
    return quick_bot(folder, f"print({word!r}, file=sys.stderr) or moves[0], note={word + ' note'!r}")


@pytest.mark.long
def test_a_season_from_the_first_submission_through_a_crash_to_the_final():
    ann, bob = invite("Ann"), invite("Bob")
    with serving() as arena:
        assert "Accepted: mine plays as version 1." in arena.submit(talker("ann/mine", "ann's secret"), ann)
        assert "Accepted: mine (Bob) plays" in arena.submit(talker("bob/mine", "bob's secret"), bob)
        first = arena.wait_for_matches("mine")
        refusal = arena.submit(quick_bot("worse/mine", "'z9'"), ann, status=1)
        assert "is not one of the legal moves" in refusal
        assert arena.wait_for_matches("mine", first["matches"] + 6)["hash"] == first["hash"]

        referee("download", "--from", arena.address, "--token", ann)
        records = [path.read_text() for path in Path("records").iterdir()]
        assert any("mine (Bob)" in record for record in records)
        assert all("ann's secret" in record and "bob's secret" not in record for record in records)
        assert all("ann's secret note" in record for record in records)
        referee("export", "arena", "--to", "bob.jsonl", "--bot", "mine (Bob)")
        assert "bob's secret note" in Path("bob.jsonl").read_text()
        referee("verify", next(Path("records").iterdir()))
        with grpc.insecure_channel(arena.address) as channel, pytest.raises(grpc.RpcError, match="NOT_FOUND"):
            listed = map(
                json.loads, ArenaServiceStub(channel).ListMatches(ListMatchesRequest(bot="house")).json
            )
            anns = next(match["id"] for match in listed if "mine" in match["bots"])
            ArenaServiceStub(channel).GetRecord(
                GetRecordRequest(id=anns), metadata=[("authorization", f"Bearer {bob}")]
            )
        assert b"secret" not in urlopen(f"{arena.url}replays/{anns}.js").read()
        for private in "arena.db", "..%2Farena.db", "matches.jsonl", "submissions/":
            with pytest.raises(HTTPError, match="404"):
                urlopen(arena.url + private)

        assert "version 2." in arena.submit(talker("ann/mine", "better"), ann)
        finished, tree = stored("arena"), psutil.Process(arena.process.pid).children(recursive=True)
    wait_for(lambda: not alive(tree))
    assert stored("arena") >= finished
    assert len(list(Path("arena/submissions").rglob("*.zip"))) == 3

    with serving() as arena:
        assert arena.wait_for_matches("mine")["hash"] != first["hash"]
        download_final = ("download", "--from", arena.address, "--token", bob, "--final", "--out", "finals")
        assert "no final has been called" in refused(*download_final)
        referee("close", "--out", "arena", "--final")
        assert "submissions are closed" in arena.submit("ann/mine", ann, status=2)
        wait_for(lambda: "The final is over" in Path("arena.log").read_text())
        assert {bot: row["matches"] for bot, row in arena.standings().items()} == dict.fromkeys(
            ["house", "mine", "mine (Bob)"], 4
        )
        assert b"Leaderboard" in urlopen(arena.url + "final/").read()
        first_seed = results("arena/final")["seed"]
        referee("close", "--out", "arena", "--reopen")
        referee("close", "--out", "arena", "--final")
        wait_for(lambda: Path("arena.log").read_text().count("The final is over") == 2)
        assert results("arena/final")["seed"] not in (first_seed, None)
        referee(*download_final)
        records = {path.stem: path.read_text() for path in Path("finals").iterdir()}
        assert records.keys() == {m["id"] for m in matches("arena/final") if "mine (Bob)" in m["bots"]}
        assert all("bob's secret" in record and "better" not in record for record in records.values())
        referee("invite", "Bob", "--out", "arena", "--revoke")
        assert "was revoked" in arena.submit("bob/mine", bob, status=2)
        arena.process.send_signal(signal.SIGTERM)
        assert arena.process.wait(30) == 0
    assert ann[:20] not in Path("arena.log").read_text()
    assert results("arena")["seed"] is None
    referee("verify", "arena")
    assert "holds an arena" in refused("run", tournament(), "--out", "arena")
    referee("verify", "arena/final")


def test_what_is_past_a_limit_is_refused_by_that_limits_name():
    ann = invite("Ann")
    limits = {
        "upload_mb": 1,
        "unpacked_mb": 2,
        "upload_s": 4,
        "submissions_per_hour": 7,
        "bots_per_entrant": 1,
    }
    with serving(arena=limits, bots=[]) as arena, grpc.insecure_channel(arena.address) as channel:

        def upload(parts):
            return str(
                list(ArenaServiceStub(channel).Submit(parts, metadata=[("authorization", f"Bearer {ann}")]))
            )

        Path(quick_bot("heavy"), "weights").write_bytes(os.urandom(2 << 20))
        assert "larger than upload_mb" in arena.submit("heavy", ann, status=2)
        Path("heavy/weights").write_bytes(bytes(3 << 20))
        assert "expands to more than the limit of 2 MB" in arena.submit("heavy", ann, status=1)
        with zipfile.ZipFile("escape.zip", "w") as archive:
            archive.writestr("../bot.toml", "")
        assert "escapes its folder" in upload(iter([SubmitRequest(chunk=Path("escape.zip").read_bytes())]))
        reading, writing = os.pipe()
        with pytest.raises(grpc.RpcError, match="upload_s"):
            upload(SubmitRequest(chunk=os.read(reading, 1)) for _ in range(1))
        os.close(writing)
        Path(quick_bot("needy", dependencies="requirements.txt"), "requirements.txt").touch()
        assert "does not allow fetching" in arena.submit("needy", ann, status=1)
        Path(quick_bot("one"), ".botignore").write_text("*a" * 20 + "*b")
        Path("one", "a" * 60).touch()
        assert "4 wildcards at most" in arena.submit("one", ann, status=2)
        archive = Path(shutil.make_archive("one", "zip", "one")).read_bytes()
        assert "accepted: true" in upload(iter([SubmitRequest(name="one", chunk=archive)]))
        assert "bots_per_entrant is 1" in arena.submit(quick_bot("two"), ann, status=1)
        assert "submissions_per_hour is 7" in arena.submit("two", ann, status=2)
        request = health_pb2.HealthCheckRequest(service="referee.v1.ArenaService")
        assert (
            health_pb2_grpc.HealthStub(channel).Check(request).status
            == health_pb2.HealthCheckResponse.SERVING
        )


@pytest.mark.long
def test_a_remote_bot_gets_its_latency_never_meets_a_deal_twice_and_comes_back_after_a_break():
    ann = invite("Ann")
    slow = sdk_bot("slow", "time.sleep(1.2 * (turn.id == 2)); return turn.moves[0]")
    keys = {"clock": {"move_ms": 800, "start_ms": 60_000}, "arena": {"latency_ms": 5000}, "deals": 2}
    with serving(**keys) as arena, running("connect", slow, "--to", arena.address, "--token", ann) as relay:
        before = arena.wait_for_matches("Ann (remote)", 4)
        assert not before["faults"]
        arena.process.send_signal(signal.SIGTERM)
        arena.process.wait(30)
        played = matches("arena")
        with serving(listen=arena.address, **keys) as again:
            again.wait_for_matches("Ann (remote)", len(played) + 6)
            referee("invite", "Ann", "--out", "arena", "--revoke")
            assert relay.wait(60) == 2
        assert "trying again" in relay.stderr.read()
    assert len({match["deal"] for match in played}) == len(played)
    assert {match["bots"].index("house") for match in played} == {0, 1}


def test_the_newest_and_least_certain_bot_plays_first_and_a_settled_ladder_slows_down():
    sure, unsure, new, newest = (BotId(name, "hash") for name in ("sure", "unsure", "new", "newest"))
    matchmaker = Matchmaker()
    matchmaker.count([sure, unsure], 100)
    matchmaker.rate({sure: Estimate.around(0, 20), unsure: Estimate.around(0, 90)})
    assert matchmaker.table([unsure, sure], 2)[0] == unsure
    assert matchmaker.table([sure, unsure, new, newest], 2) == (newest, new)
    assert matchmaker.rest_s([sure, unsure]) == 0
    matchmaker.count([sure, unsure], 1000)
    assert matchmaker.rest_s([sure, unsure]) > matchmaker.rest_s([sure, new]) == 0


def test_a_new_bot_first_meets_the_opponents_that_marks_are_given_for():
    house, rival, new = (BotId(name, "hash") for name in ("house", "rival", "new"))
    matchmaker = Matchmaker(named_opponents=["house"])
    matchmaker.rate({house: Estimate.around(-900, 20), rival: Estimate.around(0, 20)})
    assert matchmaker.table([house, rival, new], 2) == (new, house)
    matchmaker.count([new, house], 20)
    assert matchmaker.table([house, rival, new], 2) == (new, rival)


def test_an_upload_that_ends_after_the_closing_is_refused_and_a_bad_final_stops_nothing():
    ann, closed = invite("Ann"), threading.Event()

    def parts():
        yield SubmitRequest(chunk=zip_folder(Path(quick_bot("late"))))
        closed.wait(60)

    with (
        serving(format="gauntlet", challengers=["nobody"]) as arena,
        grpc.insecure_channel(arena.address) as channel,
    ):
        call = ArenaServiceStub(channel).Submit(parts(), metadata=[("authorization", f"Bearer {ann}")])
        arena.submit(quick_bot("early"), ann)
        referee("close", "--out", "arena", "--final")
        wait_for(lambda: "The final cannot be played" in Path("arena.log").read_text())
        closed.set()
        with pytest.raises(grpc.RpcError, match="submissions are closed"):
            list(call)
        assert "late" not in arena.standings()
