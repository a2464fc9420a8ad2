import csv
from pathlib import Path

import pytest

from tests.support.arenas import invite
from tests.support.commands import referee, refused


def invited(*flags):
    return dict(
        list(
            csv.reader(referee("invite", "--list", "class.csv", "--out", "arena", *flags).stdout.splitlines())
        )[1:]
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoé Martin\n\nLi Wei\n", "utf-8"),
        ("Prénom;Nom;Note\r\nZoé;Martin;12,5\r\nLi;Wei;\r\n;;\r\n", "cp1252"),
        ('sep=,\r\nid,Name\r\n1,"Zoé  Martin"\r\n2,Li Wei', "utf-8-sig"),
        ("Class list, 2027\n\nNom complet;Note\nZoé Martin;1\nLi Wei;2\n", "utf-8"),
        ("First name\tLast name\r\nZoé\tMartin\r\nLi\tWei\r\n", "utf-16"),
    ],
)
def test_a_class_list_is_read_as_a_spreadsheet_saves_it(text, encoding):
    Path("class.csv").write_bytes(text.encode(encoding))
    assert list(invited()) == ["Zoé Martin", "Li Wei"]


def test_a_longer_list_invites_only_the_newcomers_and_a_bad_one_nobody():
    Path("class.csv").write_text("Ann\n")
    first = invited()
    Path("class.csv").write_text("Ann\n=Bob\nann\n")
    assert 'line 3: "ann" comes twice' in refused("invite", "class.csv", "--out", "arena")
    Path("class.csv").write_text("Ann\n=Bob\n")
    assert list(invited()) == ["'=Bob"]
    assert invited("--renew")["Ann"] != first["Ann"]


def test_a_token_is_stored_only_as_a_hash():
    secret = invite("Ann").partition(".")[0]
    assert not any(
        secret.encode() in path.read_bytes() for path in Path("arena").rglob("*") if path.is_file()
    )
    assert "--renew" in refused("invite", "ANN", "--out", "arena")
    assert "was invited" in refused("invite", "Bob", "--out", "arena", "--revoke")
