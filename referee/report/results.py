"""`results.json` and `matches.jsonl`."""

import json

from referee.games.contract import Json
from referee.match.fixture import Terms
from referee.report.files import writing
from referee.tournament.standings import compute_standings
from referee.tournament.store import Store

RESULTS_VERSION = 1


def results_document(store: Store) -> Json:
    about = store.fact("tournament")
    rules = Terms.from_json(about["terms"]).rules
    standings = compute_standings(rules, about["bots"], store.results())
    played, scheduled = store.played(), store.scheduled()
    rows = [
        {
            "rank": row.rank,
            "bot": row.bot,
            "matches": row.matches,
            "score": float(row.score),
            "wins": row.wins,
            "faults": row.faults,
            "totals": dict(row.totals),
        }
        for row in standings.rows
    ]
    return {
        "version": RESULTS_VERSION,
        "name": about["name"],
        **about["terms"],
        "format": about["format"],
        "deals": about["deals"],
        "matches": played,
        "scheduled": scheduled,
        "complete": played == scheduled,
        "standings": rows,
        "titles": standings.titles,
    }


def write_results(store: Store) -> Json:
    with writing(store.folder / "matches.jsonl") as file:
        file.writelines(json.dumps(result.to_json()) + "\n" for result in store.results())
    document = results_document(store)
    with writing(store.folder / "results.json") as file:
        file.write(json.dumps(document, indent=1, allow_nan=False) + "\n")
    return document
