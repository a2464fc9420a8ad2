import gc
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

gc.set_threshold(20_000)  # as the `referee` command does, since most objects come from imports


def pytest_collection_modifyitems(items):
    """The tests that ask for more time begin first, so that the suite does not end waiting for one."""
    items.sort(key=lambda item: not item.get_closest_marker("timeout"))


@pytest.fixture(scope="session", autouse=True)
def one_worker_unless_asked():
    """Other tests keep the other cores busy, so a second worker would only add its start-up.

    This holds for runs in this process. A test of several workers gives `--jobs`, or starts the command.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.workers.pool.default_jobs", lambda: 1)
        yield


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Tests leave the user's cache and job summary alone."""
    os.environ["REFEREE_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("GITHUB_STEP_SUMMARY", None)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
