"""The files that other programs keep a game's positions and matches in."""


class FileFormat:
    """One kind of file, such as a book of openings or a collection of matches."""
