"""`referee positions`: test cases for a move generator."""

from collections.abc import Iterator
from random import Random

from referee.game.contract import Json
from referee.game.plugin import Game


def draw_cases(game: Game, count: int, seed: int) -> Iterator[Json]:
    """Cases on each of the game's topics in turn. A larger count only adds cases at the end."""
    positions, random = game.load_positions(), Random(seed)
    topics = positions.topics
    for index in range(count):
        lap, place = divmod(index, len(topics))
        example = None
        while example is None:
            example = positions.draw_example(topics[place], random)
        moves, after = game.rules.moves_from_json(example.position, example.play)
        yield {
            "name": f"{topics[place]} ({lap + 1})",
            "position": example.position,
            "moves": sorted(moves),
            "play": example.play,
            "after": after,
        }
