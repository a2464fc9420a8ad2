"""The refusals that an arena gives before it checks a bot."""

from enum import Enum


class RefusalReason(Enum):
    """Why a request was refused: a wrong token, a closed arena, a limit, or the machine's failure."""

    TOKEN = "token"
    CLOSED = "closed"
    LIMIT = "limit"
    MACHINE = "machine"


class RefusalError(Exception):
    """An error that refuses an entrant's request. Its text is English, and `translate` knows it."""

    def __init__(self, reason: RefusalReason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def wrong_token() -> RefusalError:
    return RefusalError(RefusalReason.TOKEN, "the token is wrong, or was revoked")
