"""How a game is written for the engines that already play it."""


class Notation:
    """A game's positions and moves, as the engines of one protocol read and write them."""
