"""A match's analysis as the viewer shows it."""

import orjson

from referee.analysis.luck import rounded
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
    course, mistakes = [], []
    for steps_played, (_, state) in enumerate(states(record)):
        if (points := evaluator.standing(state)) is not None:
            course.append([steps_played, *(round(lead(points, seat, rules), 2) for seat in seats)])
        if mistake := by_step.get(steps_played + 1):
            view = game.encoder.view(state.observe(mistake.seat).view)
            moves = {"move": presenter.move(mistake.move, view), "best": presenter.move(mistake.best, view)}
            mistakes.append({"step": mistake.step, "seat": mistake.seat, "cost": mistake.cost} | moves)
    return {
        "isEstimate": rules.has_secrets,
        "lead": [rounded(lead(analysis.points, seat, rules)) for seat in seats],
        "luck": [rounded(lead(analysis.luck, seat, rules)) for seat in seats],
        "lost": analysis.lost,
        "notable": evaluator.notable_points,
        "course": course,
        "mistakes": sorted(mistakes, key=lambda mistake: -mistake["cost"]),
        "rolls": [
            {"step": roll.step, "seat": roll.seat, "luck": rounded(lead(roll.luck, roll.seat, rules))}
            for roll in analysis.rolls
            if roll.seat
        ],
    }
