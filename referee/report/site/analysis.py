"""A match's analysis as the viewer shows it."""

import orjson

from referee.analysis.luck import rounded
from referee.analysis.match_analysis import MatchAnalysis, lead
from referee.game.contract import Json, Rules
from referee.inputs.text import printable


def analysis_script(analysis: MatchAnalysis, rules: Rules) -> str:
    return f"showAnalysis({orjson.dumps(analysis_data(analysis, rules)).decode()});\n"


def analysis_data(analysis: MatchAnalysis, rules: Rules) -> Json:
    """`lead` and `luck` are against the mean of a seat's opponents. The mistakes come worst first."""
    seats = range(1, rules.seats + 1)
    return {
        "isEstimate": rules.has_secrets,
        "lead": [rounded(lead(analysis.points, seat, rules)) for seat in seats],
        "luck": [rounded(lead(analysis.luck, seat, rules)) for seat in seats],
        "lost": analysis.lost,
        "mistakes": [
            {
                "step": own.step,
                "seat": own.seat,
                "move": printable(own.move),
                "best": printable(own.best),
                "cost": own.cost,
            }
            for own in analysis.mistakes
        ],
        "rolls": [
            {"step": roll.step, "seat": roll.seat, "luck": rounded(lead(roll.luck, roll.seat, rules))}
            for roll in analysis.rolls
            if roll.seat
        ],
    }
