"""The two-way stream between the referee and one bot, whichever transport carries it."""

from abc import ABC, abstractmethod

from referee.game.contract import Json
from referee.protocol.replies import Answer
from referee.runtime.transports.inbox import Inbox


class Connection(ABC):
    """A connection that sends messages to one bot. The bot's own messages arrive in `inbox`."""

    can_block = False
    """Whether `quick_answer` can wait for the bot without the event loop."""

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

    def quick_answer(self, turn_id: int, most_ms: int) -> Answer | None:
        """The answer to the turn that was just sent, if it comes within that time. It blocks the event loop.

        Anything else that comes goes to the inbox, as usual.
        """
        return None
