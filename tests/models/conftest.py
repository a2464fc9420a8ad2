import pytest

from tests.support.model_endpoint import model_endpoint


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setattr("referee.models.caller.FIRST_PAUSE_S", 0.01)
    with model_endpoint() as server:
        yield server
