"""The client that an entrant's commands use to talk to an arena."""
