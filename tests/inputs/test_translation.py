"""The French catalogue agrees with the messages in the source."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

import referee
from referee.inputs import translation
from referee.inputs.translation import translate
from referee.match.faults import _SENTENCES

ROOT = Path(referee.__file__).parent
FIELD = re.compile(r"\{(\w+)\}")
LINES = (ROOT / "inputs/translations/fr.toml").read_text(encoding="utf-8").splitlines()
ENTRIES = [
    (*next(iter(tomllib.loads(line).items())), bool(re.search(r"""["']  # [\w .]+$""", line)))
    for line in LINES
    if line.startswith(("'", '"'))
]
CONSTANTS = {"MANIFEST": "bot.toml", "IGNORE_FILE": ".botignore"}


def french(message):
    return translate(message, "fr").replace("\xa0", " ")


def text_of(node):
    """The text of a string in the source, with 7 for each value."""
    if isinstance(node, ast.JoinedStr):
        return "".join(text_of(part) or CONSTANTS.get(ast.unparse(part.value), "7") for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def nodes(*patterns):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))]


def test_the_english_of_each_entry_is_still_in_the_source():
    found = nodes(
        "inputs/*.py",
        "build/*.py",
        "match/*.py",
        "runtime/**/*.py",
        "authoring/*.py",
        "play/*.py",
        "league/*.py",
        "classroom/*.py",
        "tournament/*.py",
        "arena/**/*.py",
    )
    source = "\n".join(map(text_of, found))
    pieces = {
        piece.removesuffix(": ")
        for english, _, is_from_elsewhere in ENTRIES
        if not is_from_elsewhere
        for piece in FIELD.split(english)[::2]
    }
    assert len(pieces) > 200
    assert [piece for piece in pieces if piece not in source] == []


def test_a_translation_has_the_fields_of_its_english():
    for english, translated, is_from_elsewhere in ENTRIES:
        given, used = set(FIELD.findall(english)), set(FIELD.findall(translated))
        assert used <= given if is_from_elsewhere else used == given, english


def test_every_fault_is_translated_with_its_values_alone_and_inside_other_messages():
    for reason, sentences in _SENTENCES.items():
        for sentence in sentences.values():
            detail = FIELD.sub(r"<\1>", sentence)
            (expected,) = (FIELD.sub(r"<\1>", text) for english, text, _ in ENTRIES if english == sentence)
            assert french(detail) == expected
            prefix, _, rest = french(f"{reason}: {detail}").partition(" : ")
            assert (prefix != reason, rest) == (True, expected)
            assert french(f"a/b: the build failed: {detail}") == f"a/b : la compilation a échoué : {expected}"
            assert french(f"it cannot start: it {detail}") == f"il ne peut pas démarrer : {expected}"
            if reason == "crash":
                assert french(f"{detail} before its hello") == f"{expected} avant l’envoi du hello"


def test_every_likely_cause_is_translated():
    found = nodes("authoring/likely_causes.py", "authoring/check.py")
    docstrings = {node.value for node in found if isinstance(node, ast.Expr)}
    texts = [text_of(node) for node in found if node not in docstrings]
    causes = [text for text in texts if re.fullmatch(r"[A-Z]\w* .*\.", text)]
    assert len(causes) > 20
    assert [cause for cause in causes if french(cause) == cause] == []


def test_every_refusal_of_a_bots_files_is_translated():
    found = nodes(
        "build/*.py",
        "runtime/build*.py",
        "inputs/text_files.py",
        "inputs/config_files.py",
        "arena/server/upload_check.py",
    )
    errors = [
        text_of(node.args[0])
        for node in found
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("InputError", "FetchError")
    ]
    assert len(errors) > 50
    # These end with another message, or with a size and its unit.
    open_ended = {"7 failed: 7", "is larger than the limit of 7"}
    assert {error for error in errors if error and french(error) == error} <= open_ended


@pytest.mark.parametrize(
    ("english", "expected"),
    [
        ("ran out of memory and was killed by X", "manque de mémoire, puis arrêt forcé par le signal X"),
        (
            "the archive holds more than the limit of 10,000 files",
            "l’archive dépasse la limite de 10 000 fichiers",
        ),
        ("x does not play a, only b and c and d", "x ne joue pas à a, seulement à b et à c et à d"),
        ("found a and b.py and 3 more", "on y trouve a and b.py et 3 de plus"),
        (
            "the zip/.botignore: is larger than the limit of 64 KB",
            ".botignore, dans le zip : dépasse la limite de 64 Ko",
        ),
        ("error: something unknown", "error: something unknown"),
        ("", ""),
    ],
)
def test_messages_are_put_together_from_their_parts(english, expected):
    assert french(english) == expected


def test_what_a_bot_wrote_is_not_altered():
    output = "\nbuilds\nopen: no such file\nfound 3 errors"
    for first in (
        "bot: the build failed: it ",
        "fetching its dependencies failed: it ",
        "it cannot start: it ",
    ):
        assert translate(f"{first}exited with status 1{output}", "fr").endswith(f"code de sortie 1{output}")
    move = '"crash: {examples} ; closed its stream"'
    assert move in translate(f"illegal: {move} is not one of the legal moves (a)", "fr")


def test_french_punctuation_has_no_break_spaces_and_other_languages_are_left_alone():
    assert translate("crash: closed its stream", "fr") == "plantage\xa0: fermeture du flux"
    assert translate("builds", "en") == translate("builds", "../de") == "builds"


def test_no_line_needs_many_look_ups():
    texts = sorted(
        {text for english, _, _ in ENTRIES for text in FIELD.split(english)[::2] if len(text) < 20}
    )
    mixed = "a failed: it crash: line 1: x is not known; y, not z before its hello"
    for text in (*texts, "".join(texts), mixed):
        translation._look_up.cache_clear()
        translate((f"{text}a" * 1000)[:1000] + " before its hello", "fr")
        assert translation._look_up.cache_info().misses < 500, text
