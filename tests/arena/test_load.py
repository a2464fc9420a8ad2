import asyncio
from pathlib import Path

import grpc
import pytest

from referee.build.archives import zip_folder
from referee.v1.arena_pb2 import SubmitRequest, WatchRequest
from referee.v1.arena_pb2_grpc import ArenaServiceStub
from tests.support.arenas import serving
from tests.support.commands import referee, wait_for
from tests.support.folders import matches, quick_bot


@pytest.mark.long
def test_50_entrants_submit_at_once_while_200_spectators_watch():
    Path("class.csv").write_text("".join(f"entrant {number}\n" for number in range(51)))
    rows = referee("invite", "class.csv", "--out", "arena").stdout.splitlines()[1:]
    staller, *tokens = (row.split(",")[1] for row in rows)
    archive = zip_folder(Path(quick_bot("mine")))

    async def submit(stub, token, number):
        parts = iter([SubmitRequest(name=f"bot {number}", chunk=archive)])
        return [news async for news in stub.Submit(parts, metadata=[("authorization", f"Bearer {token}")])][
            -1
        ].verdict

    async def watch(call):
        while not (snapshot := await call.read()).matches or snapshot.edition < 4:
            pass
        return snapshot.matches[0].view.WhichOneof("game")

    async def crowd(address):
        channels = [
            grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) for _ in range(25)
        ]
        stubs = [ArenaServiceStub(channel) for channel in channels] * 8
        await (
            stubs[0]
            .Submit(metadata=[("authorization", f"Bearer {staller}")])
            .write(SubmitRequest(chunk=b"P"))
        )
        spectators = [stub.Watch(WatchRequest()) for stub in stubs]  # half of them never read
        seen = asyncio.gather(*map(watch, spectators[:100]))
        verdicts = await asyncio.gather(*map(submit, stubs, tokens, range(50)))
        await seen
        await asyncio.gather(*(channel.close() for channel in channels))
        return verdicts, seen.result()

    with serving(clock={"move_ms": 250, "start_ms": 60_000}, options={"max_turns": 1}) as arena:
        verdicts, seen = asyncio.run(crowd(arena.address))
        assert [verdict.accepted for verdict in verdicts] == [True] * 50
        assert set(seen) == {"epervier"}
        wait_for(
            lambda: len(table := arena.standings()) == 51 and all(row["matches"] for row in table.values()),
            120,
        )
    assert [match for match in matches("arena") if match["faults"]] == []
