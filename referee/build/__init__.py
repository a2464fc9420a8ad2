"""From a bot's name to a program: its manifest, files, dependencies and build."""
