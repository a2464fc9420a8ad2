"""A decision in a tournament, beside the bare cost of carrying the same bytes and applying the rules."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time

import grpc

from benchmarks import kaggle, running
from benchmarks.method import Row, at_most, interleaved
from referee.match.match import Match
from referee.match.record import PlayedBy
from referee.match.replay import decisions
from referee.protocol.lines import write_line
from referee.protocol.messages import SeatMessages
from referee.protocol.protobuf import write_protobuf
from referee.runtime.sandbox import this_system

DEALS = 500
_ECHOES = 5000
_ECHO_CLIENT = """
import queue, sys, grpc
outbox = queue.SimpleQueue()
for _ in grpc.insecure_channel(sys.argv[1]).stream_stream("/bare/Echo")(iter(outbox.get, None)):
    outbox.put(b"\\x12\\x0b\\x08\\x01\\x12\\x07c1-e5:6")
"""


class TrafficLog:
    """The turns of one match from each deal, between two copies of a bot.

    A few matches would fit in the rules' caches, and so would a deal's second match, which repeats its first.
    """

    def __init__(self, bot, deals, **keys):
        self.records = running.play([bot, bot], deals, records=2 * deals, **keys).records[::2]
        self.turns = []
        for record in self.records:
            match = Match(record.scheduled)
            seat_messages = {seat: SeatMessages(match, seat) for seat in match.seats}
            self.turns += [(seat - 1, seat_messages[seat].turn(1)) for seat in decisions(match, record)]

    def repeated(self, encode):
        turns = [(seat, encode(turn)) for seat, turn in self.turns[:_ECHOES]]
        return (turns * _ECHOES)[:_ECHOES]

    def rules_us(self):
        began = time.perf_counter()
        for record in self.records:
            state = record.scheduled.config.rules.start()
            for step in record.history:
                if step.by is PlayedBy.CHANCE:
                    state.resolve(step.text)
                else:
                    state.moves()
                    state.play(step.text)
        return (time.perf_counter() - began) / len(self.turns) * 1e6

    def dumps_us(self):
        turns = [json.loads(line) for _, line in self.repeated(write_line)]
        began = time.perf_counter()
        for turn in turns:
            json.dumps(turn)
        return (time.perf_counter() - began) / len(turns) * 1e6

    def pipe_us(self):
        lines = self.repeated(write_line)
        cats = [subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
        ends = [(cat.stdin.fileno(), cat.stdout.fileno()) for cat in cats]
        began = time.perf_counter()
        for seat, line in lines:
            os.write(ends[seat][0], line)
            while not os.read(ends[seat][1], 1 << 16).endswith(b"\n"):
                pass
        elapsed = time.perf_counter() - began
        for cat in cats:
            cat.communicate()
        return elapsed / len(lines) * 1e6

    def grpc_us(self):
        return asyncio.run(_grpc_echo(self.repeated(write_protobuf)))


async def _grpc_echo(messages):
    streams, done = asyncio.Queue(), asyncio.Event()

    async def echo(_, context):
        streams.put_nowait(context)
        await done.wait()

    handler = grpc.method_handlers_generic_handler(
        "bare", {"Echo": grpc.stream_stream_rpc_method_handler(echo)}
    )
    server = grpc.aio.server(handlers=[handler])
    with tempfile.TemporaryDirectory() as folder:
        server.add_insecure_port(address := f"unix:{folder}/socket")
        await server.start()
        clients = [subprocess.Popen([sys.executable, "-c", _ECHO_CLIENT, address]) for _ in range(2)]
        contexts = [await streams.get() for _ in clients]
        began = time.perf_counter()
        for seat, data in messages:
            await contexts[seat].write(data)
            await contexts[seat].read()
        elapsed = time.perf_counter() - began
        done.set()
        await server.stop(5)
        for client in clients:
            client.wait()
    return elapsed / len(messages) * 1e6


def _on_one_core(measure):
    """A baseline is placed as the referee places itself and quick bots."""

    def placed():
        cpu_affinity = this_system().cpu_affinity()
        cpu_affinity.pin({})
        try:
            return measure()
        finally:
            cpu_affinity.unpin({})

    return placed


def _tournament(bot, deals, keys):
    return running.play([bot, bot], deals, **keys)[:2]


def stdio_rows(label="Épervier", deals=DEALS, **keys):
    bot = "sample_bots/cpp"
    traffic = TrafficLog(bot, deals, **keys)
    (ours, start_ms), pipe, rules, dumps = interleaved(
        lambda: _tournament(bot, deals, keys),
        _on_one_core(traffic.pipe_us),
        traffic.rules_us,
        traffic.dumps_us,
    )
    parts = f" (pipe {pipe:.0f}, rules {rules:.0f}, JSON {dumps:.0f})"
    yield at_most(f"A decision over stdio, C++ kit, {label}", ours, pipe + rules + dumps, 1.5, detail=parts)
    if not keys:
        yield Row("From one block to the next, C++ kit", f"{start_ms:.0f} ms")


def grpc_rows(label="Épervier", deals=DEALS, **keys):
    bot = "benchmarks/bots/racer"
    traffic = TrafficLog(bot, deals, **keys)
    measures = [
        lambda: _tournament(bot, deals, keys),
        _on_one_core(traffic.grpc_us),
        traffic.rules_us,
    ]
    (ours, start_ms), echo, rules, *theirs = interleaved(
        *measures, *[kaggle.decision_us] * (not keys), runs=3
    )
    parts = f" (echo {echo:.0f}, rules {rules:.0f})"
    bare = echo + rules
    what = f"A decision over gRPC, Python bots, {label}"
    yield Row(what, f"{ours:,.1f} µs", f"{bare:,.1f} µs{parts}", f"{ours / bare:.2f}×")
    for their_us in theirs:
        speeds = (f"{1e6 / us:,.0f}" for us in (ours, their_us))
        yield Row(
            "Decisions a second over gRPC, beside Kaggle's over HTTP",
            *speeds,
            f"{their_us / ours:.0f}×",
            "≥ 50×",
            their_us / ours >= 50,
        )
        yield Row("From one block to the next, Python bots", f"{start_ms:.0f} ms")
