"""Finding a bot and preparing its build: its manifest, its files, its dependencies and the cache."""
