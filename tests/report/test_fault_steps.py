"""Wherever a fault is shown, its step is the number that `referee replay --step` takes."""

import json
from pathlib import Path

import pytest

from referee.api import open_record
from referee.report.exports.decisions import decision_rows
from referee.report.site.frames import replay_data
from referee.store.record_lookup import load_record
from tests.support.commands import referee, referee_json, refused
from tests.support.folders import matches, tournament
from tests.support.scripts import script_bot

CRASH = """
    def on_message(kind, body):
        assert kind != "turn", "last words"
"""


@pytest.mark.parametrize(("game", "ends_the_match"), [("epervier", False), ("strategie", True)])
def test_every_outlet_gives_the_same_step(game, ends_the_match):
    bots = [script_bot("mine", CRASH, games=[game]), "random"]
    shown = referee("run", tournament(game=game, deals=1, bots=bots), "--jobs", 1).stdout
    line = matches()[0]
    (fault,), place = line["faults"], ("results/cup", line["id"])
    record = load_record(Path("results/cup"), line["id"])
    (row,) = decision_rows(record, [fault["seat"]])
    step = row.step
    assert (fault["step"], fault["replay_step"]) == (step - 1, step)
    assert (step > len(record.history)) == ends_the_match

    sentence = f"mine (seat {fault['seat']}) forfeits at step {step}, crash"
    assert f"Match {line['id']}: {sentence}" in shown
    replay = referee("replay", *place, "--step", step, "--logs").stdout
    assert replay.index(f"Before step {step}:") < replay.index(sentence) < replay.index("Log of mine")
    assert f"faults at step {step}," in referee("rerun", *place, "--bot", "mine", status=1).stdout
    if ends_the_match:
        assert f"has {step} steps" in refused("replay", *place, "--step", step + 1)

    document = referee_json("replay", *place)
    assert [entry["replay_step"] for entry in document["faults"] + document["logs"]] == [step, step]
    Path("match.json").write_text(json.dumps(document))
    assert open_record("match.json").faults[0].replay_step == step

    assert f"match {line['id']}, step {step}, crash" in Path("results/cup/junit.xml").read_text()
    (page,) = Path("results/cup/site/bots").glob("mine*.html")
    assert f'step={step}&amp;seat={fault["seat"]}">Match {line["id"]}, step {step}<' in page.read_text()
    assert replay_data(record, "en")["match"]["faults"][0]["replay_step"] == step
