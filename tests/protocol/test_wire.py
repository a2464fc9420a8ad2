"""Our parsers, fed arbitrary bytes."""

import json

import pytest
from google.protobuf.json_format import MessageToJson, Parse
from hypothesis import example, given
from hypothesis import strategies as st

from referee.build.manifest import Manifest
from referee.game.registry import DEFAULT_GAMES, find_game
from referee.inputs.config_files import parse_toml, validate
from referee.inputs.errors import InputError
from referee.inputs.text_files import decode
from referee.match.match import Match
from referee.match.record_file import read_record
from referee.protocol.lines import read_line, write_line
from referee.protocol.messages import SeatMessages
from referee.protocol.protobuf import read_protobuf, write_protobuf
from referee.protocol.replies import Answer, Hello, Malformed
from referee.runtime.stopwatch import Stopwatch
from referee.runtime.transports.inbox import Inbox
from referee.runtime.transports.stdio import LineReader
from referee.v1.referee_pb2 import PlayRequest, PlayResponse
from tests.support.matches import scheduled_match

WORDS = st.sampled_from(
    ["answer", "hello", "id", "move", "run", "env", "name", "games", "a1", "1 flag", "1", "duel"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 7) | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@given(st.binary() | VALUES.map(lambda value: json.dumps(value).encode()))
@example(b"[" * 60_000)
@example(b'{"answer": {"id": "\xc2\xb2", "move": ""}}')
def test_any_bytes_from_a_bot_are_a_hello_an_answer_or_garbled(data):
    for read in read_line, read_protobuf:
        assert type(read(data)) in (Hello, Answer, Malformed)


@given(st.lists(st.integers(1, 30), min_size=1))
def test_lines_are_the_same_however_they_are_cut(sizes):
    data, inbox = (
        b'\xef\xbb\xbf{"hello":{}}\r\n\n{"answer":{"id":"1","move":"\xc3\xa9"}}\n',
        Inbox(Stopwatch()),
    )
    reader = LineReader(inbox)
    for size in [*sizes, len(data)]:
        if data:
            reader.feed(data[:size])
        data = data[size:]
    assert [received.message for received in inbox.unread] == [Hello(""), Answer(1, "é")]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_line_parses_as_the_protos_own_json_and_the_other_way_round(game):
    match = Match(scheduled_match(game))
    messages = SeatMessages(match, match.advance())
    for message in messages.match_start(), messages.turn(1):
        assert Parse(write_line(message), PlayResponse()) == PlayResponse.FromString(write_protobuf(message))
    assert read_line(MessageToJson(PlayRequest(answer={"id": 7, "move": "end"})).encode()) == Answer(7, "end")


def is_read_or_explained(read, *given):
    try:
        return read(*given) is not None
    except InputError as error:
        return all(error.problems)


@given(st.binary(), st.dictionaries(WORDS, VALUES))
def test_any_bytes_in_a_file_are_read_or_explained(data, table):
    assert is_read_or_explained(lambda: validate(Manifest, parse_toml(decode(data))))
    assert is_read_or_explained(validate, Manifest, {"run": "bot"} | table)
    assert is_read_or_explained(lambda: read_record(decode(data)))
    assert is_read_or_explained(lambda: find_game("strategie").rules.configure({"board": decode(data)}))


POSITIONS = {
    "epervier": {
        "seats": 2,
        "hawk_seat": 1,
        "hawk": "d13",
        "attackers": {"2": ["a1"]},
        "to_move": 2,
        "dice": [1, 2],
    },
    "strategie": {"mode": "duel", "pieces": {"a1": "1 scout", "a2": "2 flag"}, "to_move": 1},
}


@given(st.sampled_from(list(POSITIONS)), st.data())
def test_any_position_is_examined_or_explained(game, data):
    key = data.draw(st.sampled_from([*POSITIONS[game], "options", "moved", "turn", "revealed"]))
    assert is_read_or_explained(
        find_game(game).rules.moves_from_json, POSITIONS[game] | {key: data.draw(VALUES)}, None
    )
