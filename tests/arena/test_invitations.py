import csv
import os
import subprocess
from pathlib import Path

import pytest

from referee.arena.tls import own_certificate
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrants, token_hash
from referee.store.opening import open_store
from referee.store.teams import Teams
from tests.support.arenas import invite
from tests.support.commands import COMMAND, referee, refused


def invited(*flags, text=None, out="arena"):
    if text is not None:
        Path("class.csv").write_text(text, encoding="utf-8")
    printed = referee("invite", "--list", "class.csv", "--out", out, *flags).stdout
    return {row["name"]: row["token"] for row in csv.DictReader(printed.splitlines())}


def holders(tokens, out="arena"):
    with open_store(Path(out)) as store:
        return [(own := Entrants(store).entrant(token)) and own.name for token in tokens]


def is_organiser(token, out="arena"):
    with open_store(Path(out)) as store:
        return ArenaState(store).is_organiser(token_hash(token))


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


def test_namesakes_keep_their_own_tokens_as_the_list_grows_and_is_reordered():
    first = invited(text="No,Name,Email\n1,Ann Lee,a@x.org\n2,Bob Ray,b@x.org\n")
    second = invited(text="No,Name,Email\n1,Ann Lee,z@x.org\n2,Bob Ray-Fox,B@x.org\n3,Ann Lee,a@x.org\n")
    assert list(second) == ["Ann Lee (z@x.org)"]
    assert invited(text="Last name,First name,Email address\nLee,Ann,a@x.org\nLee,Ann,z@x.org\n") == {}
    assert holders((first | second).values()) == ["Ann Lee", "Bob Ray", "Ann Lee (z@x.org)"]
    assert list(invited("--renew", text="Name,Email\nAnn Lee,z@x.org\n")) == ["Ann Lee (z@x.org)"]
    assert holders([first["Ann Lee"], *second.values()]) == ["Ann Lee", None]
    Path("class.csv").write_text("Name\nAnn Lee\n")
    assert "could be" in refused("invite", "class.csv", "--out", "arena")
    assert "Ann Lee (z@x.org)" in referee("invite", "z@x.org", "--out", "arena", "--revoke").stderr


def test_a_number_that_counts_the_rows_moves_no_token():
    invited(text="ID,Name\n1,Ann Lee\n2,Bob Lee\n")
    assert list(invited(text="ID,Name\n1,Abe Lee\n2,Ann Lee\n3,Bob Lee\n")) == ["Abe Lee"]


def test_it_is_never_guessed_which_namesake_holds_a_token():
    token = invite("Ann Lee")
    Path("class.csv").write_text("Name,Student number\nAnn Lee,2201\nAnn Lee,2202\n")
    assert "and so could another row" in refused("invite", "class.csv", "--out", "arena")
    assert invited("--rows", "3") == {}
    assert list(invited()) == ["Ann Lee (2201)"]
    assert holders([token]) == ["Ann Lee"]
    Path("class.csv").write_text("Name,Student number\nBob Ray,2201\n")
    assert "has the number or the email of" in refused("invite", "class.csv", "--out", "arena")
    Path("pairs.csv").write_text("submission,student\nAnn Lee (2201),Bob Ray\n")
    assert list(invited("--match", "pairs.csv", "--renew")) == ["Ann Lee (2201)"]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_tokens_print_with_every_column_in_any_locale(encoding):
    Path("class.csv").write_text("name;token;Note\nZoé Łoś;x;=1+1\n", encoding="utf-8")
    done = subprocess.run(
        [*COMMAND, "invite", "class.csv", "--out", "arena"],
        env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    headings, row = csv.reader(done.stdout.decode().splitlines())
    assert headings == ["name", "token", "token (list)", "Note"]
    assert [row[0], *row[2:]] == ["Zoé Łoś", "x", "'=1+1"]


def test_the_printed_tokens_are_not_stored_when_they_come_back_as_a_list():
    token = invited(text="Ann\n")["Ann"]
    assert invited(text=f"name,token\nAnn,{token}\n") == {}
    assert token not in referee("grades", "--out", "arena").stdout


def test_the_organisers_token_is_renewed_and_revoked():
    command = ("invite", "--organiser", "--out", "arena")
    old = referee(*command).stdout.strip()
    assert "--renew" in refused(*command)
    new = referee(*command, "--renew").stdout.strip()
    assert (is_organiser(old), is_organiser(new), holders([new])) == (False, True, [None])
    assert new.partition(".")[2] == own_certificate(Path("arena")).pin
    referee(*command, "--revoke")
    assert not is_organiser(new)


def test_one_set_of_tokens_serves_a_second_arena():
    tokens = invited(text="Name,ID\nAnn Lee,2201\nAnn Lee,2202\nBob,2203\n")
    organiser = referee("invite", "--organiser", "--out", "arena").stdout.strip()
    referee("invite", "Bob", "--out", "arena", "--revoke")
    share = ("invite", "--from", "arena", "--out", "second")
    referee(*share)
    assert holders(tokens.values(), "second") == ["Ann Lee (2201)", "Ann Lee (2202)", None]
    assert is_organiser(organiser, "second")
    own_certificate(Path("second")).check()
    assert organiser.partition(".")[2] == own_certificate(Path("second")).pin
    assert referee("grades", "--out", "second").stdout == referee("grades", "--out", "arena").stdout

    renewed = referee("invite", "2201", "--out", "second", "--renew").stdout
    assert "Ann Lee (2201)" in referee(*share).stderr
    assert holders([renewed], "second") == ["Ann Lee (2201)"]


def test_the_tokens_that_a_second_arena_has_issued_are_given_up_only_on_request():
    first, second = invited(text="Ann\n"), invited(text="Ann\nBob\n", out="second")
    share = ("invite", "--from", "arena", "--out", "second")
    assert "to: Ann, Bob" in refused(*share)
    assert holders(second.values(), "second") == ["Ann", "Bob"]
    assert second["Ann"].endswith(own_certificate(Path("second")).pin)
    assert "need `referee invite --renew`: Bob" in referee(*share, "--renew").stderr
    assert holders([first["Ann"], second["Ann"]], "second") == ["Ann", None]


def test_a_latecomer_undoes_no_revocation():
    invited(text="Name\nAnn Lee\nBob Ray\n")
    referee("invite", "Bob Ray", "--out", "arena", "--revoke")
    assert list(invited(text="Name\nAnn Lee\nBob Ray\nCid Fox\n")) == ["Cid Fox"]
    assert list(invited("--renew")) == ["Ann Lee", "Cid Fox"]
    assert holders([invite("Bob Ray")]) == ["Bob Ray"]


def test_groups_become_teams_only_on_request_and_a_latecomer_joins_theirs():
    def teams(out="arena"):
        with open_store(Path(out)) as store:
            return {entrant.name: team for entrant, team in Teams(store).names().items()}

    rows = "Name,Group\nAnn Lee,A\nBob Ray,A\nCid Fox,\n"
    invited(text=rows)
    assert teams() == {}
    invited("--teams")
    invited(text=rows + "Dan Oak,A\nEve Elm,B\n")
    referee("invite", "--from", "arena", "--out", "second")
    assert teams() == teams("second") == {"Ann Lee": "A", "Bob Ray": "A", "Dan Oak": "A"}
