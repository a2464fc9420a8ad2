"""Tools for a single user: checking a bot, rerunning a match, playing by hand and starting a project."""
