"""The ladder's tables that seat one of the organiser's language models."""

import logging
from collections.abc import Awaitable, Callable

from referee.arena.retries import keep_trying
from referee.inputs.errors import InputError
from referee.inputs.text import printable
from referee.models.ledger import BudgetReachedError

log = logging.getLogger(__name__)


async def play_through_outages(play: Callable[[], Awaitable[None]]) -> bool:
    """Play a table, and go on with it after each outage, since its replies are paid for.

    Returns False if only the organiser can help: by raising the budget, or by mending a setting.
    """
    is_over = False

    async def attempt() -> None:
        nonlocal is_over
        try:
            await play()
        except (BudgetReachedError, InputError) as error:
            log.error("%s The model plays no more until the arena is started again.", printable(str(error)))
        else:
            is_over = True

    await keep_trying("A model's table cannot be played", attempt)
    return is_over
