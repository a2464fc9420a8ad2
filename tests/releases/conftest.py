import pytest

from tests.releases.history import RELEASES
from tests.releases.old_referee import OldReferee


@pytest.fixture(params=RELEASES, ids=lambda release: release.version)
def old(request):
    """The command of each release in turn."""
    release = request.param
    if not release.installed_marker.exists():
        pytest.fail(f"Release {release.version} is not installed: run `make releases`", pytrace=False)
    return OldReferee(release)
