"""Files for other programs. In each of them, a bot's name and its log stay text."""
