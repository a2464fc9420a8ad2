"""Set-up for the tests: fetches and builds the bots that need a package registry, so that no test does."""

import asyncio
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.authoring.kits import copy_kit
from referee.build.sources import named_source
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder

ROOT = Path(__file__).parents[1]
CACHE = Path(sys.prefix, "bots-cache")
KITS = {
    "python": (),
    "javascript": ("node", "npm"),
    "go": ("go",),
    "cpp": ("c++",),
    "rust": ("cargo",),
    "java": ("javac",),
}


async def prepare(game=None):
    """With a game, it builds that game's kits too."""
    kits = [kit for kit, tools in KITS.items() if all(map(shutil.which, tools))]
    folders = [ROOT / "sample_bots" / kit for kit in kits]
    folders += [ROOT / "tests/bots/weighted", ROOT / "tests/bots/neural"]
    async with BotRuntime() as runtime:
        builder = Builder(runtime, Limits(), notify=partial(print, flush=True))
        await asyncio.gather(*(builder.build(named_source(str(bot))) for bot in folders))
        if game:
            await asyncio.gather(*(build_for(game, builder, kit) for kit in kits))


async def build_for(game, builder, kit):
    with tempfile.TemporaryDirectory() as folder:
        copy_kit(kit, Path(folder, kit), game)
        await build_like_its_kit(builder, Path(folder, kit))


async def build_like_its_kit(builder, folder):
    """Builds it as another version of the kit of that name, so that its packages are not compiled again."""
    await builder.build(replace(named_source(str(folder)), origin=ROOT / "sample_bots" / folder.name))


if __name__ == "__main__":
    os.environ["REFEREE_CACHE"] = str(CACHE)
    asyncio.run(prepare(*sys.argv[1:]))
