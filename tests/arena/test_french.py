"""What a French arena tells a student whose upload it refuses."""

import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest

from tests.support.arenas import invite, serving
from tests.support.zips import write_files, zip_bytes

UNBUILT = {"bot.toml": 'run = "bot"\nbuild = "{python} fail.py"', "fail.py": "exit('no such file')"}


def upload(arena, token, files):
    """The last step of the check, which comes just before the verdict."""
    headers = {"Authorization": f"Bearer {token}"}
    request = Request(f"{arena.url.rstrip('/')}/submit", zip_bytes(files), headers)
    with urlopen(request) as reply:
        return json.loads(reply.read().decode().replace("\xa0", " ").splitlines()[-2])


def test_a_refusal_is_in_french_on_the_page_and_in_english_in_the_terminal():
    token = invite("Zoé")
    with serving("--jobs", "1", language="fr") as arena:
        step = upload(arena, token, {"bot.toml": 'run = "bot"\nbiuld = "make"\nname = 3'})
        assert step["name"] == "est un bot"
        assert step["problem"].splitlines() == [
            "bot.toml, dans le zip : name : doit être un texte entre guillemets droits, et non 3",
            "bot.toml, dans le zip : biuld : clé inconnue ; vouliez-vous dire build ?",
        ]
        step = upload(arena, token, {"bot.py": ""})
        assert step["problem"] == "le zip : ne contient pas de bot.toml ; on y trouve bot.py"
        step = upload(arena, token, UNBUILT)
        assert step["problem"] == "la compilation a échoué : arrêt avec le code de sortie 1"
        assert step["stderr"] == "no such file"

        printed = arena.submit(write_files("unbuilt", UNBUILT), token, status=1)
        assert "\n   the build failed: it exited with status 1\n" in printed
        with pytest.raises(HTTPError) as refusal:
            upload(arena, "wrong", UNBUILT)
        assert refusal.value.read().decode() == "le jeton est faux, ou a été révoqué"
