"""Set-up for the tests of releases: does all that needs a package registry, so that no test does."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.prepare import CACHE, KITS
from tests.releases.history import RELEASES
from tests.releases.old_referee import OldReferee


def install(release):
    """Gives the release a virtual environment of its own, with the dependencies that it pinned."""
    print(f"Installing release {release.version}", flush=True)
    shutil.rmtree(release.folder, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch)
        release.export(source)
        subprocess.run([sys.executable, "-m", "venv", release.environment], check=True)
        pip = [release.environment / "bin/python", "-m", "pip"]
        package = f"{source}[{','.join(release.extras)}]" if release.extras else source
        subprocess.run(
            [*pip, "install", "--quiet", "--constraint", source / "constraints.txt", package], check=True
        )
        write_kits(release, source / "sample_bots")
    release.installed_marker.touch()


def write_kits(release, samples):
    for sample in samples.iterdir():
        if sample.name not in KITS:
            continue
        kit = release.kits / sample.name
        OldReferee(release).run("new", kit, "--language", sample.name)
        # `referee new` adds the protos and the rules for people to read. Without them, a kit that has not
        # changed since the release has the same content as the present one, and shares that one's build.
        for added in "proto", "rules":
            if not (sample / added).exists():
                shutil.rmtree(kit / added, ignore_errors=True)


def build_kits(release):
    """The present referee builds a bot before it plays it, so a very short match fills the cache."""
    for kit in release.kits.iterdir():
        if all(map(shutil.which, KITS[kit.name])):
            subprocess.run(
                [sys.executable, "-m", "referee", "match", "epervier", kit, kit, "-o", "max_turns=1"],
                env=os.environ | {"REFEREE_CACHE": str(CACHE)},
                stdout=subprocess.DEVNULL,
                check=True,
            )


if __name__ == "__main__":
    for release in RELEASES:
        if not release.installed_marker.exists():
            install(release)
        build_kits(release)
