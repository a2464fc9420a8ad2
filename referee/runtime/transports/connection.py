"""The two-way stream between the referee and one bot, whichever transport carries it."""

from abc import ABC, abstractmethod

from referee.game.contract import Json
from referee.runtime.transports.inbox import Inbox, Received


class Connection(ABC):
    """A connection that sends messages to one bot. The bot's own messages arrive in `inbox`."""

    def __init__(self, inbox: Inbox) -> None:
        self.inbox = inbox

    @abstractmethod
    def send(self, message: Json) -> None:
        """Send a message without ever waiting, even if the bot does not read."""

    @abstractmethod
    def close(self) -> None:
        """Tell the bot that nothing more will be sent."""

    def send_with_unknown_fields(self, message: Json) -> None:
        """Send the message as a later referee might, to test that the bot skips what it does not know."""
        self.send(message)

    def receive_at_once(self) -> Received | None:
        """The next message, if it can be had without going back to the event loop."""
        unread = self.inbox.unread
        return unread.popleft() if unread else None
