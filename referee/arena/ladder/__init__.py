"""The ladder: the endless tournament between the bots that are in an arena."""
