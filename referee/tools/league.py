"""`referee init`: a new league folder that is ready to run, locally and in CI."""

import json
import re
from importlib import metadata
from pathlib import Path

from referee.inputs.errors import InputError
from referee.report.files import write_text
from referee.tools.kits import copy_kit, refuse_if_used

_TEMPLATE = Path(__file__).with_name("league_template")
_DESTINATIONS = {"workflow.yml": ".github/workflows/league.yml", "gitignore": ".gitignore"}
_PINNED = re.compile(r"(@[0-9a-f]{7,40}|@v[0-9][0-9.]*|\.whl|\.tar\.gz)$")  # as the workflow checks
SOURCE_FILE = "referee-source.txt"


def start_league(folder: Path, source: str | None) -> bool:
    """Write the league's files. Returns whether they say where CI can install the referee from."""
    refuse_if_used(folder)
    if source and not (source.isprintable() and _PINNED.search(source)):
        raise InputError("--source: must be pinned: a git URL that ends in @COMMIT or @vVERSION, or a wheel")
    source = source or _own_source()
    for path in _TEMPLATE.iterdir():
        text = path.read_text(encoding="utf-8")
        if source and path.name == SOURCE_FILE:
            text += f"{source}\n"
        write_text(folder / _DESTINATIONS.get(path.name, path.name), text)
    copy_kit("python", folder / "bots" / "first")
    return source is not None


def _own_source() -> str | None:
    """The commit that this referee was installed from, if that was a public git address."""
    origin = json.loads(metadata.distribution("epervier-arena").read_text("direct_url.json") or "{}")
    commit, url = origin.get("vcs_info", {}).get("commit_id"), origin.get("url", "")
    return f"git+{url}@{commit}" if commit and url.startswith("https://") and "@" not in url else None
