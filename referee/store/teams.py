"""The teams of an arena. A team's members share their bots, their uploads and their extension."""

from collections import Counter
from collections.abc import Mapping

from referee.inputs.values import fold
from referee.store.entrants import Entrant
from referee.store.store import Store


class Teams:
    """A bot is stored under one entrant, and belongs to everyone who is in that entrant's team."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def names(self) -> dict[Entrant, str]:
        """The team of each entrant who has one."""
        query = "SELECT id, name, team FROM team_members JOIN entrants ON id = entrant ORDER BY id"
        return {Entrant(number, name): team for number, name, team in self._db.execute(query)}

    def assign(self, teams: Mapping[Entrant, str]) -> None:
        """Put each entrant in that team, or in none if its name is empty. Call it in a transaction.

        Someone who had no team brings their bots along. A team's bots stay with most of its members.
        """
        before = self.names()
        spellings: dict[str, str] = {}
        after = {
            entrant: spellings.setdefault(fold(team), team)
            for entrant, team in (before | dict(teams)).items()
            if team
        }
        for team in set(before.values()):
            members = [entrant for entrant in before if before[entrant] == team]
            new_teams = Counter(after[member] for member in members if member in after)
            if new_teams:
                largest = max(new_teams, key=lambda new: (new_teams[new], new == team))
                self._hand_over_bots(members, next(own for own in members if after.get(own) == largest))
        self._db.execute("DELETE FROM team_members")
        self._db.executemany(
            "INSERT INTO team_members VALUES (?, ?)", ((entrant.id, team) for entrant, team in after.items())
        )

    def _hand_over_bots(self, members: list[Entrant], heir: Entrant) -> None:
        for table in "bots", "OR REPLACE chosen":
            self._db.executemany(
                f"UPDATE {table} SET entrant = ? WHERE entrant = ?", ((heir.id, own.id) for own in members)
            )
