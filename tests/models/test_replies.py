"""How a model's reply is read, and what follows a bad one."""

import json
import time

import pytest

from referee.match.annotation import REASONING_LENGTH
from referee.match.usage import Usage
from referee.models.reply_formats import MarkedFormat, SchemaFormat
from tests.support.model_endpoint import REPLY_TOKENS, Response, fails, plays, says
from tests.support.models import self_play

MOVES = ["e4", "d4", "O-O", "3", "a*"]
SCHEMA = SchemaFormat(500, None)


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("d4 is good, but\nFINAL ANSWER: e4", "e4"),
        ("**Final answer:** `e4`.\r\n\r\n", "e4"),
        ('## FINAL ANSWER: "O-O"', "O-O"),
        ("FINAL ANSWER: a*", "a*"),
        ("<think>\nFINAL ANSWER: d4\n</think>\nFINAL ANSWER: e4", "e4"),
        ("FINAL ANSWER: e4 or d4", "e4 or d4"),
        ("FINAL ANSWER: E4", "E4"),
        ("I play e4.", None),
        ("e4", None),
        ("", None),
        ("<think>\nFINAL ANSWER: e4", None),
        ("FINAL ANSWER: e4\nNo, wait, d4 is better.", None),
        ("FINAL ANSWER: e4\nFINAL ANSWER: d4", None),
        ("I could write FINAL ANSWER: e4", None),
    ],
)
def test_a_move_that_was_only_considered_is_never_read(reply, move):
    assert MarkedFormat().read(reply, MOVES).move == move


@pytest.mark.parametrize(
    ("reply", "reading"),
    [
        ('{"reasoning": "not d4", "move": "e4"}', ("not d4", "e4")),
        ('```json\n{"reasoning": "two\nlines", "move": 3}\n```', ("two\nlines", "3")),
        ('<think>{"move": "d4"}</think>{"reasoning": "so", "move": "e4"}', ('{"move": "d4"}\n\nso', "e4")),
        ('{"reasoning": "</think>", "move": "e4"}', ("</think>", "e4")),
        ('Not d4.\n```json\n{"reasoning": "so", "move": "e4"}\n```', ("Not d4.\n\nso", "e4")),
        ('{"thoughts": "so", "move": "e4"}', ('{"thoughts": "so", "move": "e4"}', "e4")),
    ],
)
def test_an_object_gives_its_reasoning_and_its_move(reply, reading):
    assert SCHEMA.read(reply, MOVES) == reading


@pytest.mark.parametrize(
    "reply",
    [
        *('{"move": "d4"} {"move": "e4"}', '{"move": ["e4"]}', '"e4"', "[" * 9000),
        '{"move": "d4", "move": "e4"}',
        '```{"move": "d4"}``` would lose.',
        'I play {"move": "e4"}, and not ```{"move": "d4"}```',
        '```{"move": "d4"}``` or ```{"move": "e4"}```',
    ],
)
def test_anything_but_one_object_gives_no_move(reply):
    assert SCHEMA.read(reply, MOVES).move is None


@pytest.mark.parametrize(
    ("count", "length", "is_listed"),
    [(500, 15, True), (501, 4, False), (251, 30, False), (250, 56, True), (250, 57, False)],
)
def test_the_schema_lists_the_moves_only_within_the_providers_limits(count, length, is_listed):
    moves = [str(number).zfill(length) for number in range(count)]
    assert SCHEMA.schema(moves)["properties"]["move"].get("enum") == (moves if is_listed else None)
    assert SchemaFormat(1000, None).schema(moves)["properties"]["move"]["enum"] == moves


