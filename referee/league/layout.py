"""The leagues of a repository, and where each one's results go."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from referee.inputs.errors import InputError
from referee.report.files import SITE

MAIN_FILE = "league.toml"
RESULTS = Path("results")
FURTHER = "leagues"
"""The folder, in `results` and in its site, of all the leagues but the main one."""
NAME = r"[a-z0-9][a-z0-9_-]*"
_FIRST_RELEASES_CALL = b"referee run league.toml --out results"


@dataclass(frozen=True)
class League:
    """`league.toml`, whose name is empty, or `league-NAME.toml`."""

    name: str

    @property
    def file(self) -> str:
        return f"league-{self.name}.toml" if self.name else MAIN_FILE

    @property
    def results(self) -> Path:
        return RESULTS / FURTHER / self.name if self.name else RESULTS

    def address_of(self, other: "League") -> str:
        """The address of the other league's first page, from this league's."""
        return (
            ("../../" if self.name else "")
            + (f"{FURTHER}/{other.name}/" if other.name else "")
            + "index.html"
        )


def find_leagues(checkout: Path) -> list[League]:
    """The main league comes first."""
    if not (checkout / MAIN_FILE).is_file():
        raise InputError(
            f"{checkout / MAIN_FILE}: is missing; a league's folder has one, as `referee init` writes"
        )
    leagues = [League("")]
    for path in sorted(checkout.glob("league-*.toml")):
        name = path.stem.removeprefix("league-")
        if not re.fullmatch(NAME, name):
            raise InputError(f"{path}: after league-, write only the letters a to z, digits, - and _")
        leagues.append(League(name))
    return leagues


def check_script_is_current(file: Path) -> None:
    """The `league.sh` of release 0.1.0 plays by `referee run`, which keeps one seed from run to run."""
    script = file.with_name("league.sh")
    if file.name == MAIN_FILE and script.is_file() and _FIRST_RELEASES_CALL in script.read_bytes():
        raise InputError(
            f"{script}: is from release 0.1.0, and would keep this league's seed in CI's cache, where a pull "
            "request can read it. Run `referee init . --upgrade` in the league's folder, and commit what it "
            "changes. The next run takes over the stored results"
        )


def join_sites(leagues: list[League]) -> None:
    """Copy the site of each further league into the main league's."""
    folder = RESULTS / SITE / FURTHER
    if folder.exists():
        shutil.rmtree(folder)
    for league in leagues:
        if league.name and (league.results / SITE).is_dir():
            shutil.copytree(league.results / SITE, folder / league.name)
