"""Misbehaves to order, over either transport: `bot.py DEED PHASE`.

The phases are `start` (before its hello), `hello` (after it), `turn` (its third) and `end` (of a match).
"""

import json
import os
import queue
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

DEED, PHASE = sys.argv[1:3]


class Stdio:
    def send(self, message):
        self.write(json.dumps(message).encode() + b"\n")

    def write(self, data):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    def close(self):
        os.close(1)

    def hello(self):
        self.send({"hello": {}})

    def __iter__(self):
        for line in sys.stdin:
            ((kind, body),) = json.loads(line).items()
            yield kind, body.get("id"), body.get("moves")


class Grpc:
    def __init__(self):
        import grpc

        from referee.v1 import referee_pb2

        self.messages = referee_pb2
        self.channel = grpc.insecure_channel(os.environ["REFEREE_ADDRESS"])
        self.open()

    def open(self):
        self.outbox = queue.SimpleQueue()
        self.call = self.channel.stream_stream("/referee.v1.RefereeService/Play")(iter(self.outbox.get, None))

    def send(self, message):
        self.write(self.messages.PlayRequest(**message).SerializeToString())

    def write(self, data):
        self.outbox.put(data)

    def close(self):
        self.outbox.put(None)

    def hello(self):
        self.send({"hello": {"token": os.environ["REFEREE_TOKEN"]}})

    def __iter__(self):
        for data in self.call:
            message = self.messages.PlayResponse.FromString(data)
            yield message.WhichOneof("message"), message.turn.id, message.turn.moves


def burn(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def spawn(code, **options):
    return subprocess.Popen([sys.executable, "-S", "-c", code, *sys.argv[3:]], **options)


def misbehave(turn_id=1, move="a13"):
    answer = {"answer": {"id": turn_id, "move": move}}
    match DEED:
        case "exit":
            os._exit(3)
        case "leave":
            os._exit(0)
        case "segfault":
            os.kill(os.getpid(), signal.SIGSEGV)
        case "hang":
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            time.sleep(120)
        case "close":
            stream.close()
            time.sleep(120)
        case "late":  # until it is told of its timeout
            next(iter(stream))
        case "slow":
            time.sleep(float(os.environ["LATE_S"]))
        case "twice" | "unasked":
            stream.send(answer)
        case "old-id":
            stream.send({"answer": {"id": turn_id - 1, "move": move}})
        case "illegal":
            stream.send({"answer": {"id": turn_id, "move": "[/red]z9"}})
        case "not-utf8":
            stream.write(b"\x12\x06\x08\x03\x12\x02\xff\xfe" + b"\n" * isinstance(stream, Stdio))
        case "endless":
            for _ in range(200):
                stream.write(b"x" * (1 << 20))
        case "huge":
            stream.write(b"x" * (8 << 20))
        case "chatter":
            for _ in range(100):
                sys.stderr.write("x" * (1 << 20))
        case "eat":
            spawn("import time; kept = b'x' * (120 << 20); time.sleep(60)")
            kept = b"x" * (120 << 20)
            time.sleep(60 * bool(kept))
        case "gulp":
            bytearray(1 << 42)
        case "breed":
            children = [subprocess.Popen(["sleep", "60"]) for _ in range(40)]
            children[0].wait()
        case "grandchild":
            code = "import os, signal, time; signal.signal(15, signal.SIG_IGN); os.fork() or time.sleep(120)"
            spawn(code, start_new_session=True).wait()
        case "burn":
            for _ in range(8):
                spawn(
                    "import time\nend = time.time() + 60\nwhile time.time() < end: pass",
                    start_new_session=True,
                )
        case "wrong-token":
            os.environ["REFEREE_TOKEN"] = "0" * 32
        case "used-token":
            first = stream.call
            stream.open()
            stream.hello()
            print(stream.call.code(), first.is_active(), file=sys.stderr)
            os._exit(4)
        case "print":
            print("thinking", flush=True)


def play():
    if PHASE == "start":
        misbehave()
    stream.hello()
    if PHASE == "hello":
        misbehave()
    turns = count(1)
    for kind, turn_id, moves in stream:
        if kind == "turn":
            if next(turns) == 3 and PHASE == "turn":
                misbehave(turn_id, moves[0])
            if DEED == "think":
                burn(float(os.environ["THINK_S"]))
            print("turn", turn_id, file=sys.stderr, flush=True)
            stream.send({"answer": {"id": turn_id, "move": moves[0]}})
        elif kind == "match_end" and PHASE == "end":
            misbehave()
    if DEED == "farewell":
        time.sleep(0.3)
        Path(os.environ["REFEREE_SCRATCH"], "notes").write_text("kept")
        print("farewell", file=sys.stderr)
    if DEED == "linger":
        time.sleep(120)


stream = Stdio() if os.environ["REFEREE_TRANSPORT"] == "stdio" else Grpc()
play()