def test_a_bad_reply_is_asked_for_again_twice_with_the_reason(endpoint):
    endpoint.first(
        lambda request: plays(request, "Raise"),
        lambda request: says(request, json.dumps({"reasoning": "", "move": "Bet"}), "length"),
    )
    record = self_play(endpoint.bot("max_tokens=77"))
    first, second, third, *_ = endpoint.asked
    assert list(first.schema["properties"]) == ["reasoning", "move"]
    assert first.schema["properties"]["move"]["enum"] == first.moves
    assert second.prompt.startswith(first.prompt) and '"Raise" is not one of the legal' in second.prompt
    assert "cut off at the limit of 77 tokens" in third.prompt
    assert not record.result.faults
    assert [usage.retries for usage in record.result.usage] == [2, 0]
    assert sum(record.result.usage, Usage()).output_tokens == REPLY_TOKENS * len(endpoint.asked)
    assert "Raise" in record.logs[0].text


@pytest.mark.parametrize(
    ("script", "code"),
    [
        (lambda request: plays(request, "Raise"), "illegal-move"),
        (lambda request: says(request, None, "length"), "cut-off-reply"),
        (lambda request: says(request, '{"move": "Bet"}', "model_length"), "cut-off-reply"),
        (lambda request: says(request, ""), "no-move-in-reply"),
        (
            lambda request: says(request, [{"type": "reasoning", "text": '{"move": "Bet"}'}]),
            "no-move-in-reply",
        ),
        (lambda request: says(request, None, refusal="I do not gamble."), "no-move-in-reply"),
    ],
)
def test_the_third_bad_reply_is_a_fault(endpoint, script, code):
    endpoint.first(script, script, script)
    result = self_play(endpoint.bot()).result
    assert [(fault.seat, fault.code, fault.forfeit) for fault in result.faults] == [(1, code, True)]
    assert result.usage[0].retries == 2


def test_without_a_schema_the_marked_answer_is_played(endpoint):
    record = self_play(endpoint.bot("answer=marked"))
    assert all("response_format" not in request.body for request in endpoint.requests)
    assert {said.reasoning for said in record.annotations.values()} == {"It is listed first."}
    assert [record.history[step].text for step in record.annotations] == [r.moves[0] for r in endpoint.asked]


def test_reasoning_is_kept_whole_up_to_its_limit(endpoint):
    text = "=<b>é\n\x1b" * 5000
    endpoint.first(
        lambda request: says(
            request, json.dumps({"reasoning": text, "move": "Pass"}), reasoning_content="Hm."
        ),
        lambda request: plays(request, reasoning="\ud800" * (REASONING_LENGTH + 1)),
    )
    first, second, *_ = self_play(endpoint.bot()).annotations.values()
    assert first.reasoning == "Hm.\n\n" + text
    assert len(second.reasoning) == REASONING_LENGTH and second.reasoning.endswith("…")


def test_thoughts_that_come_as_parts_of_the_content_are_kept(endpoint):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    said = {"type": "text", "text": json.dumps({"reasoning": "So.", "move": "Pass"})}
    endpoint.first(lambda request: says(request, [thought, said]))
    first, *_ = self_play(endpoint.bot()).annotations.values()
    assert first.reasoning == "Hm.\n\nSo."


def test_a_cut_off_reply_with_no_usage_has_taken_all_of_max_tokens(endpoint):
    endpoint.first(Response(body={"choices": [{"message": {"content": None}, "finish_reason": "length"}]}))
    assert self_play(endpoint.bot("max_tokens=5000")).result.usage[0].output_tokens > 5000


@pytest.mark.long
def test_only_a_clock_of_its_own_limits_a_model_and_an_outage_is_not_on_it(endpoint):
    def slowly(request):
        time.sleep(0.5)
        return plays(request)

    endpoint.first(slowly)
    assert not self_play(endpoint.bot(), clock={"move_ms": 1}).result.faults
    endpoint.first(slowly)
    assert self_play(endpoint.bot("move_ms=1"), clock={"margin_ms": 0}).result.faults[0].code == "late-answer"
    endpoint.first(fails(429, retry_after=2))
    assert not self_play(endpoint.bot("move_ms=1900")).result.faults
