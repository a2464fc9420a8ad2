"""The sentences that say when a result is weaker than it looks."""

from referee.inputs.text import count


def describe_caveats(unsandboxed: int, stalled: int) -> list[str]:
    """The warnings for that many matches without a sandbox, and that many in which the referee stalled."""
    caveats = []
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
