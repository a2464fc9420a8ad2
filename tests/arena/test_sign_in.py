"""Who may see and do what on an arena's site."""

import json
import re

from tests.support.arenas import invite, serving
from tests.support.commands import referee, wait_for
from tests.support.folders import quick_bot
from tests.support.web_client import Client


def test_each_visitor_reaches_only_their_own_and_no_other_site_can_act_for_them():
    tokens = invite("Ann"), invite("Bob"), referee("invite", "--organiser", "--out", "arena").stdout.strip()
    with serving() as arena:
        arena.submit(quick_bot("mine", "print('her secret', file=sys.stderr) or moves[0]"), tokens[0])
        nobody, ann, bob, teacher = Client(arena), *(Client(arena, token) for token in tokens)
        assert ann.sign_in(tokens[0]) == {"HttpOnly", "Path=/", "SameSite=lax"}
        assert "Secure" in bob.sign_in(tokens[1], Origin=f"https://{bob.host}")  # a proxy that adds no header
        assert nobody.request("/sign-in", {"token": "wrong"}).status == 401

        match_id = wait_for(lambda: re.search(r"/me/matches/(\w+)", ann.request("/me/matches").text))[1]
        for path in f"/me/matches/{match_id}", f"/me/replays/{match_id}.js", f"/me/records/{match_id}.json":
            assert "her secret" in ann.request(path).text
            assert [client.request(path).status for client in (bob, nobody, teacher)] == [404, 303, 303]
        wait_for(lambda: 'href="/bots/mine.html"' in ann.request("/me/matches").text)
        played = [client.request(f"/me/played/{match_id}.json").text for client in (ann, bob, nobody)]
        assert played == ["true", "false", "false"]
        for wanted, is_listed in ("opponent=HOU", True), ("opponent=bob", False), ("result=fault", False):
            assert ("/me/matches/" in ann.request(f"/me/matches?{wanted}").text) == is_listed
        asked = "/me/matches?result=won"
        for sign_in, first_page in (
            (nobody.request(asked).headers["location"], asked),
            ("/sign-in?next=//127.0.0.1:1/me/", "/me"),
            ("/sign-in?next=/organiser/grades.csv", "/me"),
        ):
            assert nobody.request(sign_in, {"token": tokens[1]}).headers["location"] == first_page
        for path in "/organiser", "/organiser/grades.csv", "/organiser/grades.xlsx?final=1":
            assert [client.request(path).status for client in (ann, nobody)] == [403, 303]
        for path in "/waiting/1.zip", "/finals/1/grades.csv", "/final/..%2Farena.db", "/kits/..%2Fx.zip":
            assert nobody.request(path).status == 404

        withdraw = {"bot": "mine", "form_key": ann.form_key("/me")}
        close = {"action": "close", "form_key": teacher.form_key("/organiser")}
        forged = [
            ann.request("/me/withdraw", {"bot": "mine"}),
            ann.request("/me/withdraw", withdraw | {"form_key": bob.form_key("/me")}),
            ann.request("/me/withdraw", withdraw, Origin="http://127.0.0.1:1"),
            ann.request("/me/withdraw", withdraw, Origin="null"),
            ann.request("/me/withdraw", withdraw, Sec_Fetch_Site="same-site"),
            ann.request("/organiser", close | {"form_key": withdraw["form_key"]}),
            teacher.request("/organiser", {"action": "close"}),
            nobody.request("/sign-in", {"token": tokens[1]}, Origin="http://127.0.0.1:1"),
        ]
        assert [response.status for response in forged] == [403] * len(forged)
        assert ann.request("/submit", {"zip": "no"}).status == 401
        assert (
            ann.request("/submit", {"zip": "no"}, X_Form_Key="old").text
            == "this page is out of date; reload it"
        )
        assert bob.request("/me/withdraw", {"bot": "mine", "form_key": bob.form_key("/me")}).status == 400
        assert json.loads(nobody.request("/status.json").text)["lines"] == [{"text": "Submissions are open."}]
        assert "plays now" in ann.request("/me").text
        assert ann.request("/me/withdraw", withdraw, Origin=f"http://{ann.host}").status == 303
        wait_for(lambda: "mine" not in arena.standings())

        ann.request("/sign-out", {"form_key": withdraw["form_key"]})
        referee("invite", "Bob", "--out", "arena", "--revoke")
        referee("invite", "--organiser", "--out", "arena", "--renew")
        for client, path in (ann, "/me"), (bob, "/me"), (teacher, "/organiser"):
            assert client.request(path).headers["location"] == "/sign-in"
