"""Only `--max-minutes` ends a run as having used up its time."""

import asyncio

import pytest

from referee.tournament.run import RunOptions


def test_work_is_cancelled_only_once_the_time_is_used_up():
    assert asyncio.run(RunOptions(max_minutes=10).finish_in_time(asyncio.sleep(0)))
    assert not asyncio.run(RunOptions(max_minutes=1e-6).finish_in_time(asyncio.sleep(600)))


@pytest.mark.parametrize("max_minutes", [None, 10])
def test_a_timeout_of_the_machine_stays_an_error(max_minutes):
    async def write_to_a_lost_drive():
        raise TimeoutError("Connection timed out")

    with pytest.raises(TimeoutError, match="Connection timed out"):
        asyncio.run(RunOptions(max_minutes=max_minutes).finish_in_time(write_to_a_lost_drive()))
