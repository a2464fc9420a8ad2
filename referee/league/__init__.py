"""A league: a repository of bots whose tournaments are played in CI."""
