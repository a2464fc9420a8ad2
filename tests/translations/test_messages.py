"""A message is translated by its code and its fields, wherever it has been, and whatever its English says."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

import referee
from referee.inputs.errors import InputError, located
from referee.match.faults import FaultCode, FaultReason, Violation
from referee.translations.catalogue import LANGUAGES, MESSAGES, read_catalogue
from referee.translations.message import (
    Message,
    decode_message,
    edit_values,
    encode_message,
    fields_of,
    first_line,
    library_message,
    lines,
    message_of,
    translate,
)
from tests.support.folders import quick_bot, tournament
from tests.support.zips import write_files


def french(text):
    return re.sub("[\xa0\u202f]", " ", translate(text, "fr"))


def sentences(language):
    """Read from the files, since `read_catalogue` would let English stand in for a missing sentence."""
    return {
        f"{area}.{key}": sentence
        for path in (MESSAGES / language).glob("*.toml")
        for area, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, sentence in table.items()
    }


def failed_build(output):
    cause = Violation.of(FaultCode.EXITED, status=1).message
    with pytest.raises(InputError) as raised, located("class/mine: "):
        raise InputError(lines(Message("build.failed", task=Message("build.build"), cause=cause), output))
    return message_of(raised.value)


@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_every_code_is_in_each_language_with_the_same_fields(language):
    assert {code: fields_of(code, language) for code in sentences(language)} == {
        code: fields_of(code) for code in sentences("en")
    }


def test_french_punctuation_is_never_left_alone_on_a_line():
    assert [text for text in sentences("fr").values() if re.search(" [:;?»]|« ", text)] == []


def test_every_fault_and_every_reason_has_a_sentence():
    due = {f"faults.{code}" for code in FaultCode} | {f"reasons.{reason}" for reason in FaultReason}
    assert due <= sentences("en").keys()


def test_a_message_is_its_english_and_each_language_writes_its_own_numbers():
    message = Message("zips.too_many_files", most=10_000)
    assert message == translate(message, "en") == translate(message, "../de")
    assert "10,000" in message
    assert french(message) == "l’archive dépasse la limite de 10 000 fichiers"


@pytest.mark.parametrize(
    "travel",
    [
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda message: decode_message(*json.loads(json.dumps([message, encode_message(message)]))),
    ],
    ids=["to a worker", "to the store"],
)
def test_a_message_within_messages_travels_whole_and_what_a_bot_wrote_is_not_altered(travel):
    output = "builds\nno such file {task} {0} 1,000"
    arrived = travel(failed_build(output))
    assert arrived == failed_build(output)
    assert (
        french(arrived) == f"class/mine : la compilation a échoué : arrêt avec le code de sortie 1\n{output}"
    )


def test_a_message_that_is_shortened_can_still_be_translated():
    shortened = edit_values(first_line(failed_build("output")), lambda text: text.replace("class/", ""))
    assert french(shortened) == "mine : la compilation a échoué : arrêt avec le code de sortie 1"


@pytest.mark.parametrize(
    "stored",
    [
        None,
        {"code": "zips.from_a_later_release", "fields": {}},
        {"code": "zips.too_many_files", "fields": {"renamed": 3}},
        {"code": "zips.too_many_files", "fields": {"most": "once a text"}},
        {"code": "faults.before_hello", "fields": {"fault": {"code": "later.release", "fields": {}}}},
    ],
)
def test_text_that_was_stored_with_no_known_code_is_shown_as_stored(stored):
    assert french(decode_message("submissions are closed", stored)) == "submissions are closed"


def test_a_stored_fault_keeps_its_english_and_is_translated_only_by_its_code():
    fault = Violation.of(FaultCode.STREAM_CLOSED).before_hello()
    reworded = replace(fault, detail="hung up")
    assert (reworded.message, french(reworded.message)) == (
        "hung up",
        "fermeture du flux avant l’envoi du hello",
    )
    for code in "", "from-a-later-release":
        assert french(replace(fault, code=code).message) == fault.detail


def test_an_error_of_the_system_is_translated_if_it_is_a_usual_one():
    fault = Violation.of(FaultCode.CANNOT_RUN, program="./bot", error="Permission denied")
    assert french(fault.message) == "impossible de lancer ./bot : permission refusée"
    assert french(library_message("Too many levels of links")) == "Too many levels of links"


def test_a_games_english_stands_in_for_each_text_that_its_french_lacks():
    folder = write_files(
        "translations", {"en.toml": 'moves = { a = "A", b = "B" }', "fr.toml": 'moves.a = "À"'}
    )
    assert read_catalogue(Path(folder).resolve(), "fr") == {"moves": {"a": "À", "b": "B"}}


@pytest.mark.long
def test_rewording_every_english_sentence_changes_no_french_page():
    package = Path(shutil.copytree(Path(referee.__file__).parent, "reworded/referee")).resolve()
    for path in (package / "translations/messages/en").glob("*.toml"):
        if path.stem not in ("general", "libraries"):
            text = path.read_text(encoding="utf-8")
            path.write_text(re.sub(r"""(?m)^([\w-]+ = ["'])""", r"\1REWORDED ", text), encoding="utf-8")
    quick_bot("class/cheat", choice='"z9"')
    quick_bot("class/fair")
    write_files("class/misspelt", {"bot.toml": 'run = "bot"\nbiuld = "make"'})
    write_files("class/unbuilt", {"bot.toml": 'run = "bot"\nbuild = "{python} -c exit(3)"'})
    file = tournament(bots=["class/*"], deals=1, language="fr", sandbox="off")

    def run(*words, **variables):
        command = [sys.executable, "-m", "referee", *words]
        printed = subprocess.check_output(command, env=os.environ | variables, encoding="utf-8")
        pages = (Path("results/cup/site", name) for name in ("index.html", "bots/cheat.html"))
        return printed, "".join(page.read_text(encoding="utf-8") for page in pages).replace("\xa0", " ")

    printed, pages = run("run", file, PYTHONPATH=str(package.parent))
    assert "REWORDED unknown key" in printed
    assert "REWORDED" not in pages
    assert "ne fait pas partie des coups légaux" in pages
    assert "misspelt/bot.toml : biuld : clé inconnue ; vouliez-vous dire build ?" in pages
    assert "la compilation a échoué : arrêt avec le code de sortie 3" in pages
    # This release, with its other wording, takes the folder as it is.
    run("verify", "results/cup")
    assert run("report", "results/cup")[1] == pages
