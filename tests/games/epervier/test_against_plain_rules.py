"""The bitboards against the rules page written out step by step, on crowded random positions."""

import random

import pytest

from referee.game.registry import find_game


def name(square):
    return f"{'abcdefgh'[square[0]]}{square[1]}"


def steps(square):
    column, row = square
    if row in (1, 13):
        return [(column, 2 if row == 1 else 12)]
    around = [(column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1)]
    return [(c, r) for c, r in around if 0 <= c < 8 and r > 1]


def stands(square, pips, options):
    return pips % 2 == 0 and (options["wait_on_line"] or square[1] not in (1, 13))


def targets(pawn, pips, occupied, options):
    front = {pawn}
    for _ in range(pips):
        front = {to for at in front if at[1] != 13 for to in steps(at) if to not in occupied - {pawn}}
    return front | ({pawn} if stands(pawn, pips, options) else set())


def attacker_moves(pawns, dice, occupied, options):
    def text(pawn, target, pips):
        return f"{name(pawn)}-{name(target)}:{pips}"

    both, single = set(), set()
    for pawn in pawns:
        both |= {text(pawn, target, sum(dice)) for target in targets(pawn, sum(dice), occupied, options)}
        ahead = {(pawn[0], row) for row in range(13 if options["sprint_jumps"] else pawn[1] + 1, 14)}
        if dice == [6, 6] and not ahead & occupied:
            both.add(text(pawn, (pawn[0], 13), 12))
        for die, other in dice, dice[::-1]:
            for target in targets(pawn, die, occupied, options):
                single.add(text(pawn, target, die))
                after = occupied - {pawn} | {target}
                if any(targets(second, other, after, options) for second in pawns - {pawn}):
                    both.add(text(pawn, target, die))
    return both or single or {"pass"}


def hawk_moves(hawk, pips, prey, options):
    walks = {(hawk, frozenset())}
    for _ in range(pips):
        walks = {(to, caught | prey & {to}) for at, caught in walks for to in steps(at) if to[1] != 13}
    if stands(hawk, pips, options):
        walks.add((hawk, frozenset()))
    return {
        f"{name(hawk)}-{name(to)}:{pips}" + "".join("x" + name(pawn) for pawn in sorted(caught))
        for to, caught in walks
    }


@pytest.mark.parametrize("rows", [range(1, 4), range(10, 14), range(1, 14)], ids=["start", "finish", "all"])
def test_the_legal_moves_are_those_of_the_plain_rules(rows):
    lots = random.Random(rows.start + rows.stop)
    for _ in range(250):
        squares = [(column, row) for column in range(lots.choice([3, 4, 8])) for row in rows]
        hawk = lots.choice([square for square in squares if square[1] > 1])
        first = lots.choice([square for square in squares if square[1] < 13 and square != hawk])
        rest = lots.sample(sorted(set(squares) - {hawk, first}), lots.randint(0, 7))
        own, others = {first, *rest[: lots.randint(0, 3)]}, set(rest)
        others -= own
        options = {"wait_on_line": lots.random() < 0.3, "sprint_jumps": lots.random() < 0.3}
        dice = [6, 6] if lots.random() < 0.1 else [lots.randint(1, 6), lots.randint(1, 6)]
        position = {"seats": 3, "hawk_seat": 1, "hawk": name(hawk), "dice": dice, "options": options}
        position["attackers"] = {"2": [*map(name, own)], "3": [*map(name, others)]}
        in_play = {pawn for pawn in own if pawn[1] < 13}
        expected = {
            1: hawk_moves(hawk, sum(dice), frozenset(own | others), options),
            2: attacker_moves(in_play, dice, own | others | {hawk}, options),
        }
        for seat, moves in expected.items():
            found, _ = find_game("epervier").rules.moves_from_json(position | {"to_move": seat}, None)
            assert sorted(found) == sorted(moves), position
