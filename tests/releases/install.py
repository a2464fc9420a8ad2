"""Set-up for the tests of releases: does all that needs a package registry, so that no test does."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from tests.prepare import CACHE, KITS, build_like_its_kit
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


async def build_kits(release):
    kits = [kit for kit in release.kits.iterdir() if all(map(shutil.which, KITS[kit.name]))]
    async with BotRuntime() as runtime:
        builder = Builder(runtime, Limits())
        await asyncio.gather(*(build_like_its_kit(builder, kit) for kit in kits))


if __name__ == "__main__":
    os.environ["REFEREE_CACHE"] = str(CACHE)
    for release in RELEASES:
        if not release.installed_marker.exists():
            install(release)
        asyncio.run(build_kits(release))
