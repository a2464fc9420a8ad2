import re
import runpy
import tomllib
from pathlib import Path

import pytest

from referee.authoring.kits import KIT_LANGUAGES
from referee.sdk import Bot, play_match
from tests.prepare import CACHE, KITS, ROOT
from tests.support.commands import referee, referee_json, refused
from tests.support.machine import needs
from tests.support.seats import play


@pytest.fixture(autouse=True)
def prepared_cache(monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(CACHE))


@pytest.mark.parametrize("kit", [pytest.param(kit, marks=needs(*KITS[kit])) for kit in KIT_LANGUAGES])
def test_a_kit_passes_every_step_of_the_check(kit):
    shown = referee("check", ROOT / "sample_bots" / kit, "--move-ms", 20_000, "--start-ms", 60_000).stdout
    assert shown.count("... ok") == 8


def test_new_gives_a_working_bot_and_overwrites_nothing():
    referee("new", "my bot", "--language", "Python")
    assert not play("my bot", None)[0].result.faults
    assert Path("my bot/proto/referee/v1/referee.proto").exists()
    assert "is not empty" in refused("new", "my bot")
    assert "use one of: python" in refused("new", "other", "--language", "cobol")


def test_a_bot_has_its_own_numpy_and_its_weights():
    (record,) = play(str(ROOT / "tests/bots/weighted"), None)
    assert not record.result.faults
    assert record.logs[0].text.startswith(str(CACHE.resolve() / "homes"))
    assert record.logs[0].text.split()[1] == "5.29.5"


@pytest.mark.parametrize("kit", KIT_LANGUAGES)
def test_a_new_kit_has_a_readme_the_rules_and_one_parameter(kit):
    referee("new", "mine", "--language", kit)
    for name in re.findall(
        r"^\| `([^`]+)`", Path("mine/README.md").read_text(encoding="utf-8"), re.MULTILINE
    ):
        assert Path("mine", name).exists()
    assert list(tomllib.loads(Path("mine/bot.toml").read_text(encoding="utf-8"))["parameters"]) == ["caution"]
    pages = list(Path("mine/rules").glob("*/*.md"))
    assert len(pages) == 4
    for page in pages:
        links = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
        assert links
        assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.long
@pytest.mark.parametrize("kit", [pytest.param(kit, marks=needs(*KITS[kit])) for kit in KIT_LANGUAGES])
def test_a_kit_logs_its_parameter_and_plays_by_it(kit):
    def played(variant):
        bot = f"{ROOT / 'sample_bots' / kit}{variant}"
        clock = "--move-ms", 20_000, "--start-ms", 60_000
        referee("match", "epervier", bot, "random", "--seed", 1, "--record", "match.json", *clock)
        text = Path("match.json").read_text(encoding="utf-8")
        return text, re.findall(r'"move": "(.*?)"', text)

    (_, usual_moves), (record, moves) = played(""), played(",param.caution=1.75")
    assert re.search(r"epervier, seat \d, caution 1.75", record)
    assert moves != usual_moves


class Released(Bot):
    """The Python kit's play in Épervier at release 0.1.0."""

    def choose(self, turn):
        def worth(move):
            if turn.view.epervier.phase != "walk":
                return 0
            if turn.view.epervier.hawk_seat == self.match.seat:
                return move.count("x")
            origin, target, _ = map(int, re.findall(r"\d+", move))
            return 100 if target == 13 else target - origin

        moves = list(turn.moves)
        self.random.shuffle(moves)
        return max(moves, key=worth)


def python_kit(**parameters):
    class Kit(runpy.run_path(str(ROOT / "sample_bots/python/bot.py"))["Starter"]):
        def on_match_start(self, match):
            match.parameters.update(parameters)
            super().on_match_start(match)

    return Kit()


def choices(bot, seed):
    made, choose = [], bot.choose
    bot.choose = lambda turn: made.append(choose(turn)) or made[-1]
    play_match("epervier", [bot, Released()], seed=seed)
    return made


def test_the_python_kit_plays_as_released_at_its_default_and_with_no_parameter():
    manifest = tomllib.loads((ROOT / "sample_bots/python/bot.toml").read_text(encoding="utf-8"))
    default = manifest["parameters"]["caution"]["value"]
    for seed in 1, 2, 3:
        released = choices(Released(), seed)
        assert choices(python_kit(caution=default), seed) == choices(python_kit(), seed) == released


@pytest.mark.long
def test_caution_makes_the_python_kit_stronger():
    ranks = [
        play_match("epervier", [python_kit(caution=1), python_kit()], seed=n).ranks for n in range(1, 31)
    ]
    assert ranks.count((1, 2)) >= 20


@pytest.mark.parametrize("kit", KIT_LANGUAGES)
def test_a_kit_for_another_game_has_its_rules_and_no_word_of_epervier(kit):
    said = referee("new", "mine", "--language", kit, "--game", "Connect Four").stdout
    assert "referee match connect-four ./mine greedy" in said
    assert tomllib.loads(Path("mine/bot.toml").read_text(encoding="utf-8"))["games"] == ["connect-four"]
    assert "seven columns" in Path("mine/rules/rules.en.md").read_text(encoding="utf-8")
    readme = Path("mine/README.md").read_text(encoding="utf-8")
    assert all(Path("mine", name).exists() for name in re.findall(r"^\| `([^`]+)`", readme, re.MULTILINE))
    own_files = [
        path for path in Path("mine").rglob("*.*") if path.suffix != ".proto" and ".pb" not in path.name
    ]
    assert [path for path in own_files if "hawk" in path.read_text(encoding="utf-8").lower()] == []


def test_a_kit_for_an_unknown_game_writes_nothing_and_one_with_secrets_is_told_to_meet_random():
    assert "did you mean connect-four" in refused("new", "mine", "--game", "conect-four")
    assert not Path("mine").exists()
    assert "./mine random\n" in referee("new", "mine", "--game", "openspiel:kuhn_poker").stdout


@pytest.mark.long
@pytest.mark.parametrize("kit", [pytest.param(kit, marks=needs(*KITS[kit])) for kit in KIT_LANGUAGES])
def test_a_kit_for_another_game_plays_it(kit):
    referee("new", "mine", "--language", kit, "--game", "connect-four")
    played = referee_json(
        "match", "connect-four", "mine", "random", "--move-ms", 20_000, "--start-ms", 60_000
    )
    assert (played["faults"], played["decisions"] >= 7) == ([], True)
