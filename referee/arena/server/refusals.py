"""The refusals that an arena gives before it checks a bot."""

from enum import Enum

from referee.translations.message import Message


class RefusalReason(Enum):
    """Why a request was refused: a wrong token, a closed arena, a limit, or the machine's failure."""

    TOKEN = "token"
    CLOSED = "closed"
    LIMIT = "limit"
    MACHINE = "machine"


class RefusalError(Exception):
    """An error that refuses an entrant's request. A page translates its message."""

    def __init__(self, reason: RefusalReason, message: Message) -> None:
        super().__init__(message)
        self.reason = reason


def wrong_token() -> RefusalError:
    return RefusalError(RefusalReason.TOKEN, Message("uploads.wrong_token"))
