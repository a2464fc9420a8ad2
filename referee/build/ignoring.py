"""Which files are no part of a bot: clutter, virtual environments, and what its `.botignore` lists."""

import fnmatch
import re
import time
from collections.abc import Collection

from referee.build.manifest import MANIFEST
from referee.inputs.errors import InputError
from referee.translations.message import Message

IGNORE_FILE = ".botignore"
IGNORE_FILE_BYTES = 1 << 16
VENV_SETTINGS = "pyvenv.cfg"
VENV_PARTS = ("/bin/", "/Scripts/", "/lib64", "/lib/python3*/", "/Lib/site-packages/")
"""What `python -m venv .` puts beside a bot's own files."""

_MOST_PATTERNS = 1000
_MOST_STARS = 4
_MATCHING_S = 1.0
_MATCHING_S_PER_PATH = 0.002  # several times what 1,000 ordinary patterns take

_CLUTTER = """
    .git .hg/ .svn/ .idea/ .vscode/ .DS_Store __MACOSX/ ._* Thumbs.db *~ *.swp
    __pycache__/ *.pyc .venv/ .*_cache/ .cache/ .hypothesis/ .ipynb_checkpoints/ node_modules/ .gradle/
""".split()  # noqa: SIM905
_OUTPUTS = ("/target/", "*.o", "*.log", "/logs/", "/results/")
_CLUTTER_NAME = re.compile(
    "|".join(fnmatch.translate(name) for line in _CLUTTER for name in (line, line.rstrip("/") + "/"))
)
_BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\\[^/]|\[\^/\](?!\*)|\[[^]/]+\]|[^][\\/()*])*)(?=\[\^/\]\*)")


def is_clutter(name: str) -> bool:
    """Whether a name is that of a leftover of an editor or another tool. A folder's must end with a slash."""
    return bool(_CLUTTER_NAME.match(name))


def is_environment(name: str, contents: Collection[str]) -> bool:
    """Whether a folder is a Python or conda environment, going by the names of what it holds."""
    if MANIFEST in contents:
        return False
    if VENV_SETTINGS in contents or "conda-meta" in contents:
        return True
    # What is left of a half-deleted one has no such mark, but it has no code of the author's either.
    return name == "venv" and not any(inner.endswith(".py") for inner in contents)


class IgnoreList:
    """The patterns of the files to leave out: the referee's, and then those of the bot's `.botignore`."""

    def __init__(self, text: str = "", is_in_environment: bool = False) -> None:
        from pathspec import GitIgnoreSpec  # a match of built-in bots does not wait for it

        usual = (*_CLUTTER, *_OUTPUTS, *(VENV_PARTS if is_in_environment else ()))
        lines = [*usual, *_own_patterns(text), f"!/{MANIFEST}", f"!/{IGNORE_FILE}"]
        try:
            self._spec = GitIgnoreSpec.from_lines(lines)
            for pattern in self._spec.patterns:
                if pattern.regex:
                    pattern.regex = _without_backtracking(pattern.regex)
        except (ValueError, re.error) as error:
            cause = str(error).removeprefix("Invalid git pattern: ")  # pathspec's words
            raise InputError(Message("content.invalid_pattern", error=cause)) from None
        self._seconds_left = _MATCHING_S

    def ignores(self, path: str) -> bool | None:
        """None if no pattern matches, and False if a `!` pattern does. A folder's path ends with a slash."""
        start = time.thread_time()
        verdict = self._spec.check_file(path).include
        self._seconds_left += _MATCHING_S_PER_PATH - (time.thread_time() - start)
        if self._seconds_left < 0:
            raise InputError(Message("content.slow_patterns"))
        return verdict


def _own_patterns(text: str) -> list[str]:
    patterns = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        if len(re.findall(r"\*+", line)) > _MOST_STARS:
            problem = Message("content.too_many_wildcards", most=_MOST_STARS)
            raise InputError(Message("general.at_line", number=number, problem=problem))
        patterns.append(line)
    if len(patterns) > _MOST_PATTERNS:
        raise InputError(Message("content.too_many_patterns", most=_MOST_PATTERNS))
    return patterns


def _without_backtracking(regex: re.Pattern[str]) -> re.Pattern[str]:
    """Match the text between two stars of a name at its first place only, since no later one is better.

    Otherwise `*a*a*a*b` takes seconds on one long name.
    """
    return re.compile(_BETWEEN_STARS.sub(r"(?>[^/]*?\1)", regex.pattern))
