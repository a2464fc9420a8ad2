"""Values the picks that open a round: the hawk's square, and the colours."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from referee.games.epervier.expert.network import ABSENT, HAWK, Floats
from referee.games.epervier.expert.situation import NUMBER, Situation
from referee.games.epervier.expert.valuation import Valuation
from referee.games.epervier.rules.score import colours_in_play

_Owners = frozenset[tuple[int, int]]
"""The start square and the team of each pawn that has been picked."""


def pick_merits(valuation: Valuation, situation: Situation, picks: Sequence[str]) -> Floats:
    """How much the mover likes each pick, if all the later picks are the best for those who make them."""
    hawks = [NUMBER[square] for square in picks] if situation.hawk == ABSENT else [situation.hawk]

    def after(owners: _Owners, colour: str, team: int) -> _Owners:
        return owners | {(NUMBER[f"{column}1"], team) for column in colour}

    @cache
    def values(owners: _Owners) -> Floats:
        """A row for each of the hawk's squares."""
        picked = len(owners) // 2
        if picked == colours_in_play(valuation.seats):
            return _opening_values(valuation, situation, owners, hawks)
        team, taken = picked % (valuation.seats - 1) + 1, dict(owners)
        free = [colour for colour in situation.options.colours if NUMBER[f"{colour[0]}1"] not in taken]
        choices = np.array([values(after(owners, colour, team)) for colour in free])
        best: Floats = choices[valuation.merits(choices, team).argmax(axis=0), np.arange(len(hawks))]
        return best

    owners = frozenset(zip(situation.pawns, situation.teams, strict=True))
    if situation.mover == HAWK:
        return valuation.merits(values(owners), HAWK)
    rows = np.vstack([values(after(owners, colour, situation.mover)) for colour in picks])
    return valuation.merits(rows, situation.mover)


def _opening_values(valuation: Valuation, situation: Situation, owners: _Owners, hawks: list[int]) -> Floats:
    """A round opens as if the hawk had just used an extra turn to walk to its square."""
    pawns, teams = zip(*sorted(owners), strict=True)
    before = situation._replace(pawns=pawns, teams=teams, mover=HAWK, turns_left=situation.turns_left + 1)
    layouts = before.layouts(len(hawks))
    layouts[-1] = hawks
    return valuation.values(before, layouts)
