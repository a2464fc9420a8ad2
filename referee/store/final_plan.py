"""What the server notes of its tournament file, so that `referee close` can forecast the final."""

from typing import NamedTuple

from referee.match.scheduled import BotId
from referee.store.store import Store
from referee.store.tournament_state import SCHEDULE_ENCODING, ScheduleOptions

_KEY = "final_plan"


class FinalPlan(NamedTuple):
    """All that decides a final's size and time, apart from the entrants' bots."""

    schedule: ScheduleOptions
    is_bounded: bool
    """Whether a large field plays only a sample of the tables."""
    organiser_bots: tuple[BotId, ...]
    jobs: int


def save_final_plan(arena: Store, plan: FinalPlan) -> None:
    data = {
        "schedule": SCHEDULE_ENCODING.encode(plan.schedule),
        "is_bounded": plan.is_bounded,
        "organiser_bots": [bot.to_json() for bot in plan.organiser_bots],
        "jobs": plan.jobs,
    }
    arena.set_metadata(_KEY, data)


def load_final_plan(arena: Store) -> FinalPlan | None:
    if (data := arena.metadata(_KEY)) is None:
        return None
    bots = tuple(map(BotId.from_json, data["organiser_bots"]))
    return FinalPlan(SCHEDULE_ENCODING.decode(data["schedule"]), data["is_bounded"], bots, data["jobs"])
