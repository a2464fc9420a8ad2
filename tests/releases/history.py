"""The list of releases, and their files in the git history.

`python -m tests.releases.history FOLDER` writes the last release's files there, and prints its version.
"""

import subprocess
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Release:
    version: str
    commit: str
    extras: Sequence[str] = ()

    @property
    def folder(self):
        """Where `tests.releases.install` puts this release, inside the present virtual environment."""
        return Path(sys.prefix, "releases", f"{self.version}-{self.commit[:12]}")

    @property
    def environment(self):
        return self.folder / "environment"

    @property
    def kits(self):
        return self.folder / "kits"

    @property
    def installed_marker(self):
        """A file that is written last, so that an interrupted install is made again."""
        return self.folder / "installed"

    def export(self, folder):
        """Writes the files of the release's commit into the folder."""
        git = ["git", "-C", ROOT]
        found = subprocess.run([*git, "cat-file", "-t", self.commit], capture_output=True, text=True)
        if found.returncode != 0:
            sys.exit(
                f"The git history lacks release {self.version} (commit {self.commit}).\n"
                f"If this is a shallow clone, run `git fetch --unshallow`. Git said: {found.stderr.strip()}"
            )
        archive = subprocess.run([*git, "archive", self.commit], stdout=subprocess.PIPE, check=True)
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-f", "-", "-C", folder], input=archive.stdout, check=True)


RELEASES = [
    Release(**entry)
    for entry in tomllib.loads(Path(__file__).with_name("releases.toml").read_text())["release"]
]

if __name__ == "__main__":
    RELEASES[-1].export(Path(sys.argv[1]))
    print(RELEASES[-1].version)
