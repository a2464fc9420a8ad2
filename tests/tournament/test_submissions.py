from pathlib import Path

import pytest

from referee.build.content import list_files
from referee.runtime.builder import secret_paths
from referee.tournament.config import load_tournament
from referee.tournament.entries import find_entries
from tests.support.commands import referee
from tests.support.folders import matches, quick_bot, results, tournament
from tests.support.zips import MANIFEST, bot_files, member, write_files, zip_bytes

KIT = MANIFEST + 'name = "starter"\n'
HANDED_IN = {
    ("Ann Lee", 1): {"bot.zip": zip_bytes(bot_files("mine/", "Ann Lee (1)", KIT))},
    ("Ann Lee", 2): {"bot.zip": zip_bytes(bot_files("mine/", "Ann Lee (2)", KIT))},
    ("Zoé Noël", 3): {"work.zip": zip_bytes({"a/in.zip": zip_bytes(bot_files("b/c/", "Zoé Noël"))})},
    ("Bob", 4): {"notes.pdf": "", "bot.zip": zip_bytes(bot_files("x/code/", "Bob") | {"x/doc/r.txt": ""})},
    ("Eve", 5): {"bot.zip": zip_bytes({"bot.toml.txt": MANIFEST, "old/Bot.toml": MANIFEST})},
    ("Max", 6): {"bot.zip": zip_bytes(bot_files("v1/") | bot_files("v2/"))},
    ("Tom", 7): {"essay.pdf": ""},
    ("Ida", 8): {"bot.zip": "torn"},
}
LAYOUTS = {
    "folders": "{name}_{number}_assignsubmission_file/{file}",
    "older folders": "{name}_{number}_assignsubmission_file_/{file}",
    "flat": "{name}_{number}_assignsubmission_file_{file}",
}


def entries(*bots):
    return find_entries(load_tournament({"game": "epervier", "bots": list(bots)}))


def owners(found):
    """Each test bot's code is a comment that says whose it is."""
    return {name: (source.folder / "bot.py").read_text()[2:] for name, source in found.sources.items()}


def download(files):
    write_files("download", files)
    Path("download.zip").write_bytes(zip_bytes(files))
    Path("rezipped.zip").write_bytes(zip_bytes({f"class/{name}": data for name, data in files.items()}))


def moodle(layout):
    download(
        {
            LAYOUTS[layout].format(name=name, number=number, file=file): data
            for (name, number), files in HANDED_IN.items()
            for file, data in files.items()
        }
        | {"Bob_4_assignsubmission_onlinetext/onlinetext.html": "Here it is"}
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "bots", ["download.zip", "rezipped.zip", "download", "download/*", "download/*/*.zip"]
)
def test_every_student_of_a_moodle_download_is_entered_or_told_why_not(layout, bots):
    moodle(layout)
    found = entries(bots)
    assert sorted(owners(found).values()) == ["Ann Lee (1)", "Ann Lee (2)", "Bob", "Zoé Noël"]
    if (layout, bots) == ("flat", "download/*"):
        assert "starter (Ann Lee_1_assignsubmission_file_bot)" in found.sources
    else:
        assert all(name == owner for name, owner in owners(found).items())
    causes = {excluded.bot: excluded.cause for excluded in found.excluded}
    assert causes.keys() == {"Eve", "Max", "Tom", "Ida"}
    assert "bot.zip/bot.toml.txt, bot.zip/old/Bot.toml" in causes["Eve"]
    assert "holds 2 bots, and must hold one; found bot.zip/v1/bot.toml, bot.zip/v2/bot.toml" in causes["Max"]
    assert "found essay.pdf" in causes["Tom"]
    assert "not a zip" in causes["Ida"]
    assert len({source.origin for source in found.sources.values()}) == 4


@pytest.mark.parametrize("bots", ["download.zip", "download", "download/*"])
def test_canvas_files_get_their_own_names_back(bots):
    download(
        {
            "leeann_LATE_12_345_bot-1.zip": zip_bytes(bot_files("a/b/", "leeann")),
            "noëlzoé_13_346_bot-2.toml": MANIFEST,
            "noëlzoé_13_347_bot-1.py": "# reads layer-1.bin",
            "noëlzoé_13_348_layer-1.bin": b"\0",
            "anon_aB3xZ_349_bot.zip": zip_bytes(bot_files("a/b/", "anon")),
            "kingtom_14_text.html": "Sorry",
        }
    )
    found = entries(bots)
    assert found.sources.keys() == {"leeann", "noëlzoé", "anon aB3xZ"}
    assert list_files(found.sources["noëlzoé"].folder) == ["bot.py", "bot.toml", "layer-1.bin"]
    assert [excluded.bot for excluded in found.excluded] == ["kingtom"]


