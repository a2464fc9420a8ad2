"""What an entrant's commands use to talk to an arena."""
