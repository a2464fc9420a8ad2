"""`referee init`: a new league folder that is ready to run, locally and in CI."""

import json
import re
from importlib import metadata
from pathlib import Path

from referee.authoring.kits import copy_kit, refuse_if_used
from referee.inputs.errors import InputError
from referee.report.files import write_text

TEMPLATE = Path(__file__).with_name("template")
SOURCE_FILE = "referee-source.txt"
COMMON_FILES = {"README.md": "README.md", "gitignore": ".gitignore", "league.sh": "league.sh"}
"""Where each template goes in a league. With `CI_FILES`, these are the files that an upgrade renews."""
CI_FILES = {
    "github": {
        "workflow.yml": ".github/workflows/league.yml",
        "weekly.yml": ".github/workflows/league-weekly.yml",
    },
    "gitlab": {"gitlab-ci.yml": ".gitlab-ci.yml"},
}
_PINNED = re.compile(r"(@[0-9a-f]{7,40}|@v[0-9][0-9.]*|\.whl|\.tar\.gz)$")  # as the workflow checks


def start_league(folder: Path, source: str | None, ci: str) -> bool:
    """Write the league's files. Returns whether they say where CI can install the referee from."""
    refuse_if_used(folder)
    check_source(source)
    source = source or own_source()
    for name, destination in (COMMON_FILES | CI_FILES[ci] | {"league.toml": "league.toml"}).items():
        write_text(folder / destination, template(name))
    write_text(folder / SOURCE_FILE, template(SOURCE_FILE) + (f"{source}\n" if source else ""))
    copy_kit("python", folder / "bots" / "first")
    return source is not None


def template(name: str) -> str:
    return (TEMPLATE / name).read_text(encoding="utf-8")


def check_source(source: str | None) -> None:
    if source and not (source.isprintable() and _PINNED.search(source)):
        raise InputError("--source: must be pinned: a git URL that ends in @COMMIT or @vVERSION, or a wheel")


def pinned_sources(checkout: Path) -> list[str]:
    path = checkout / SOURCE_FILE
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.is_file() else []
    return [line.strip() for line in lines if not line.startswith("#") and _PINNED.search(line.strip())]


def check_source_file(base: Path, proposal: Path) -> None:
    """The workflow refuses to run without a pinned source, so a proposal must not take the pin away."""
    if pinned_sources(base) and not pinned_sources(proposal):
        raise InputError(f"{SOURCE_FILE}: must name a pinned source, such as a git URL that ends in @COMMIT")


def own_source() -> str | None:
    """The commit that this referee was installed from, if that was a public git address."""
    origin = json.loads(metadata.distribution("epervier-arena").read_text("direct_url.json") or "{}")
    commit, url = origin.get("vcs_info", {}).get("commit_id"), origin.get("url", "")
    return f"git+{url}@{commit}" if commit and url.startswith("https://") and "@" not in url else None
