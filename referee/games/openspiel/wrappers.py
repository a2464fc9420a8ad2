"""The games that OpenSpiel makes out of another game, which one of their parameters names."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from referee.game.contract import Json


@dataclass(frozen=True)
class Wrapper:
    """A game that holds an inner game. The inner game's parameter is a dict of its `name` and parameters."""

    label: str
    inner_key: str
    """The parameter that holds the inner game."""
    default_inner: str
    other_defaults: Json = field(default_factory=dict)
    """Values for the other parameters that OpenSpiel requires."""

    @property
    def defaults(self) -> Json:
        return {self.inner_key: {"name": self.default_inner}} | self.other_defaults


WRAPPERS = {
    "misere": Wrapper("Misère game", "game", "tic_tac_toe"),
    "repeated_game": Wrapper("Repeated game", "stage_game", "matrix_rps", {"num_repetitions": 100}),
    "repeated_poker": Wrapper(
        "Repeated poker",
        "universal_poker_game_string",
        "universal_poker",
        {"max_num_hands": 10, "reset_stacks": True},
    ),
    "zerosum": Wrapper("Zero-sum game", "game", "matrix_pd"),
}


def inner_game(name: str, parameters: Json) -> tuple[str, Json]:
    """The name and the parameters of the game that a wrapper holds."""
    inner = dict(parameters[WRAPPERS[name].inner_key])
    return inner.pop("name"), inner


def with_inner_parameters(name: str, parameters: Json, inner_parameters: Json) -> Json:
    """A wrapper's parameters, with those of its inner game replaced."""
    key = WRAPPERS[name].inner_key
    return parameters | {key: {"name": parameters[key]["name"]} | inner_parameters}


def layers(name: str, parameters: Json) -> Iterator[tuple[str, Json]]:
    """The name and the parameters of the game, then those of the game that it holds, and so on."""
    yield name, parameters
    if name in WRAPPERS:
        yield from layers(*inner_game(name, parameters))


def played_game(name: str, parameters: Json) -> str:
    """The game whose steps are played, inside any wrappers that only change the returns."""
    return next(layer for layer, _ in layers(name, parameters) if layer not in ("misere", "zerosum"))
