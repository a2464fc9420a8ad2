"""Gives back their names to the files that Canvas renamed because a student handed them in again."""

import re
from collections import Counter
from pathlib import Path

from referee.build.manifest import MANIFEST
from referee.build.repairs import code_texts
from referee.inputs.platforms import CANVAS, platforms

_MODULE_SUFFIXES = (".py", ".js", ".mjs", ".ts", ".java", ".kt", ".rs", ".c", ".cc", ".cpp", ".hs", ".ml")
_READ_BY_TOOLS = re.compile(
    r"Makefile|CMakeLists\.txt|requirements\.txt|pyproject\.toml|package(-lock)?\.json|Cargo\.(toml|lock)"
    r"|go\.(mod|sum)|pom\.xml|build\.gradle(\.kts)?"
)


def restore_names(folder: Path) -> None:
    """Rename `bot-1.py` to `bot.py`, but leave `layer-1.txt` if that may be the student's own name for it."""
    files = sorted(path.name for path in folder.iterdir() if path.is_file() and path.suffix.lower() != ".zip")
    code = "\n".join(text for _, text in code_texts(folder, files))
    copies = [
        found for name in files if (found := re.fullmatch(platforms()[CANVAS].copy_name, name, re.VERBOSE))
    ]
    originals = Counter(found["stem"] + found["suffix"] for found in copies)
    may_work_as_it_is = MANIFEST in files
    for found in copies:
        stem, suffix = found["stem"], found["suffix"]
        if stem + suffix in files or originals[stem + suffix] > 1:
            continue  # Canvas gives one copy of each file, so the student numbered these
        if stem + suffix != MANIFEST and _is_numbered_in(code, stem):
            continue
        if not may_work_as_it_is or _is_needed_by(code, stem, suffix):
            (folder / found[0]).rename(folder / (stem + suffix))


def _is_numbered_in(code: str, stem: str) -> bool:
    """Whether the code has something like `layer-1`, `layer-{n}` or `layer-*`."""
    return bool(re.search(rf"""(?<![\w-]){re.escape(stem)}-[\d{{%$*?\["']""", code))


def _is_needed_by(code: str, stem: str, suffix: str) -> bool:
    """A module is named without its suffix, as in `import search`."""
    name = stem if suffix in _MODULE_SUFFIXES else stem + suffix
    return bool(_READ_BY_TOOLS.fullmatch(stem + suffix) or re.search(rf"\b{re.escape(name)}(?![\w-])", code))
