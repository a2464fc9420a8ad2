"""The sentences that say when a result is weaker than it looks."""

from typing import TYPE_CHECKING

from referee.inputs.text import count

if TYPE_CHECKING:
    from referee.tournament.results import Results

WHAT_TO_VARY = "To learn more, let the bots vary their play with each match's seed"
PUBLIC_DICE = (
    "These matches were played on public dice: the seed was written down and not drawn at random, "
    "so a bot could have worked them out."
)


def caveats_of(results: "Results") -> list[str]:
    caveats = describe_caveats(results.unsandboxed_matches, results.stalled_matches, results.repeated_matches)
    return caveats if results.seed_drawn else [*caveats, PUBLIC_DICE]


def describe_caveats(unsandboxed: int, stalled: int, repeated: int = 0) -> list[str]:
    """The warnings for so many matches without a sandbox, with a stalled referee, and that were repeats."""
    caveats = []
    if repeated:
        caveats.append(
            f"Nothing varied in {count(repeated, 'match', 'matches')}: each repeated an earlier one move for "
            f"move. They count in the results, but narrow no interval. {WHAT_TO_VARY}, "
            "or give more `openings`."
        )
    if unsandboxed:
        caveats.append(
            f"{count(unsandboxed, 'match', 'matches')} ran without a sandbox, "
            "where a bot could have read the dice or hindered its opponents."
        )
    if stalled:
        caveats.append(
            f"The referee stalled in {count(stalled, 'match', 'matches')}, "
            "so the clocks could not be enforced, and a late answer may have passed."
        )
    return caveats
