import tomllib

import pytest

from referee.inputs.config_files import parse_toml
from referee.inputs.errors import InputError
from referee.inputs.json_files import parse_json
from referee.inputs.text_files import decode

NAMES = ["Zoé", "É", "Noël", "François", "Lætitia Cœur", "D’Arc", "ÉLÉONORE", "Núñez", "Jean\xa0Luc"]
NAMES += ["n°1", "Al|Ève\nLÊ|Ève", "Søren;LÊ\nÉLÉONORE;João", "*.pyc\n**/Zoé/*\n!*~"]  # these look like noise
FILES = ["{}", 'name = "{}"\n', "nom;prénom\nDupont;{}\n", "# coding: cp1252\n{}", "a,b\n" * 900 + "{}\n"]
UNICODE = [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")]


@pytest.mark.parametrize(("mark", "encoding"), [*UNICODE, ("", "cp1252")])
def test_short_french_names_are_read_as_they_were_typed(mark, encoding):
    for text in (file.format(name) for file in FILES for name in NAMES):
        assert decode((mark + text.replace("\n", "\r\n")).encode(encoding)) == text


@pytest.mark.parametrize(("mark", "encoding"), UNICODE)
def test_other_scripts_and_symbols_are_read_too(mark, encoding):
    for text in "", "Łukasz", "Nguyễn", "李明", "محمد", "🦅", "€", "#~~#..|\n" * 9 + "é":
        assert decode((mark + text).encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "Zoé".encode("utf-16-le")])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode(data)


def test_toml_gives_what_the_standard_library_gives():
    text = f"z = 2027-03-01T18:00:00+01:00\ny = 2027-03-01 18:00:00\nx = 2027-03-01\nseed = {2**64}\n[b]\n[a]"
    assert list(parse_toml(text).items()) == list(tomllib.loads(text).items())


def test_a_seed_may_have_any_number_of_digits():
    assert parse_toml(f"deals = 2\nseed = {2**200} # long") == {"deals": 2, "seed": str(2**200)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = 1\nname = Zoé", "line 2 column 8; text needs quotes"),
        ("a = 1\na = 2", "duplicate key at line 2 column 1"),
        (f"size = {2**200}", "line 1 column 8; so large a number needs quotes"),
        ("a." * 12_000 + "a = 1", "nested too deeply"),
        ("a = " + "[" * 100_000, "nested too deeply"),
    ],
    ids=["bare text", "key twice", "huge number", "dots", "brackets"],
)
def test_a_mistake_in_toml_is_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text)


def test_json_keeps_large_numbers_exact():
    assert parse_json(f"[{2**200 + 1}, Infinity]") == [2**200 + 1, float("inf")]
