"""The store: the SQLite file `arena.db` of a results folder, and how each thing is encoded in it."""
