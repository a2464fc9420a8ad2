"""What a bot says of its moves is capped, kept, and told to no other seat."""

import json
import math
from pathlib import Path

import pytest

from referee.api import open_results
from referee.match.annotation import Annotation, read_annotation
from referee.match.record import PlayedBy
from referee.protocol.lines import read_line
from referee.protocol.protobuf import read_protobuf
from referee.store.record_lookup import load_record
from referee.v1.referee_pb2 import PlayRequest
from tests.support.commands import referee

BOT = """
from referee.sdk import Bot

class Talker(Bot):
    def choose(self, turn):
        if turn.id % 2:
            self.annotate(evaluation=0, depth=turn.id, note="secret plan " * 1000, marks=["c4", "d5"])
        return turn.moves[0]

Talker().run()
"""


def talker(transport):
    Path(transport).mkdir()
    Path(transport, "bot.py").write_text(BOT)
    Path(transport, "bot.toml").write_text(f'run = "{{python}} bot.py"\ntransport = "{transport}"')
    return transport


def test_both_transports_carry_annotations_to_the_record_and_to_no_seat():
    words = ("-o", "max_turns=2", "--move-ms", 20_000, "--record", "m.json", "--traffic", "traffic.log")
    referee("match", "epervier", talker("grpc"), talker("stdio"), *words)
    record = load_record(Path("m.json"))
    for seat in 1, 2:
        steps = [n for n, step in enumerate(record.history) if step.seat == seat and step.by is PlayedBy.BOT]
        assert [step for step in steps if step in record.annotations] == steps[::2]
        assert record.annotations[steps[0]] == Annotation(
            0, 1, ("secret plan " * 17)[:199] + "…", ("c4", "d5")
        )
    traffic = Path("traffic.log").read_text(encoding="utf-8").splitlines()
    assert {line.split()[3] for line in traffic if "secret plan" in line} == {"->"}


def test_the_store_keeps_them():
    words = ("-o", "max_turns=1", "--move-ms", 20_000, "--max-pairs", 1, "--jobs", 1, "--out", "out")
    referee("compare", talker("stdio"), "random", *words, status=1)
    for match in open_results("out").matches():
        assert next(iter(load_record(Path("out"), match.id).annotations.values())).marks == ("c4", "d5")


@pytest.mark.parametrize(
    "parts",
    [
        {"evaluation": "good"},
        {"evaluation": 1e300},
        {"evaluation": True},
        {"depth": -1},
        {"note": 7},
        {"marks": "c4"},
        {"marks": [4, "", "x" * 9]},
        {"other": 1},
    ],
)
def test_a_wrong_part_is_left_out_and_the_move_stands(parts):
    answer = read_line(json.dumps({"answer": {"id": 1, "move": "end", **parts}}).encode())
    assert (answer.move, answer.annotation) == ("end", None)


def test_the_caps():
    data = PlayRequest(answer={"id": 1, "move": "end", "evaluation": math.nan, "marks": ["a1"] * 99})
    assert read_protobuf(data.SerializeToString()).annotation == Annotation(marks=("a1",) * 16)
    assert read_annotation({"note": "a\ud800"}).note == "a?"
