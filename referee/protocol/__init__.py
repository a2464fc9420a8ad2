"""The messages between the referee and a bot.

They are built as plain data with every default written out, from which both protobuf and JSON are made.
"""
