"""A command loads only what it needs."""

import pkgutil
import subprocess
import sys

from referee import cli
from tests.support.commands import referee, refused

SCRIPT = "import atexit, sys, referee.cli; atexit.register(lambda: print(*sys.modules)); referee.cli.main()"


def modules_of(*words):
    output = subprocess.check_output([sys.executable, "-c", SCRIPT, *words], text=True)
    return set(output.splitlines()[-1].split())


def test_a_match_of_built_in_bots_loads_no_library_that_only_other_jobs_need():
    loaded = modules_of("match", "epervier", "greedy", "random")
    assert "referee.runtime.match_runner" in loaded
    assert not loaded & {
        "babel",
        "filelock",
        "google.protobuf",
        "grpc",
        "jinja2",
        "numpy",
        "sqlite3",
        "referee.cli.run",
    }


def test_every_command_is_listed_and_a_near_miss_is_named():
    modules = {module.name for module in pkgutil.iter_modules(cli.__path__)}
    assert modules - {"class_lists", "flags", "output"} == set(cli.COMMANDS)
    assert all(f"\n  {name} " in referee("--help").stdout for name in cli.COMMANDS)
    assert "No such command 'flags'" in refused("flags")
    assert "'match'" in refused("mach")
