"""A match's analysis as the viewer shows it."""

import orjson

from referee.analysis.match_analysis import MatchAnalysis, lead
from referee.game.contract import Json
from referee.game.registry import find_game
from referee.match.record import Record
from referee.match.replay import states
from referee.report.site.presenter import presenter_of


def analysis_script(analysis: MatchAnalysis, record: Record, language: str) -> str:
    return f"showAnalysis({orjson.dumps(analysis_data(analysis, record, language)).decode()});\n"


def analysis_data(analysis: MatchAnalysis, record: Record, language: str) -> Json:
    """Leads and luck are against the mean of a seat's opponents. The mistakes come worst first."""
    rules = record.scheduled.config.rules
    game, presenter, seats = (
        find_game(rules.name),
        presenter_of(rules.name, language),
        range(1, rules.seats + 1),
    )
    evaluator, by_step = game.load_evaluator(), {mistake.step: mistake for mistake in analysis.mistakes}
    course, mistakes = [], {}
    for steps_played, (_, state) in enumerate(states(record)):
        if (points := evaluator.standing(state)) is not None:
            course.append([steps_played, *(_shown(lead(points, seat, rules)) for seat in seats)])
        if mistake := by_step.get(steps_played + 1):
            view = game.encoder.view(state.observe(mistake.seat).view)
            moves = {"move": presenter.move(mistake.move, view), "best": presenter.move(mistake.best, view)}
            mistakes[mistake.step] = {
                "step": mistake.step,
                "seat": mistake.seat,
                "cost": _shown(mistake.cost),
            } | moves
    leads = [(lead(analysis.points, seat, rules), lead(analysis.luck, seat, rules)) for seat in seats]
    return {
        "isEstimate": rules.has_secrets,
        "lead": [_shown(total) for total, _ in leads],
        "skill": [_shown(total - luck) for total, luck in leads],
        "luck": [_shown(luck) for _, luck in leads],
        "lost": [*map(_shown, analysis.lost)],
        "notable": evaluator.notable_points,
        "course": course,
        "mistakes": [mistakes[step] for step in by_step],
        "rolls": [
            {"step": roll.step, "seat": roll.seat, "luck": _shown(lead(roll.luck, roll.seat, rules))}
            for roll in analysis.rolls
            if roll.seat
        ],
    }


def _shown(points: float) -> float:
    """Rounded here as on the other pages and in the terminal, since a browser rounds halves another way."""
    return round(points, 2) + 0.0  # never -0.0
