"""The lines at the top of each page, which say whether submissions are open and how far the final is."""

from referee.arena.server.services import Services
from referee.game.contract import Json
from referee.inputs.times import show_time
from referee.store.entrants import Entrant


def status_lines(services: Services, words: Json, entrant: Entrant | None) -> list[dict[str, str]]:
    """Each line has a `text`. One that has a `link` is shown as a link."""
    text, state, deadlines = words["status"], services.state, services.deadlines
    lines = [{"text": text["season"].format(state.season)}] if state.season > 1 else []
    lines.append({"text": _submissions_line(services, text, entrant)})
    if (number := state.final_number) and number not in services.finals.finished:
        played, most = services.finals.progress
        key = "final_failed" if state.final_problem else "final_running" if most else "final_waiting"
        lines.append({"text": text[key].format(number, played, most)})
    elif not number and services.tournament.settings.arena.final_at_deadline and deadlines.deadline:
        lines.append({"text": text["final_to_come"]})
    for over in services.finals.finished:
        lines.append({"text": text["final_over"].format(over), "link": f"/finals/{over}/"})
    if services.deciding_final:
        lines.append({"text": text["ladder"], "link": "/ladder.html"})
    return lines


def _submissions_line(services: Services, text: Json, entrant: Entrant | None) -> str:
    deadlines = services.deadlines
    if not services.submissions.may_run_uploads:
        return str(text["no_sandbox"])
    if closure := deadlines.closure(entrant):
        key, time = f"closed_by_{closure.reason}" if closure.time else "closed", closure.time
    elif time := deadlines.running_extension(entrant):
        key = "extended"
    else:
        key, time = "open_until" if deadlines.deadline else "open", deadlines.deadline
    return str(text[key].format(time and show_time(time, deadlines.zone)))