def test_a_pattern_leaves_a_bot_the_name_that_is_its_own():
    write_files("dl/Ann_1_assignsubmission_file", bot_files())
    write_files("dl/Bob_2_assignsubmission_file", bot_files(manifest=KIT))
    write_files("dl/Eve_3_assignsubmission_file", bot_files("a/b/", manifest=KIT))
    write_files("dl/extra", bot_files("a/b/", manifest=KIT))
    assert list(entries("dl/*").sources) == [
        "Ann_1_assignsubmission_file",
        "starter",
        "Eve",
        "starter (extra)",
    ]
    assert list(entries("dl").sources) == ["Ann", "Bob", "Eve", "extra"]


def test_zips_of_one_name_are_told_apart_by_their_folders():
    write_files("class", {f"{name}/bot.zip": zip_bytes(bot_files(code=name)) for name in ("ann", "bob")})
    assert owners(entries("class/*/*.zip")) == {"bot (ann)": "ann", "bot (bob)": "bob"}


def test_a_faulty_file_in_a_zipped_download_costs_only_its_student():
    files = bot_files("Ann_1_assignsubmission_file/") | bot_files("Bob_2_assignsubmission_file/")
    files[member("Bob_2_assignsubmission_file/link", 0o120777)] = "elsewhere"
    Path("download.zip").write_bytes(zip_bytes(files))
    found = entries("download.zip")
    assert (list(found.sources), [excluded.bot for excluded in found.excluded]) == (["Ann"], ["Bob"])
    assert secret_paths(found.sources.values(), ()) == (Path("download.zip").resolve(),)


def test_a_class_plays_from_its_download():
    code = Path(quick_bot("kit"), "bot.py").read_text()
    manifest = 'run = "./start"\ntransport = "stdio"'
    files = {"bot.py": code, "bot.toml": manifest, "start": "#!/bin/sh\nexec python3 bot.py\n"}
    download(
        {f"{who}_assignsubmission_file_{name}": files[name] for who in ("Ann_1", "Bob_2") for name in files}
    )
    referee("run", tournament(bots=["download.zip"], deals=1), "--jobs", 1)
    assert {row["bot"] for row in results()["standings"]} == {"Ann", "Bob"}
    assert not any(match["faults"] for match in matches())


@pytest.mark.parametrize(
    ("handed_in", "code", "wanted"),
    [
        ("bot.toml bot.py layer-1.txt layer-2.txt", "layer.txt", "bot.py bot.toml layer-1.txt layer-2.txt"),
        ("bot.toml bot.py layer-1.txt", "layer = load(1)", "bot.py bot.toml layer-1.txt"),
        ("bot-1.toml bot-1.py layer-1.txt", "f'layer-{n}.txt'", "bot.py bot.toml layer-1.txt"),
        ("bot-1.toml bot-1.py layer-1-1.txt", "f'layer-{n}.txt'", "bot.py bot.toml layer-1.txt"),
        ("bot-1.toml bot-1.py book-1.json.gz", "", "book.json.gz bot.py bot.toml"),
        ("bot-3f2b8c1e-7d44-4a09-9c55-0e1f2a3b4c5d.toml bot-7.py", "", "bot.py bot.toml"),
        ("bot.toml bot-1.py tree-1.py Makefile-1", "import tree", "Makefile bot.py bot.toml tree.py"),
    ],
)
def test_only_the_names_that_canvas_changed_are_changed_back(handed_in, code, wanted):
    texts = {name: MANIFEST if name.endswith(".toml") else code for name in handed_in.split()}
    write_files("download", {f"leeann_12_345_{name}": text for name, text in texts.items()})
    assert list_files(entries("download").sources["leeann"].folder) == wanted.split()


@pytest.mark.parametrize("bots", ["download.zip", "download", "download/*"])
@pytest.mark.parametrize(
    "attempts",
    [
        ["Lab_alee_attempt_2027-05-03-10-01-00_a.zip", "Lab_alee_attempt_2027-05-03-13-05-00_b.zip"],
        ["12-7 - Ann Lee - May 3, 2027 1001 PM - a.zip", "12-7 - Ann Lee - May 10, 2027 105 PM - b.zip"],
        ["12-7 - Ann Lee - May 3, 2027 105 PM/a.zip", "12-7 - Ann Lee - May 3, 2027 1001 PM/b.zip"],
    ],
)
def test_the_latest_attempt_on_blackboard_or_brightspace_plays(attempts, bots):
    zips = (zip_bytes(bot_files(code=code)) for code in ("early", "late"))
    download(dict(zip(attempts, zips, strict=True)) | {"index.html": ""})
    assert list(owners(entries(bots)).values()) == ["late"]


def test_a_bot_is_the_students_whose_folder_it_is_in_whatever_it_calls_itself():
    write_files("clones/hawk-ann", bot_files(manifest=MANIFEST + 'name = "hawk-bob"'))
    write_files("clones/hawk-bob", {"README.md": ""})
    found = entries("clones/*", "random")
    assert {bot: student.name for bot, student in found.students.items()} == {
        "hawk-bob": "hawk-ann",
        "hawk-bob (2)": "hawk-bob",
    }
