"""The squares that one piece can reach with a number of pips."""

from referee.games.epervier.rules.board import (
    BOARD,
    FIELD,
    FILES,
    FINISH,
    HIGHEST,
    ROWS,
    SQUARE,
    START,
    around,
    column_of,
)

# The squares that a Sprint from each square crosses, its finish square included.
_AHEAD = {square: FILES[column_of(square)] & -(square << 1) for square in SQUARE.values()}
_NEIGHBOURS = {square: around(square) for square in SQUARE.values()}


def may_stand(piece: int, pips: int, wait_on_line: bool) -> bool:
    """Whether the piece may spend the pips without leaving its square."""
    return not pips & 1 and (wait_on_line or bool(piece & FIELD))


def attacker_reach(pawn: int, most_pips: int, others: int) -> list[int]:
    """Where the pawn's walks end, by number of pips. `others` is every other piece on the board."""
    free = BOARD ^ others
    field, ahead = FIELD & free, (FIELD | FINISH) & free
    reach = [pawn]
    front = pawn
    for _ in range(most_pips):
        ends = front << 1 & ahead | (front >> 1 | front << ROWS | front >> ROWS) & field
        front = ends & field
        reach.append(ends)
    return reach


def open_board_reach(piece: int, pips: int) -> int:
    """Every square that a move of that many pips could ever end on, whoever makes it."""
    stays = piece if may_stand(piece, pips, True) else 0
    sprints = sprint_target(piece, 0, True) if pips == 12 else 0
    return attacker_reach(piece, pips, 0)[pips] | stays | sprints


def sprint_target(pawn: int, others: int, jumps: bool) -> int:
    """The finish square that a double six lets the pawn take, or 0."""
    target = _AHEAD[pawn] & FINISH
    return 0 if others & (target if jumps else _AHEAD[pawn]) else target


def stranding_squares(pawn: int, die: int, others: int, wait_on_line: bool) -> int:
    """The squares where one more piece would leave the pawn unable to play the die.

    The result is -1, which is the set of all squares, if the pawn cannot play it even now. A walk may retrace
    its steps, so one free neighbour is enough for any number of pips.
    """
    if may_stand(pawn, die, wait_on_line):
        return 0
    exits = _NEIGHBOURS[pawn] & (BOARD ^ others)
    if die == 1:
        exits |= pawn << 1 & FINISH & ~others
    if not exits:
        return -1
    if pawn & START and die > 1:
        return exits | stranding_squares(exits, 1, others, False)  # it cannot step back onto its line
    return exits if exits.bit_count() == 1 else 0


def with_clear_way(pawns: int, occupied: int) -> int:
    """The pawns whose next two squares straight ahead are free squares of the field.

    Such a pawn can play any die, and only a piece on one of those two squares can stop that. No two of them
    share such a square.
    """
    free = FIELD & ~occupied
    return pawns & free >> 1 & free >> 2


def hawk_reach(hawk: int, pips: int, prey: int) -> dict[int, int]:
    """Where the hawk's walks end, by the set of attackers captured on the way."""
    front = hawk
    while pips and not (wider := (front << 1 | front >> 1 | front << ROWS | front >> ROWS) & FIELD) & prey:
        front, pips = wider, pips - 1
    walks = {0: front}
    for _ in range(pips):
        longer: dict[int, int] = {}
        for captured, front in walks.items():
            front = (front << 1 | front >> 1 | front << ROWS | front >> ROWS) & FIELD
            caught = front & (prey ^ captured)
            if front := front ^ caught:
                longer[captured] = longer.get(captured, 0) | front
            while caught:
                pawn = HIGHEST[caught.bit_length()]
                caught ^= pawn
                more = captured | pawn
                longer[more] = longer.get(more, 0) | pawn
        walks = longer
    return walks
