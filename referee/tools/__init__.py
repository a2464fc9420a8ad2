"""Tools for one person at a desk: checking a bot, rerunning a match, playing by hand, starting a project."""
