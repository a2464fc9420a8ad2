"""OpenSpiel's own bots. A bot's process imports only its own module, so that it starts quickly."""
