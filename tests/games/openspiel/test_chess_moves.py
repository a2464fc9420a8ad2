"""Chess's legal moves, which are written only when they are read."""

import pickle
from random import Random

import pytest

from referee.game.registry import find_game


def start(**options):
    state = find_game("openspiel:chess").rules.configure(options).start()
    if state.chance:
        state.resolve(state.chance.outcomes[17])
    return state


@pytest.mark.parametrize("chess960", [False, True])
def test_they_are_openspiels_own_texts_however_and_whenever_they_are_read(chess960):
    random, state, lists = Random(1), start(chess960=chess960), []
    while state.seat:
        spiel, moves = state.spiel_state, state.moves()
        texts = [spiel.action_to_string(action) for action in spiel.legal_actions()]
        index = random.randrange(len(texts))
        assert (len(moves), moves.index(texts[index]), moves[-1]) == (len(texts), index, texts[-1])
        lists.append((moves, texts))
        state.play(texts[index])
    assert len(lists) > 50
    assert all(list(moves) == texts and moves[1:3] == texts[1:3] for moves, texts in lists)


def test_a_text_that_is_not_legal_is_not_found():
    moves = start().moves()
    assert ("e4" in moves, "e5" in moves, "e2e4" in moves) == (True, False, False)
    with pytest.raises(ValueError, match=r"^$"):
        moves.index("e5")


def test_they_can_be_pickled():
    moves = start().moves()
    assert pickle.loads(pickle.dumps(moves)) == list(moves)
