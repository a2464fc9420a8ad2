"""What a model is asked."""

import json
from pathlib import Path
from random import Random

import pytest

from referee.build.sources import named_source
from referee.inputs.errors import InputError
from referee.match import dice
from referee.match.match import Match
from referee.match.scheduled import BotId, ScheduledMatch
from referee.models.prompt import question_for
from referee.tournament.match_settings import read_match_config
from tests.support.commands import referee, refused
from tests.support.models import TIC_TAC_TOE, self_play

BOT = "llm:tiny,url=http://127.0.0.1:1/v1"


def match_after(game, decisions, seed="1"):
    config = read_match_config(game, None, {})
    match, random = Match(ScheduledMatch(config, 1, dice.deal_seed(seed, 1), (BotId("", ""),) * 2)), Random(0)
    for _ in range(decisions):
        match.advance()
        match.answer(random.choice(match.moves), 0)
    return match


def question(match, bot=BOT):
    return question_for(named_source(bot).details, match, match.advance())


def test_the_prompt_has_the_rules_the_history_the_dice_and_every_move():
    match = match_after("epervier", 6)
    prompt = question(match).prompt
    seat = match.advance()
    first, second = match.observe(seat).view.position.dice
    assert "## A turn" in prompt and ".svg" not in prompt
    assert f"You are seat {seat} of 2" in prompt and "Round 1" in prompt
    assert f"dice: [{first}, {second}]" in prompt
    assert set(match.moves) <= set(prompt.splitlines())


@pytest.mark.parametrize(
    ("game", "decisions"), [("strategie", 90), ("openspiel:leduc_poker", 1), ("openspiel:phantom_ttt", 3)]
)
def test_the_prompt_is_the_same_whatever_the_secrets_are(game, decisions):
    match = match_after(game, decisions)
    before, wholes = question(match), set()
    for seed in range(6):
        match._state.redraw_secrets(match.advance(), Random(seed))
        wholes.add(repr(match.observe(-1).view))
        assert question(match) == before
    assert len(wholes) > 1
    assert "tensor:" not in before.prompt


def test_an_openspiel_prompt_has_the_rules_but_no_sample_position():
    prompt = question(match_after(TIC_TAC_TOE, 4)).prompt
    assert "## Options" in prompt and "For bots" not in prompt and "...\n...\n..." not in prompt


def test_the_order_of_the_moves_comes_from_the_seed_and_favours_none():
    orders = [list(question(match_after(TIC_TAC_TOE, 0, str(seed))).moves) for seed in range(60)]
    assert list(question(match_after(TIC_TAC_TOE, 0, "0")).moves) == orders[0]
    assert {order[0] for order in orders} == set(orders[0])


def test_only_the_latest_events_are_told():
    prompt = question(match_after(TIC_TAC_TOE, 4), BOT + ",history=1").prompt
    history = prompt.partition("so far:\n")[2].partition("\n\n")[0].splitlines()
    assert history[0] == "(3 earlier events are left out.)" and len(history) == 2


def test_a_template_is_only_text_however_it_was_saved():
    text = 'Seat {seat} é {% include "/etc/passwd" %} {moves.__class__} {"a": 1} $HOME\n{{ moves }}\n'
    Path("plain.txt").write_text(text, encoding="utf-8")
    Path("windows.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    asked = question(match_after(TIC_TAC_TOE, 0), BOT + ",prompt=plain.txt")
    first, *moves = asked.prompt.partition("\n\n")[0].splitlines()
    assert first == text.splitlines()[0].replace("{seat}", "1")
    assert moves == list(asked.moves) and asked.prompt.endswith(asked.reply_format.instruction)
    assert (
        named_source(BOT + ",prompt=plain.txt").version == named_source(BOT + ",prompt=windows.txt").version
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [("{mvoes}", 'did you mean "?moves'), ("Play well.", "tells nothing"), ("{view}" * 50_000, "256")],
    ids=["misspelt", "blind", "huge"],
)
def test_a_bad_template_is_refused(text, cause):
    Path("bad.txt").write_text(text)
    with pytest.raises(InputError, match=f"bad.txt.*{cause}"):
        named_source(BOT + ",prompt=bad.txt")


def test_what_can_change_a_reply_is_in_the_id_and_nothing_else():
    Path("mine.txt").write_text("{view} {moves}")
    changes = [
        "temperature=0",
        "max_tokens=9",
        "answer=marked",
        "prompt=mine.txt",
        "history=3",
        "enum_limit=9",
    ]
    bots = [
        BOT,
        BOT.replace("tiny", "large"),
        BOT.replace(":1/", ":2/"),
        *(f"{BOT},{own}" for own in changes),
    ]
    assert len({named_source(bot).version for bot in bots}) == len(bots)
    for same in "/", ",key_env=OTHER_KEY", ",input_price=1,output_price=2", ",timeout_s=5, Attempts = 2":
        assert named_source(BOT + same).version == named_source(BOT).version


def test_the_command_prints_the_very_request_that_was_sent(endpoint):
    bot = endpoint.bot("temperature=0.5")
    self_play(bot, TIC_TAC_TOE)
    first, _, third, *_ = endpoint.asked
    assert referee("prompt", TIC_TAC_TOE, "--seed", 1).stdout == first.prompt + "\n"
    assert (
        json.loads(referee("prompt", TIC_TAC_TOE, bot, "--from", "match.json:3", "--json").stdout)
        == third.body
    )
    assert "step 99 is not a decision" in refused("prompt", TIC_TAC_TOE, "--from", "match.json:99")
    assert "not of epervier" in refused("prompt", "epervier", "--from", "match.json:3")
