"""What a page says of a match besides its moves: its game, how it is won, how it began and how it ended."""

from itertools import combinations

from referee.game.contract import Json, Rules
from referee.inputs.text import printable
from referee.match.record import Record, Result
from referee.report.site.words import label_of, translations


def about_game(rules: Rules, language: str) -> Json:
    return {"game": _game_and_mode(rules, language), "goal": goal_of(rules, language)}


def about_match(record: Record, language: str) -> Json:
    config, result = record.scheduled.config, record.result
    about = about_game(config.rules, language)
    if start := config.start:
        about["start"] = {
            "name": start.name,
            "steps": [*map(printable, start.steps)],
            "isPosition": start.position is not None,
        }
    if own_limits := [label for label in dict.fromkeys(result.labels) if label not in result.bots]:
        about["limits"] = [*map(printable, own_limits)]
    return about | {"tieBreaks": _tie_breaks(config.rules, result, language)}


def goal_of(rules: Rules, language: str) -> str:
    """How a match is won, in the game's own words if it has any."""
    words = translations(rules.name, language)
    goals = words.get("goals", {})
    usual = "cooperative" if rules.is_cooperative else rules.rank_by
    return str(
        goals.get(rules.name)
        or goals.get(rules.variant)
        or goals.get("default")
        or words["usual_goals"][usual]
    )


def _game_and_mode(rules: Rules, language: str) -> str:
    """The game's name, with its mode and the options that are not at their defaults."""
    words = translations(rules.name, language)
    name = words.get("games", {}).get(rules.name, rules.label)
    mode = [label_of(words, "modes", rules.variant)] if rules.variant else []
    changed = [
        f"{key} = {rules.options[key]}"
        for key, default in rules.default_options.items()
        if rules.options.get(key, default) not in (default, rules.variant) and key not in rules.file_options
    ]
    settings = ", ".join([*mode, *changed])
    return printable(f"{name} ({settings})" if settings else name)


def _tie_breaks(rules: Rules, result: Result, language: str) -> list[Json]:
    """Each pair of seats that were level on the tally that ranks them, with the tally that parted them."""
    if not rules.titles or result.lacks_details:
        return []
    words, tallies, order = (
        translations(rules.name, language),
        rules.tallies(result.details),
        rules.titles[0].order,
    )
    seats = [seat for seat in range(1, rules.seats + 1) if seat not in result.withdrawn]
    seats.sort(key=lambda seat: result.ranks[seat - 1])
    tie_breaks = []
    for ahead, behind in combinations(seats, 2):
        figures = [(name, tallies[name][ahead - 1], tallies[name][behind - 1]) for name, _ in order]
        deciding = next((figure for figure in figures if figure[1] != figure[2]), None)
        if deciding and deciding != figures[0] and result.ranks[ahead - 1] < result.ranks[behind - 1]:
            name, *values = deciding
            level, decider = (label_of(words, "totals", tally) for tally in (figures[0][0], name))
            tie_breaks.append({"seats": [ahead, behind], "level": level, "by": decider, "values": values})
    return tie_breaks
