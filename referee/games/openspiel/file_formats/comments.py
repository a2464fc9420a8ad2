"""The comment on a move, in the form that fastchess writes."""

from referee.game.played_match import PlayedStep


def comment_on(step: PlayedStep) -> str:
    """Such as `+0.35/12 0.25s, e2e4 e7e5`: the mover's score, the depth, the time and the note."""
    search = _score(step) + (f"/{step.depth}" if step.depth else "")
    time = "" if step.ms is None else f"{step.ms / 1000:.3f}s"
    return ", ".join(filter(None, [f"{search} {time}".strip(), step.note]))


def seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}".rstrip("0").removesuffix(".")


def _score(step: PlayedStep) -> str:
    if step.evaluation is None:
        return ""
    if step.mate_in is None:
        return f"{step.evaluation:+z.2f}"
    plies = 2 * step.mate_in
    return f"+M{max(plies - 1, 0)}" if step.evaluation > 0 else f"-M{plies}"
