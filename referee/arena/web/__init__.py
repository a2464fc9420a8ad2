"""The arena's web pages: the public ones, each entrant's own, and the organiser's."""
