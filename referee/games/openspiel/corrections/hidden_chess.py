"""Keeps the secrets that two kinds of chess with hidden pieces give away."""

from dataclasses import dataclass

from referee.games.openspiel.corrections.correction import Correction


class DarkChess(Correction):
    """A move's mark for check or mate would say where the hidden king is."""

    def move_texts(self, texts: list[str]) -> list[str]:
        return [text.rstrip("+#") for text in texts]


@dataclass
class ReconnaissanceChess(Correction):
    """OpenSpiel tells a player that the opponent's move has failed, which only the opponent may know."""

    board_size: int

    def view_text(self, text: str) -> str:
        return text.removesuffix("i") + "-" if text.endswith(" i") else text

    def tensor(self, tensor: list[float]) -> list[float]:
        # The flag follows two counts of pieces and three other flags, all one-hot.
        flag = 2 * (2 * self.board_size + 1) + 3 * 2
        return [*tensor[:flag], 1.0, 0.0, *tensor[flag + 2 :]]
