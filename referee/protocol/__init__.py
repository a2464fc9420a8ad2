"""The messages between the referee and a bot.

They are built as plain data with every default written out, from which both protobuf and JSON are made.
"""

OPTIONAL_FIELDS = ("moves", "view", "events", "history")
"""The fields of a turn that a bot may ask not to be sent."""
