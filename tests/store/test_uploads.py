"""The steps of an upload's check, as they are stored."""

from datetime import UTC, datetime

import pytest

from referee.authoring.check_steps import CheckStep
from referee.store.entrants import Entrant
from referee.store.uploads import LOST_STEP, Upload
from referee.translations.message import Message

BEFORE_CODES = {"name": "is checked", "problem": "the arena itself failed", "cause": "", "stderr": ""}


@pytest.mark.parametrize(
    ("steps", "was_lost"),
    [
        ([], False),
        ([CheckStep(Message("check.builds")).encode()], False),
        ([CheckStep(LOST_STEP).encode() | {"name": "worded in another way"}], True),
        ([BEFORE_CODES], True),
        ([BEFORE_CODES | {"name": "builds"}], False),
    ],
)
def test_an_upload_that_the_arena_lost_is_known_however_it_was_stored(steps, was_lost):
    assert Upload("id", Entrant(1, "Ann"), datetime.now(UTC), steps=steps).was_lost is was_lost


def test_a_step_that_was_stored_without_codes_is_shown_as_stored():
    assert CheckStep.decode(BEFORE_CODES).translated("fr").to_json() == BEFORE_CODES
