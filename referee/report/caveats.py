"""The sentences that say when a result is weaker than it looks."""

from referee.inputs.text import count

WHAT_TO_VARY = "To learn more, let the bots vary their play with each match's seed"


def describe_caveats(unsandboxed: int, stalled: int, repeated: int = 0) -> list[str]:
    """The warnings for so many matches without a sandbox, with a stalled referee, and that were repeats."""
    caveats = []
    if repeated:
        caveats.append(
            f"Nothing varied in {count(repeated, 'match', 'matches')}: each repeated an earlier one move for "
            f"move. They count in the results, but narrow no interval. {WHAT_TO_VARY}."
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
